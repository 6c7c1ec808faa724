# Stet points ZDOTDIR here for this one file. It points it back, so that zsh loads the usual files, and marks prompts
# and commands with OSC 133 and 633, so that the timeline can name the command that changed a file.

typeset -g __stet_nonce=$STET_NONCE
if [[ -n $STET_ZDOTDIR ]]; then
  ZDOTDIR=$STET_ZDOTDIR
else
  unset ZDOTDIR
fi
unset STET_NONCE STET_ZDOTDIR

__stet_mark() {
  builtin printf '\e]%s;%s\a' "$1" "$__stet_nonce"
}

__stet_command_started() {
  emulate -L zsh
  # The line as typed is there only while history is on.
  local line=${1:-$3}
  line=${line//\\/\\x5c}
  line=${line//;/\\x3b}
  line=${line//$'\n'/\\x0a}
  __stet_mark "633;E;${line//[[:cntrl:]]/ }"
  __stet_mark '133;C'
}

__stet_prompt() {
  __stet_mark "133;D;$?"
  __stet_mark '133;A'
}

typeset -ga precmd_functions preexec_functions
precmd_functions+=(__stet_prompt)
preexec_functions+=(__stet_command_started)

if [[ -r ${ZDOTDIR:-$HOME}/.zshenv ]]; then
  source "${ZDOTDIR:-$HOME}/.zshenv"
fi
