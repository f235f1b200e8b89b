#!/bin/sh
# Runs the catalog and a seed sweep into a new folder, and compares with the last night that passed.
# NIGHTLY_DIR is where the nights are kept. NIGHTLY_FLAGS go to every run of the catalog.
# After an intended change, NIGHTLY_ACCEPT=true lets the night pass, and so become the baseline, whatever the comparison says.
set -u
root=${NIGHTLY_DIR:-nightly}
night=$root/$(date -u +%Y%m%d-%H%M%S)
failed=0

# The paced scenarios measure the machine, and the largest repeats du-3500.
# shellcheck disable=SC2086 # the flags are several words
bin/snosim run scenarios/builtin --out "$night" --hub fake --skip load-270,load-3500,propagator-under-test,du-10000 ${NIGHTLY_FLAGS:-} || failed=1
[ -d "$night" ] || exit 1

bin/snosim run du-270 --clusters 30 --out "$night/embedded-hub" >"$night/embedded-hub.txt" || failed=1
bin/snosim sweep du-270 --clusters 30 --seeds 1-20 >"$night/sweep.txt" || failed=1
if [ -d "$root/last-passed" ]; then
	bin/snosim compare "$root/last-passed" "$night" >"$night/comparison.txt"
	compared=$?
	grep '^Regression' "$night/comparison.txt"
	case $compared,${NIGHTLY_ACCEPT:-} in
	0,*) ;;
	[12],true | [12],1) echo "NIGHTLY_ACCEPT is set, so this comparison does not fail the night." | tee -a "$night/comparison.txt" ;;
	*)
		failed=1
		echo "If the change is intended, move the baseline: NIGHTLY_ACCEPT=true make nightly, or run the workflow by hand with accept."
		;;
	esac
else
	echo "No earlier night has passed, so nothing was compared." | tee "$night/comparison.txt"
fi
bin/snosim report "$night" >/dev/null || failed=1

ln -sfn "${night##*/}" "$root/latest"
if [ $failed = 0 ]; then
	ln -sfn "${night##*/}" "$root/last-passed"
	echo "The night passed: $night/index.html"
else
	echo "The night FAILED: $night/index.html"
fi
exit $failed
