# Stet starts bash with this file in place of ~/.bashrc. It loads the usual files, then marks prompts and commands
# with OSC 133 and 633, so that the timeline can name the command that changed a file.

__stet_nonce=$STET_NONCE
__stet_login=$STET_LOGIN
unset STET_NONCE STET_LOGIN

if [[ -n $__stet_login ]]; then
  [[ -r /etc/profile ]] && . /etc/profile
  for __stet_profile in ~/.bash_profile ~/.bash_login ~/.profile; do
    if [[ -r $__stet_profile ]]; then
      . "$__stet_profile"
      break
    fi
  done
elif [[ -r ~/.bashrc ]]; then
  . ~/.bashrc
fi
unset __stet_login __stet_profile

# PS0, which announces a command, came with bash 4.4.
if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 404)) || ! shopt -q promptvars; then
  return 0
fi

__stet_mark() {
  builtin printf '\e]%s;%s\a' "$1" "$__stet_nonce"
}

__stet_command_started() {
  builtin local line
  line=$(HISTTIMEFORMAT='' builtin history 1)
  # A line that history did not take is read from the screen instead.
  if [[ $line != "${__stet_last_history-}" && $line =~ ^\ *[0-9]+[\ *]\ (.*)$ ]]; then
    line=${BASH_REMATCH[1]//\\/'\x5c'}
    line=${line//;/'\x3b'}
    line=${line//$'\n'/'\x0a'}
    __stet_mark "633;E;${line//[[:cntrl:]]/ }"
  fi
  __stet_mark '133;C'
}

__stet_command_finished() {
  builtin local status=$?
  __stet_mark "133;D;$status"
  return "$status"
}

# It runs last, since themes build the prompts anew each time.
__stet_prompt() {
  builtin local status=$? input_mark='\[\e]133;B;${__stet_nonce}\a\]'
  __stet_last_history=$(HISTTIMEFORMAT='' builtin history 1)
  [[ ${PS0-} == *__stet_command_started* ]] || PS0=${PS0-}'$(__stet_command_started)'
  PS1=${PS1//"$input_mark"/}$input_mark
  # A nested shell has none of these functions.
  builtin export -n PS0 PS1 PROMPT_COMMAND
  __stet_mark '133;A'
  return "$status"
}

if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
  # Each element sees the command's own status. Loading ~/.bashrc again can only replace the first.
  PROMPT_COMMAND[0]=${PROMPT_COMMAND[0]-}
  PROMPT_COMMAND+=(__stet_command_finished __stet_prompt)
else
  PROMPT_COMMAND=$'__stet_command_finished\n'${PROMPT_COMMAND-}$'\n__stet_prompt'
fi
