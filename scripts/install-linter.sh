#!/bin/sh
# Installs golangci-lint as DIR/bin/golangci-lint. Usage: install-linter.sh VERSION DIR
# conda-forge's build takes seconds to fetch, where the source takes minutes to compile.
set -eu
version=$1
dir=$2
if command -v micromamba >/dev/null; then
	micromamba create --yes --quiet --prefix "$dir" --override-channels --channel conda-forge "golangci-lint==$version" && exit
	echo "micromamba could not install golangci-lint $version: building it from source." >&2
fi
GOGC=400 GOBIN=$dir/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
