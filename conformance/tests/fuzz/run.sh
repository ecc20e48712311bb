#!/bin/sh
# run.sh BUILD NAME SECONDS: writes the seeds of one fuzz target, and runs it.
set -eu
build=$(realpath "$1") name=$2 seconds=$3
PATH=$build:$PATH
plugins=$build/tests/plugins
# GLib's own allocator would hide errors from ASan.
export G_SLICE=always-malloc
cd "$build/fuzzers/$name"
rm -rf seeds
mkdir -p seeds corpus
: >words

# Each line of the input becomes a word of libFuzzer's dictionary.
add_words() {
    sort -u | sed 's/[\\"]/\\&/g; s/.*/"&"/' >>words
}

# Writes results.json. A run that fails or declines is as good a seed as one that passes.
run() {
    rm -f results.json
    assay run -j 1 -o results.json "$@" >run.log 2>&1 || [ -s results.json ] || { cat run.log >&2; exit 1; }
}

seed_line() {
    longest=400
    assay ref copy f32 x=1x2x2x3 -o a.npy >/dev/null
    assay list cases --suite smoke >all.cases
    {
        awk 'length < 400 && ++seen[$1 $2] % 40 == 1' all.cases
        echo 'relu f32 x=a.npy x.axes=nchw out.axes=nhwc'
        echo 'ADD qu8 x=2x3 y=3 x.scale=1/255 y.values=1,2 clamp=-inf,0x1p-1'
    } | split -l 1 -a 4 - seeds/
    grep -oE '[a-z_.]+=([a-z_]+\b)?|^[a-z0-9_]+|\b(q?[us]|b?f)[0-9]+ ' all.cases | add_words
    printf '%s\n' inf nan 0x1p-149 3.4028235e38 2147483647 9223372036854775807 .shape= a.npy | add_words
}

seed_npy() {
    longest=512
    for type in f32 f16 bf16 u8 s8 s16 s32; do
        assay ref copy $type x=2x3 -o seeds/$type >/dev/null
    done
    LC_ALL=C sed 's/<f4/>f8/; s/False/True /; s/(2, 3)/(3, 1)/' seeds/f32 >seeds/swapped
    header="{'shape':(1,),'fortran_order':False,'descr':'<i8'}"
    printf '\223NUMPY\2\0\62\0\0\0%s12345678' "$header" >seeds/version2
    printf '%s\n' True '<u8' '>f2' '|b1' '|V2' '|O' '1L,' 4294967296 | add_words
}

# record NAME LINE BACKEND
record() {
    run -b "$3" --case "$2" --no-shrink --exec "sh -c 'assay-worker | tee replies'"
    { echo "$2"; cat replies; } >"seeds/$1"
    { echo " $2"; cat replies; } >"seeds/$1-supervised"
}

seed_replies() {
    longest=8192
    # Each input costs a fork, whose time grows with the memory that ASan holds back.
    export ASAN_OPTIONS=quarantine_size_mb=8
    record conv 'conv2d qu8 x=1x3x3x2 w=2x2x2x2 bias=2' "$plugins/mirror.so"
    record copy 'copy f16 x=2 out=3' "$plugins/mirror.so"
    for fault in decline error segfault abort rounding_mode write_before under_read unwritten second_run; do
        record $fault 'relu f32 x=7' "$plugins/unruly.so:fault=$fault"
    done
    # The start of each kind of reply, and some text that must not reach a terminal.
    printf '"\\x0%d\\x01\\x00\\x00"\n' 0 1 2 3 4 5 6 7 8 >>words
    printf '%s\n' '"\x1b[2J"' '"\xc2\x9b"' '"\xff\xff\xff\xff\xff\xff\xff\x7f"' >>words
}

seed_results() {
    longest=16384
    echo 'relu f32 x=7 : a known fault' >known.waivers
    run -b "$plugins/mirror.so" --case 'add qu8 x=2 y=2' --observe --waivers known.waivers
    mv results.json seeds/observed
    run -b "$plugins/unruly.so:fault=error" --case 'relu f32 x=7' --waivers known.waivers
    mv results.json seeds/waived
    for fault in decline segfault unwritten second_run; do
        run -b "$plugins/unruly.so:fault=$fault" --case 'relu f32 x=7' --case 'relu f32 x=2'
        mv results.json seeds/$fault
    done
    assay bench -b "$plugins/mirror.so" --case 'relu f32 x=9' -o seeds/bench >run.log 2>&1
    assay sweep -b "$plugins/mirror.so" --op relu --type f16 --shard 1/128 -o seeds/sweep >run.log 2>&1
    add_json_words
}

# add_bundle NAME LINE OUTPUT: the output is that of another line, or `unsupported`.
add_bundle() {
    for form in '' --inputs-only; do
        rm -rf new
        assay vectors --case "$2" ${form:+"$form"} -o new >run.log 2>&1
        cp -R new/arrays bundle
        mv new/manifest.json "seeds/$1$form"
        id=$(sed -n 's/.*"id": *"\([^"]*\)".*/\1/p' "seeds/$1$form")
        if [ "$3" = unsupported ]; then
            echo 'no reason' >"outputs/$id.unsupported"
        else
            assay ref "$3" -o "outputs/$id.npy" >/dev/null
        fi
    done
}

seed_manifest() {
    longest=8192
    rm -rf bundle outputs
    mkdir bundle outputs
    convolution='conv2d qs8 x=1x3x3x2 w=2x2x2x2 w.scale=0.5,0.25 bias=2'
    add_bundle right "$convolution" "$convolution"
    add_bundle wrong 'max_pool f32 x=1x4x4x2 window=2,2' 'avg_pool f32 x=1x4x4x2 window=2,2'
    add_bundle special 'div bf16 x=4 x.values=1,nan,0,inf y=1' 'add bf16 x=4 y=1'
    add_bundle larger 'copy s16 x=2 out=3' 'copy s16 x=3'
    add_bundle declined 'relu f16 x=3' unsupported
    add_json_words
}

add_json_words() {
    grep -ohE '[a-z_]{3,}' seeds/* | add_words
}

"seed_$name"
if ! ./fuzzer corpus seeds -dict=words -max_len="$longest" -max_total_time="$seconds" -timeout=20 \
    -len_control=0 >fuzzer.log 2>&1; then
    grep -vE '^(#[0-9]|INFO|.NEW_FUNC)' fuzzer.log | tail -n 70
    echo "$name: the input is in $PWD; './fuzzer FILE' there repeats it." >&2
    exit 1
fi
echo "$name: nothing found. $(tail -n 1 fuzzer.log)."
