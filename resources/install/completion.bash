# shellcheck shell=bash
# Completes plateau-cli from its own help, so that the two always agree. Where nothing is offered,
# bash goes on to file names.

# _plateau_cli_words PROGRAM COMMAND CURRENT FLAG: prints what may be typed next.
_plateau_cli_words() {
  local program=$1 command=$2 current=$3 flag=$4 help key
  if [[ -z $command ]]; then
    "$program" --help | sed -n 's/^  \([a-z]*\) .*/\1/p'
    return
  fi

  help=$("$program" "$command" --help 2>/dev/null)
  if [[ $current == -* ]]; then
    sed -n 's/^  \(--[a-z0-9-]*\).*/\1/p' <<<"$help"
  elif [[ $flag == --figures ]]; then
    # Only the last key of a list is completed.
    sed -n 's/^  --figures=.*: \(.*\) \[.*/\1/p' <<<"$help" | tr -s ', ' '\n' |
      while read -r key; do echo "${current%"${current##*,}"}$key"; done
  elif [[ $flag == --style || ($command == styles && $flag != --add && $flag != --history) ]]; then
    "$program" styles 2>/dev/null
  elif [[ $command == figures && $flag == --delete ]]; then
    "$program" figures 2>/dev/null | awk '$1 ~ /^[0-9]+$/ { print $1 }'
  elif [[ $flag == --+([a-z0-9-]) && $help == *"  $flag="* ]]; then
    sed -n "s/^  $flag=NAME .*: \([a-z0-9, -]*\)\( \[.*\)\{0,1\}\$/\1/p" <<<"$help" | tr -d ,
  elif [[ $help == *"] ID"* ]]; then
    "$program" runs 2>/dev/null | awk '$1 ~ /^[0-9]+$/ { print $1 }'
  fi
}

_plateau_cli() {
  local current=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]} command=

  # Bash makes three words of --flag=value.
  if [[ $current == = ]]; then
    current=
  elif [[ $flag == = ]]; then
    flag=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  ((COMP_CWORD == 1)) || command=${COMP_WORDS[1]}
  mapfile -t COMPREPLY < <(
    compgen -W "$(_plateau_cli_words "$1" "$command" "$current" "$flag")" -- "$current")
}

complete -o default -F _plateau_cli plateau-cli
