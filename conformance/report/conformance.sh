#!/bin/sh
# conformance.sh BUILD SUITE 'OWN BACKENDS' 'THIRD-PARTY BACKENDS'
# Runs the backends, writes the site and prints the verdicts. Fails if one of Assay's own backends
# fails or cannot run, or if the site cannot be written. Others' failures are results to publish.
# The backends in $MEASURED are also swept and timed, on a few operators.
# The backends in $SMOKE_ONLY are too slow for more than that suite.
set -u

build=$1 suite=$2 own=$3 third_party=$4
failed=0
verdicts=

note() {
    verdicts="$verdicts$(printf '%-10s %s' "$1" "$2")
"
}

is_in() {
    case " $2 " in
    *" $1 "*) return 0 ;;
    esac
    return 1
}

# check BACKEND [OPTION]: runs a backend, notes its verdict, and returns the status of `assay run`.
check() {
    echo "== $1"
    own_suite=$suite
    ! is_in "$1" "${SMOKE_ONLY:-}" || own_suite=smoke
    "$build/assay" run -b "$1" --suite "$own_suite" -o "$build/results/$1.json" --observe ${2:+"$2"}
    status=$?
    case $status in
    0) note "$1" "no case of the $own_suite suite failed" ;;
    1) note "$1" "NONCONFORMANT: its page lists the findings" ;;
    *) note "$1" "NO VERDICT: the run ended with status $status, for the reason above" ;;
    esac
    return $status
}

# sweep BACKEND: tries a few functions on every 16-bit input, and on a sample of the blocks of f32.
# Fails if one of them is wrong.
sweep() {
    wrong=
    for type in f32 f16 bf16; do
        case $type:$suite in
        f32:smoke) shard=1/1021 ;;
        f32:*) shard=1/61 ;;
        *) shard= ;;
        esac
        # The status is 2 for a backend that lacks the type.
        "$build/assay" sweep -b "$1" --op logistic,tanh,gelu,exp --type $type ${shard:+--shard $shard} \
            -o "$measures/$1-$type.json"
        [ $? != 1 ] || wrong="$wrong $type"
    done
    [ -z "$wrong" ] || note "$1" "NONCONFORMANT in the sweeps of$wrong"
    [ -z "$wrong" ]
}

# bench BACKEND...: times layers of models, of which the smoke suite takes only the cheapest.
bench() {
    for name; do
        set -- "$@" -b "$name"
        shift
    done
    [ "$suite" != smoke ] || set -- "$@" --op max_pool,softmax
    "$build/assay" bench "$@" --type f32 -o "$measures/speed.json" >/dev/null
    [ -e "$measures/speed.json" ] || note speed "NOT MEASURED, for the reason above"
}

measures=$build/results/measures
rm -rf "$measures" && mkdir -p "$measures" || exit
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
    if is_in "$name" "${MEASURED:-}" && [ -e "$build/results/$name.json" ]; then
        echo "== $name: sweeps"
        sweep "$name" || ! is_in "$name" "$own" || failed=1
        set -- "$@" "$name"
    fi
done
[ $# = 0 ] || { echo "== speed"; bench "$@"; }

set --
for name in $own $third_party; do
    [ ! -e "$build/results/$name.json" ] || set -- "$@" "$build/results/$name.json"
done
for file in "$measures"/*.json; do
    [ ! -e "$file" ] || set -- "$@" "$file"
done
[ ! -e "$build/coverage-pages/index.html" ] || set -- "$@" --coverage "$build/coverage-pages"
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
