#!/bin/sh
# nnacl.sh DIR: unpacks libnnacl.so and its headers from MindSpore's x86-64 wheel into DIR. The wheel
# is 750 MB, and 2 MB of it are kept. It changes nothing in the system, and so needs no root.
set -eu

version=2.7.0
digest=0051ecfc36b682df2e113b3e43c442f856509f567945d077c5728cd8e45b1f53

[ ! -d "$1" ] || exit 0
echo "Downloading the Python package mindspore $version (750 MB) for its libnnacl.so, into $1" >&2
rm -rf "$1.new"
mkdir -p "$1.new/root/lib" "$1.new/root/include"
(
    cd "$1.new"
    echo "mindspore==$version --hash=sha256:$digest" >requirements.txt
    # The library does not use Python, so one wheel serves whichever Python is installed.
    python3 -m pip download --quiet --no-deps --no-cache-dir --only-binary :all: \
        --python-version 3.11 --platform manylinux1_x86_64 -r requirements.txt
    headers=mindspore/include/mindspore/ops/kernel/cpu/nnacl
    python3 - mindspore-*.whl mindspore/lib/libnnacl.so "$headers/" <<'END'
import sys, zipfile
wheel = zipfile.ZipFile(sys.argv[1])
wheel.extractall(members=[name for name in wheel.namelist() if name.startswith(tuple(sys.argv[2:]))])
END
    mv mindspore/lib/libnnacl.so root/lib
    mv "$headers" root/include
    echo "$version" >root/version
)
mv "$1.new/root" "$1"
rm -rf "$1.new"
