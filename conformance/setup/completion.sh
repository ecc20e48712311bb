# shellcheck shell=bash
# Completion for bash. It asks the program for the commands, the options and their values.

# _assay_values PROGRAM HELP OPTION: prints what may follow an option.
_assay_values() {
    local line plugin
    line=$(grep -E -m 1 -e "^  (-., )?$3[=,]" <<<"$2")
    case $line in
    *=BACKEND*)
        # `assay list backends` loads every library, which is too slow here.
        for plugin in "$(dirname "$(realpath "$(type -P "$1")")")"/{,*/}backends/*.so; do
            [[ -e $plugin ]] && basename "$plugin" .so
        done
        ;;
    *=OP[\ ,]*) "$1" list ops | awk '/^[a-z]/ { print $1 }' ;;
    *=T[\ ,]*) "$1" list ops | sed -n 's/^  types//p' | grep -oE '[a-z]+[0-9]+' ;;
    *) # A description that starts with its choices: "smoke, full (the default) or large".
        sed -E 's/.*  //; s/ \(the default\)//' <<<"$line" |
            grep -oE '^([a-z0-9-]+, )*[a-z0-9-]+ or [a-z0-9-]+' | sed 's/,//g; s/ or / /'
        ;;
    esac
}

# _assay_operands PROGRAM HELP: prints what may be a command's first operand.
_assay_operands() {
    local usage
    usage=$(sed -n '2s/^[^]]*]//p' <<<"$2")
    case $usage in
    *LINE*) "$1" list ops | awk '/^[a-z]/ { print $1 }' ;;
    *) grep -owE '[a-z]{2,}' <<<"$usage" ;;
    esac
}

_assay() {
    local program=${1/#\~/$HOME} word=$2 option=$3 chosen='' words='' help
    # Bash makes the = of --option=value a word of its own.
    if [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if ((COMP_CWORD == 1)); then
        words="--help --version $("$program" --help | awk '/^  [a-z]/ { print $1 }')"
    elif help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null); then
        if [[ $word == -* ]]; then
            words=$(sed -nE 's/^  (-., )?(--[a-z0-9-]+).*/\2/p' <<<"$help")
        elif [[ $option =~ ^--?[a-z0-9-]+$ ]]; then
            words=$(_assay_values "$program" "$help" "$option")
            chosen=${word%"${word##*,}"}
        elif ((COMP_CWORD == 2)); then
            words=$(_assay_operands "$program" "$help")
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -P "$chosen" -W "$words" -- "${word#"$chosen"}" | sort -u)
}

complete -o default -F _assay assay
