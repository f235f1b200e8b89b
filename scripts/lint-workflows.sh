#!/bin/sh
# Checks the project's workflows, and the one in docs/plan.md. Usage: lint-workflows.sh VERSION DIR
# It installs actionlint as DIR/bin/actionlint first, if that is not there.
set -eu
version=$1
dir=$2
if [ ! -x "$dir/bin/actionlint" ]; then
	micromamba create --yes --quiet --prefix "$dir" --override-channels --channel conda-forge "actionlint==$version" 2>/dev/null ||
		GOBIN=$dir/bin go install "github.com/rhysd/actionlint/cmd/actionlint@v$version"
fi
"$dir/bin/actionlint" .github/workflows/*.yml
# shellcheck disable=SC2016 # the backticks are Markdown's
sed -n '/^# .github\/workflows\//,/^```$/p' docs/plan.md | sed '$d' | "$dir/bin/actionlint" -stdin-filename docs/plan.md -
