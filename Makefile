# One set of build flags throughout: any other would compile the API server again.
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
LDFLAGS := -s -w
LINT_VERSION := 2.12.2
LINT_DIR := .tools/golangci-lint-$(LINT_VERSION)
LINT := $(LINT_DIR)/bin/golangci-lint
ACTIONLINT_VERSION := 1.7.12
PLATFORMS ?= linux/amd64
BENCH ?= ^Benchmark(Run|Plan)$$
ROUNDS ?= 1
OTHER ?=
FUZZTIME ?= 2000x
FUZZSEED ?= 1
GUIDED_FUZZTIME ?= 1m

# The compiler is faster if it collects less often. Tests keep the setting that users have.
GO_COMPILE := GOGC=400 go
# Compiles packages, their tests and all that those import, and links nothing.
COMPILE_TESTS := $(GO_COMPILE) list -test -export
# `make vet` vets, once.
GO_TEST := go test -vet=off -ldflags '$(LDFLAGS)'
# The packages that share state between goroutines, less those that link the API server.
RACE_PACKAGES := ./sim ./sim/internal/... ./cmd/snosim/internal/... ./internal/kube/... ./internal/agent/...

.PHONY: build run compile test compile-race race fuzz fuzz-guided vet linter lint lint-workflows bench nightly dist docs clean

build:
	$(GO_COMPILE) build -ldflags '$(LDFLAGS)' -o bin/snosim ./cmd/snosim

run: build
	bin/snosim run du-270

compile:
	$(COMPILE_TESTS) ./... >/dev/null

test: compile
	$(GO_TEST) -count=1 -timeout 30m ./...

compile-race:
	$(COMPILE_TESTS) -race $(RACE_PACKAGES) >/dev/null

# Without the largest fleets and the corpus, and without the second that the detector sleeps as each process ends.
race: compile-race
	SNOSIM_CORPUS= GORACE=atexit_sleep_ms=0 $(GO_TEST) -race -short -count=1 -timeout 30m $(RACE_PACKAGES)

fuzz:
	scripts/fuzz.sh seeded $(FUZZTIME) $(FUZZSEED)

fuzz-guided:
	scripts/fuzz.sh guided $(GUIDED_FUZZTIME)

vet:
	$(GO_COMPILE) vet ./...

linter: $(LINT)

lint: $(LINT) lint-workflows
	@unformatted=$$(gofmt -l .) && test -z "$$unformatted" || { echo "not formatted: $$unformatted"; exit 1; }
	go mod tidy -diff
	$(LINT) run

lint-workflows:
	scripts/lint-workflows.sh $(ACTIONLINT_VERSION) '$(CURDIR)/.tools/actionlint-$(ACTIONLINT_VERSION)'

$(LINT):
	scripts/install-linter.sh $(LINT_VERSION) '$(CURDIR)/$(LINT_DIR)'

# With OTHER, the path of another snosim, each line runs with both in turns, and has ratios.
bench: build
	SNOSIM_BENCH='$(CURDIR)/bin/snosim' SNOSIM_BENCH_OTHER='$(abspath $(OTHER))' \
		$(GO_TEST) -run '^$$' -bench '$(BENCH)' -benchtime $(ROUNDS)x -timeout 4h ./cmd/snosim

nightly: build
	scripts/nightly.sh

dist:
	scripts/dist.sh '$(VERSION)' $(PLATFORMS)

# Rewrites docs/reference.md, which a test holds to the code.
docs:
	$(GO_TEST) ./cmd/snosim/internal/cli -run TestReference -update

clean:
	rm -rf bin dist
