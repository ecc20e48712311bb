#!/bin/sh
# man_page.sh PROGRAM: prints the man page, made from the program's own --help.
set -eu
export LC_ALL=C.UTF-8
program=$1

# Keeps text from being read as requests and escapes.
plain() {
    sed -e 's/\\/\\e/g; s/-/\\-/g; s/…/.../g' -e "s/'/\\\\(aq/g; s/^\\./\\\\\\&./"
}

overview=$("$program" --help)
version=$("$program" --version)
cat <<END
.TH ASSAY 1 "" "$version" "User Commands"
.nh
.ad l
.SH NAME
assay \\- check neural\\-network kernels against a specification
.SH SYNOPSIS
.B assay
.IR COMMAND " [" OPTION ...]
.SH DESCRIPTION
Assay tells whether an optimized kernel is right and, if it is not, the smallest input on which it is wrong.
A backend is a plug\\-in that runs in the process
.BR assay\\-worker .
It is trusted code: the worker contains crashes and hangs, and is not a sandbox.
.SH COMMANDS
END

for command in $(echo "$overview" | awk '/^  [a-z]/ { print $1 }'); do
    help=$("$program" "$command" --help)
    printf '%s\n' "$help" | plain | awk '
        /^(Usage|Example):$|^[A-Z].* Options:$/ { part = $1; if (part == "Example:") print ".PP\nExample:"; next }
        /^$/ || part == "Help" { if (part == "Usage:") part = ""; next }
        { sub(/^ +/, "") }
        part == "Usage:" { print ".SS " $0; next }
        part == "Example:" { print ".RS\n" $0 "\n.RE"; next }
        part != "" && match($0, /  +/) {
            print ".TP\n\\fB" substr($0, 1, RSTART - 1) "\\fR\n\\&" substr($0, RSTART + RLENGTH)
            next
        }
        { print $0 "." }'
done

cat <<END
.SH EXIT STATUS
$(echo "$overview" | sed -n 's/^Exit status: //p' | plain)
.SH FILES
.TP
.I PREFIX/share/doc/assay
The manual.
.B assay report \\-o DIR
writes it as a site, along with the specification.
.TP
.I PREFIX/share/assay/models
The layers of some networks, for
.BR \\-\\-cases .
END
