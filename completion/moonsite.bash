# shellcheck shell=bash
# Options come from each command's --help; anything else completes as a file.
_moonsite() {
    local word=${COMP_WORDS[COMP_CWORD]} words=
    if [[ $word == -* ]]; then
        words=$("$1" --help | grep -oE -- '--[a-z-]+' | sort -u)
    elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == --preset ]]; then
        words="mare highland south_pole ct18b1"
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _moonsite gen-terrain make-assets stats-check render-view export-terrain make-audit
