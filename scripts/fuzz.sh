#!/bin/sh
# Runs every fuzz target for a time, or a number of inputs such as 2000x.
# Usage: fuzz.sh seeded TIME SEED, or fuzz.sh guided TIME
set -eu
mode=$1
time=$2
seed=${3:-1}
cache=$(mktemp -d)
trap 'rm -rf "$cache"' EXIT

# The flags after -args reach the plain test binary. Given -fuzz itself, go test would compile
# every dependency again to measure coverage. One worker draws one stream of mutations from the seed.
seeded() {
	GODEBUG=fuzzseed=$seed go test -vet=off -ldflags '-s -w' -run '^$' "$1" -args \
		-test.fuzz "^$2\$" -test.fuzztime "$time" -test.fuzzminimizetime 20x -test.fuzzcachedir "$cache" -test.parallel 1
}

guided() {
	go test -vet=off -ldflags '-s -w' -run '^$' -fuzz "^$2\$" -fuzztime "$time" -fuzzminimizetime 20x "$1"
}

# With no target, grep fails, and so does the script.
targets=$(grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z0-9_]*' .)
echo "$targets" | sort | while IFS=: read -r file declaration; do
	echo "${declaration#func }:"
	"$mode" "$(dirname "$file")" "${declaration#func }"
done
