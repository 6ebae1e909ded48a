# shellcheck shell=bash
# Completion of wavetank's commands, from `wavetank help --completion`. It needs bash-completion.
#
# _wavetank_COMMAND takes an option, "options" or "arguments", and sets `offers` and `paths`.
_wavetank() {
    # shellcheck disable=SC2034
    local cur prev words cword paths='' offers=${_wavetank_commands-}
    _init_completion -n = || return
    if ((cword > 1)); then
        local ask=_wavetank_${words[1]} before=" ${words[*]:1:cword-1} "
        declare -F "$ask" >/dev/null || return 0
        [[ $cur != --*=* ]] || prev=${cur%%=*} cur=${cur#*=}
        if [[ $before == *" -- "* ]]; then
            paths=files offers=
        elif [[ $prev == -* ]] && "$ask" "$prev"; then
            :
        elif [[ $cur == -* ]]; then
            "$ask" options
        else
            "$ask" arguments
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$cur")
    if [[ $cur == *=* ]]; then
        # Bash replaces only what follows the sign.
        mapfile -t COMPREPLY < <(printf '%s\n' "${COMPREPLY[@]#*=}" | grep .)
    elif [[ $offers == *=* ]]; then
        mapfile -t COMPREPLY < <(printf '%s\n' "${COMPREPLY[@]}" | grep '=$')
        compopt -o nospace 2>/dev/null
    fi
    case $paths in
    files) ((${#COMPREPLY[@]})) || _filedir ;;
    folders) _filedir -d ;;
    esac
    return 0
}
complete -F _wavetank wavetank
