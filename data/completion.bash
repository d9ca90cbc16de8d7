# shellcheck shell=bash
# Completes threadline and threadline-cli. Reports and options come from the program's own help.

_threadline() {
    local program=$1 word=$2 before=$3 choices help=(--help)
    [[ ${COMP_WORDS[1]:-} == record ]] && help=(record --help)
    [[ $word == = ]] && word=
    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}
    case $before in
    --format) choices="table csv tsv json html folded svg" ;;
    --arch) choices="x86_64 i386 aarch64 arm riscv64 ppc64 ppc s390x" ;;
    --[a-z]*)
        # The help lists an option's choices in lower case, as in --kind=cpu|syscall|interrupt.
        choices=$(LC_ALL=C "$program" "${help[@]}" | grep -oE -- '--[a-z-]+=[a-z][a-z0-9|-]*' |
            awk -F= -v option="$before" '$1 == option { gsub(/[|]/, " ", $2); print $2 }')
        ;;
    esac
    if [[ -z ${choices:-} ]]; then
        if [[ $word == -* ]]; then
            choices=$("$program" "${help[@]}" | grep -oE -- '--[a-z][a-z-]+' | sort -u)
        elif [[ $program == *-cli ]] && ((COMP_CWORD == 1)); then
            choices="clear-cache record $(LC_ALL=C "$program" --help | sed -n '/^Reports:/,/^$/s/^  \([a-z-]*\) .*/\1/p')"
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "${choices:-}" -- "$word")
}

complete -o default -F _threadline threadline threadline-cli
