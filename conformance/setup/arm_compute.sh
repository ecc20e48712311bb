#!/bin/sh
# arm_compute.sh DIR: unpacks Debian's arm64 packages of Compute Library into DIR, on a machine of any
# architecture. It changes nothing in the system, and so needs no root.
set -eu

[ ! -d "$1" ] || exit 0
echo "Downloading Debian's arm64 packages libarm-compute20 and libarm-compute-dev into $1" >&2
mkdir -p "$1.new/lists/partial" "$1.new/cache"
(
    cd "$1.new"
    set -- -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State::Lists=$PWD/lists" \
        -o "Dir::Cache=$PWD/cache" -o Dir::State::status=/dev/null -o "APT::Sandbox::User=$(id -un)"
    apt-get "$@" update
    apt-get "$@" download libarm-compute20 libarm-compute-dev
    for package in *.deb; do
        dpkg -x "$package" root
    done
)
mv "$1.new/root" "$1"
rm -rf "$1.new"
