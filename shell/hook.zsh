# retrace's hook for zsh. It tells the server each command line as it was typed, by appending to a file.
# Each new shell pays for all of this text, so what few lines need is in parts/. See docs/shell-hook.md.
if [[ -o interactive && -n ${HERDR_PANE_ID-} && -z ${__retrace_home-} ]]; then
  typeset -g __retrace_home=${RETRACE_HOME:-${XDG_STATE_HOME:-$HOME/.local/state}/herdr/plugins/retrace}
  typeset -g __retrace_file=$__retrace_home/shells/$$-$RANDOM$RANDOM __retrace_count=0 __retrace_history= \
    __retrace_off= __retrace_running= __retrace_parts= __retrace_names= __retrace_entered __retrace_now='.at=%D{%s.%3.} .jobs=%j' \
    __retrace_entry='\0retrace1\0%s\0zsh\0001\000'$PPID'\0%s\0%s\0%s\0%s\0end\0'

  # Calls the function $2 of the part $1.
  __retrace_use() {
    [[ $__retrace_parts == *" $1 "* ]] || {
      builtin source "$__retrace_home/shells/parts/$1.zsh" 2>/dev/null && __retrace_parts+=" $1 "
    } && "${@:2}"
  }

  # Sets `variables`, once the server's own version has replaced it.
  __retrace_list() { builtin source "$__retrace_home/shells/parts/listed.sh" }

  # A call costs zsh more than a report, so the next two write the usual one themselves, as __retrace_report would.
  __retrace_typed() {
    local variables= now="${(%)__retrace_now}"
    __retrace_running=$1 __retrace_count=$(( __retrace_count + 1 ))
    if [[ $now != *=0 || $1 == ' '* || ${aliases[${1%% *}]-} == ' '* ||
      -n ${__retrace_entered-}${zshaddhistory_functions-}$__retrace_off${HISTORY_IGNORE-} ]]; then
      __retrace_use report __retrace_judge "$@"
    else
      { __retrace_list; builtin printf "$__retrace_entry" start '' "$PWD" "$now .n=$__retrace_count ;$variables" "$1" >>"$__retrace_file" ||
        true >|"$__retrace_file" } 2>/dev/null
    fi
  }

  __retrace_prompt() {
    local last=$? variables= now="${(%)__retrace_now}"
    __retrace_running= __retrace_history=${__retrace_history:-$HISTSIZE:${SAVEHIST-}:${HISTFILE-}}
    # `functions +t` fails unless there is such a function, and needs no module.
    if [[ $now != *=0 || $HISTSIZE:${SAVEHIST-}:${HISTFILE-} != "$__retrace_history" || -o hist_reduce_blanks ||
      -n ${__retrace_entered-}${zshaddhistory_functions-}$__retrace_off ]] || builtin functions +t zshaddhistory; then
      __retrace_use report __retrace_report_prompt $last
    else
      { __retrace_list; builtin printf "$__retrace_entry" prompt $last "$PWD" "$now .n=$__retrace_count ;$variables" '' >>"$__retrace_file" ||
        true >|"$__retrace_file" } 2>/dev/null
    fi
  }

  __retrace_exiting() { [[ $? == 0 || $__retrace_running != *[\;\&\|]*exit* ]] || __retrace_use exit __retrace_exit }

  __retrace_key() { __retrace_use launch __retrace_launch_at_key }

  # `HISTFILE=/dev/null zsh`, typed in a shell with the hook, turns the history off as well.
  [[ ${HISTFILE-x} != '' && ${HISTFILE-} != /dev/null ]] || __retrace_use report __retrace_ask_parent
  # The launch and the report come last, after direnv and the like have set their variables.
  [[ -z ${RETRACE_LAUNCH-} ]] || __retrace_use launch __retrace_await_prompt
  precmd_functions+=(__retrace_prompt) preexec_functions+=(__retrace_typed) zshexit_functions+=(__retrace_exiting)
  zle -N __retrace_key
  bindkey -M emacs '\e[24;8~' __retrace_key '^^\e[24;8~' __retrace_key
  bindkey -M viins '\e[24;8~' __retrace_key '^^\e[24;8~' __retrace_key
  bindkey -M vicmd '\e[24;8~' __retrace_key '^^\e[24;8~' __retrace_key
fi
