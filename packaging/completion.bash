# shellcheck shell=bash
# Completes firn's commands and options from its own help, and otherwise file names.

_firn() {
  local word=${COMP_WORDS[COMP_CWORD]} choices=""
  if ((COMP_CWORD == 1)); then
    choices="help $("${COMP_WORDS[0]}" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p')"
  elif [[ $word == -* ]]; then
    choices="--help $("${COMP_WORDS[0]}" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^      \(--[a-z0-9-]*\) .*/\1/p')"
  elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == --@(backend|style|look|palette|score|debug-view) ]]; then
    choices=$("${COMP_WORDS[0]}" help settings | grep -F "| \`$(tr - _ <<<"${COMP_WORDS[COMP_CWORD - 1]#--}")\` |" |
      sed 's/.*: //; s/[,|]//g')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _firn firn
