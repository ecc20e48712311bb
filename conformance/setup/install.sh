#!/bin/sh
# install.sh all BUILD PLUGIN...      installs everything
# install.sh worker BUILD PLUGIN...   installs only the worker and the plug-ins
# install.sh remove                   removes what either did
# make runs it in the root of the source, with PREFIX, DESTDIR, LIBDIR and its own settings exported.
set -eu
umask 022

fail() {
    echo "$1" >&2
    exit 1
}

# absolute NAME PATH: only some shells expand the tilde of NAME=~/path in an argument.
absolute() {
    case $2 in
    *[\"\$\\]* | *'
'*) fail "$1 cannot hold a double quote, a dollar sign, a backslash or a line break." ;;
    \~ | \~/*) echo "$HOME${2#\~}" ;;
    /*) echo "${2%/}" ;;
    *) fail "$1 must be an absolute path, and is '$2'." ;;
    esac
}

prefix=$(absolute PREFIX "${PREFIX:-}")
libdir=$(absolute LIBDIR "${LIBDIR:-$prefix/lib}")
root=${DESTDIR:-}
case $root in \~*) root=$(absolute DESTDIR "$root") ;; esac
# The program and the worker find their files beside themselves.
private=$prefix/lib/assay
list=$root$private/installed

# Each path is listed before it is written, so an installation that stops can still be removed.
record() {
    mkdir -p "$root${1%/*}"
    printf '%s\n' "$1" >>"$list"
}

# put MODE FOLDER FILE...
put() {
    mode=$1 folder=$2
    shift 2
    for file; do
        printf '%s\n' "$folder/${file##*/}"
    done >>"$list"
    install -D -m "$mode" -t "$root$folder" "$@"
}

# put_link TARGET NAME
put_link() {
    record "$2"
    ln -sfrT "$root$1" "$root$2"
}

# put_tree BUILD FOLDER
put_tree() {
    (cd "$1" && find "$2" -type f) | while IFS= read -r file; do
        printf '%s\n' "$private/$file"
    done >>"$list"
    cp -R --no-preserve=mode "$1/$2" "$root$private"
}

remove() {
    while IFS= read -r path; do
        printf '%s\0' "$root$path"
    done <"$list" | xargs -0 rm -f --
    rm "$list"
    for folder in lib/assay include/assay share/assay share/doc/assay; do
        [ ! -d "$root$prefix/$folder" ] || find "$root$prefix/$folder" -type d -empty -delete
    done
}

pkg_config_file() {
    # The loader searches /usr by itself. Elsewhere a program would not find the library.
    case $libdir in /usr/lib*) rpath= ;; *) rpath=" -Wl,-rpath,\${libdir}" ;; esac
    printf 'prefix=%s\nlibdir=%s\n' "$prefix" "$libdir" | sed "s/[[:blank:]#']/\\\\&/g"
    cat <<END
includedir=\${prefix}/include

Name: assay
Description: The reference and oracle for neural-network kernels
Version: $VERSION
Cflags: -I\${includedir}
Libs: -L\${libdir}$rpath -lassay
Libs.private: $LIBRARY_LIBS
END
}

put_program() {
    put 755 "$private" "$build/assay"
    put_link "$private/assay" "$prefix/bin/assay"
    put_tree "$build" share
    put_tree "$build" kit
    if [ -e "$build/aarch64/assay-worker" ]; then
        put 755 "$private/aarch64" "$build/aarch64/assay-worker"
        put 755 "$private/aarch64/backends" "$build"/aarch64/backends/*.so
    fi
    put 644 "$prefix/share/assay/models" conformance/bench/models/*.cases
    put 644 "$prefix/share/doc/assay" README.md CHANGELOG.md LICENSE
    put 644 "$prefix/share/doc/assay/docs" docs/*.md
    put 644 "$prefix/share/man/man1" "$build/public/assay.1"
    record "$prefix/share/bash-completion/completions/assay"
    install -m 644 conformance/setup/completion.sh "$root$prefix/share/bash-completion/completions/assay"
}

put_library() {
    put 644 "$prefix/include/assay" spec/assay/*.h
    put 644 "$libdir" "$build/public/libassay.a" "$build/public/$SONAME"
    put_link "$libdir/$SONAME" "$libdir/libassay.so"
    record "$libdir/pkgconfig/assay.pc"
    pkg_config_file >"$root$libdir/pkgconfig/assay.pc"
}

action=$1
if [ "$action" = remove ]; then
    [ -e "$list" ] || fail "Assay is not installed in $root$prefix; give the PREFIX and DESTDIR of 'make install'."
    remove
    echo "Removed Assay from $root$prefix."
    exit
fi
build=$2
shift 2
if [ "$action" = worker ] && [ -e "$root$private/assay" ]; then
    fail "$root$prefix holds the program, whose worker this would replace; give another DESTDIR or PREFIX."
fi
if ! mkdir -p "$root$private" || [ ! -w "$root$private" ]; then
    fail "Cannot write to $root$prefix; use sudo, or a PREFIX such as ~/.local."
fi
# An earlier version's plug-ins and pages must not stay.
[ ! -e "$list" ] || remove
mkdir -p "$root$private"

put 755 "$private" "$build/assay-worker"
put_link "$private/assay-worker" "$prefix/bin/assay-worker"
put 755 "$private/backends" "$@"
if [ "$action" = all ]; then
    put_program
    put_library
fi
echo "Installed Assay $VERSION in $root$prefix."
