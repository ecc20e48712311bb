#!/bin/sh
# packages.sh name PACKAGE...      says which of these Debian packages are missing
# packages.sh install PACKAGE...   also installs them, through sudo unless run as root
# Without apt it can only name them, and fails if any is missing.
set -eu

mode=$1
shift

has_apt() {
    command -v dpkg-query >/dev/null && command -v apt-get >/dev/null
}

has_header() {
    "${CC:-cc}" -E -include "$1" -x c /dev/null >/dev/null 2>&1
}

# Looks for what a package provides, on a system that has no dpkg.
is_provided() {
    case $1 in
    gcc | libc6-dev) has_header stdio.h ;;
    libglib2.0-dev) pkg-config --exists glib-2.0 ;;
    libjansson-dev) has_header jansson.h ;;
    libcmocka-dev) pkg-config --exists cmocka ;;
    libmpfr-dev) has_header mpfr.h ;;
    g++) command -v "${CXX:-g++}" >/dev/null ;;
    libgemmlowp-dev) "${CXX:-g++}" -E -include gemmlowp/fixedpoint/fixedpoint.h -x c++ /dev/null >/dev/null ;;
    libxnnpack-dev) has_header xnnpack.h ;;
    libdnnl-dev) has_header dnnl.h ;;
    libpthreadpool-dev) has_header pthreadpool.h ;;
    ocl-icd-opencl-dev) has_header CL/cl.h ;;
    pocl-opencl-icd) ls /etc/OpenCL/vendors/*.icd >/dev/null ;;
    doxygen-awesome-css) test -d "${AWESOME_CSS:-/usr/share/doxygen-awesome-css}" ;;
    libjs-mathjax) test -d "${MATHJAX:-/usr/share/javascript/mathjax}" ;;
    *) command -v "$1" >/dev/null ;;
    esac 2>/dev/null
}

is_installed() {
    if has_apt; then
        # Another package may provide the name, as pkgconf does for pkg-config.
        dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed ||
            command -v "$1" >/dev/null
    else
        is_provided "$1"
    fi
}

missing=
for package; do
    is_installed "$package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

if [ "$mode" = name ] || ! has_apt; then
    echo "Missing, by their Debian names:$missing" >&2
    [ "$mode" = name ] || echo "Install their equivalents, or add SETUP=no to go on without." >&2
    exit 1
fi

sudo=
if [ "$(id -u)" != 0 ]; then
    sudo=sudo
    command -v sudo >/dev/null || {
        echo "There is no sudo. As root, run: apt-get install$missing" >&2
        exit 1
    }
fi
echo "Installing the missing Debian packages${sudo:+ through sudo}:$missing" >&2
$sudo apt-get update -qq
# shellcheck disable=SC2086 # one word for each package
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
