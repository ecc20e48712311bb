#!/bin/sh
# conformance.sh BUILD SUITE 'OWN BACKENDS' 'THIRD-PARTY BACKENDS'
# Runs the backends, writes the site and prints the verdicts. Fails if one of Assay's own backends
# fails or cannot run, or if the site cannot be written. Others' failures are results to publish.
# The backends in $SMOKE_ONLY are too slow for more than that suite.
set -u

build=$1 suite=$2 own=$3 third_party=$4
failed=0
verdicts=

note() {
    verdicts="$verdicts$(printf '%-10s %s' "$1" "$2")
"
}

# check BACKEND [OPTION]: runs a backend, notes its verdict, and returns the status of `assay run`.
check() {
    echo "== $1"
    case " ${SMOKE_ONLY:-} " in
    *" $1 "*) own_suite=smoke ;;
    *) own_suite=$suite ;;
    esac
    "$build/assay" run -b "$1" --suite "$own_suite" -o "$build/results/$1.json" --observe ${2:+"$2"}
    status=$?
    case $status in
    0) note "$1" "no case of the $own_suite suite failed" ;;
    1) note "$1" "NONCONFORMANT: its page lists the findings" ;;
    *) note "$1" "NO VERDICT: the run ended with status $status, for the reason above" ;;
    esac
    return $status
}

mkdir -p "$build/results" || exit
for name in $own $third_party; do
    rm -f "$build/results/$name.json" || exit
done

for name in $own; do
    check "$name" --require=no-partial || failed=1
done
for name in $third_party; do
    if [ -e "$build/backends/${name%%:*}.so" ] || [ -e "$build/aarch64/backends/$name.so" ]; then
        check "$name"
    else
        note "$name" "skipped: it was not built"
    fi
done

set --
for name in $own $third_party; do
    [ ! -e "$build/results/$name.json" ] || set -- "$@" "$build/results/$name.json"
done
# Figures of `make faults` that are older than the program may be about other suites.
if [ -n "$(find "$build/results/faults.json" -newer "$build/assay" 2>/dev/null)" ]; then
    set -- "$@" "$build/results/faults.json"
fi
site=$("$build/assay" report "$@" -o "$build/site") || {
    failed=1
    site="The site was not written, for the reason above."
}
printf '\n%s%s\n' "$verdicts" "$site"
exit $failed
