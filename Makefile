# One set of build flags throughout: any other would compile the API server again.
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
LDFLAGS := -s -w
LINT_VERSION := v2.15.0
LINT := .tools/$(LINT_VERSION)/golangci-lint
PLATFORMS ?= linux/amd64
BENCH ?= .
FUZZTIME ?= 2000x

.PHONY: build run test race fuzz lint bench nightly dist docs clean

build:
	go build -ldflags '$(LDFLAGS)' -o bin/snosim ./cmd/snosim

run: build
	bin/snosim run du-270

# One package at a time: some tests run against the wall clock.
test:
	go test -ldflags '$(LDFLAGS)' -p 1 -timeout 30m ./...

# The packages that run agents or share state, less the API server, the largest fleets and the corpus.
race:
	SNOSIM_CORPUS= go test -race -short -p 1 -timeout 30m ./sim ./cmd/snosim/internal/... ./internal/kube ./internal/kube/remote

fuzz:
	@grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z]*' . | while IFS=: read -r file name; do \
		go test -ldflags '$(LDFLAGS)' -run '^$$' -fuzz "^$${name#func }$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x "$$(dirname "$$file")" || exit 1; \
	done

lint: $(LINT)
	@unformatted=$$(gofmt -l $$(git ls-files '*.go')); test -z "$$unformatted" || { echo "not formatted: $$unformatted"; exit 1; }
	go mod tidy -diff
	go vet ./...
	$(LINT) run

$(LINT):
	GOBIN='$(CURDIR)/$(dir $(LINT))' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

bench:
	go test -ldflags '$(LDFLAGS)' -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 2h ./cmd/snosim

nightly: build
	scripts/nightly.sh

dist:
	scripts/dist.sh '$(VERSION)' $(PLATFORMS)

# Rewrites docs/reference.md, which a test holds to the code.
docs:
	go test -ldflags '$(LDFLAGS)' ./cmd/snosim/internal/cli -run TestReference -update

clean:
	rm -rf bin dist
