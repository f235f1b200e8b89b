#!/bin/sh
# Builds stripped archives, with checksums, in dist/. Usage: dist.sh VERSION OS/ARCH...
set -eu
version=$1
shift
mkdir -p dist
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cp LICENSE README.md "$stage"
cp -R docs "$stage"
for platform in "$@"; do
	GOOS=${platform%/*} GOARCH=${platform#*/} go build -ldflags "-s -w -X main.version=$version" -o "$stage/snosim" ./cmd/snosim
	tar -czf "dist/snosim_${version}_${platform%/*}_${platform#*/}.tar.gz" -C "$stage" snosim LICENSE README.md docs
done
cd dist
if command -v sha256sum >/dev/null; then sum=sha256sum; else sum='shasum -a 256'; fi
$sum "snosim_${version}"_*.tar.gz >"snosim_${version}_checksums.txt"
ls "snosim_${version}"_*
