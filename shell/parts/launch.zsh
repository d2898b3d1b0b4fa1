# Starts what retrace brings back. A zsh without the hook uses this too, for its first prompt.
typeset -g __retrace_line= __retrace_folder= __retrace_hidden= __retrace_waiting=
typeset -ga __retrace_given precmd_functions zshaddhistory_functions

# Readies the shell for the launch in the folder $1, which leaves its command, if any, in __retrace_line.
__retrace_take() {
  local __retrace_by_hook=1
  __retrace_line= __retrace_folder=$1
  [[ ! -e $1/ticket ]] || builtin source "$1/launch.sh"
}

# Enters that command. If the user has typed ahead, their input comes first and nothing is run.
__retrace_enter() {
  emulate -L zsh
  local line=$__retrace_line given=("${__retrace_given[@]}")
  __retrace_line= __retrace_given=()
  [[ -n $line ]] || return 0
  if (( PENDING + KEYS_QUEUED_COUNT )) || [[ -n $BUFFER ]]; then
    : >|$__retrace_folder/typed
  else
    : >|$__retrace_folder/started
    [[ $line != ' '* ]] || __retrace_hidden=$line zshaddhistory_functions+=(__retrace_add_history)
    BUFFER=$line __retrace_entered=("${given[@]}")
    zle .accept-line
  fi
}

# A line that retrace made up starts with a space, and stays out of the history whatever the options are.
__retrace_add_history() {
  emulate -L zsh
  zshaddhistory_functions=(${zshaddhistory_functions:#__retrace_add_history})
  [[ ${1%$'\n'} != "$__retrace_hidden" ]]
}

__retrace_await_prompt() {
  emulate -L zsh
  precmd_functions=(${precmd_functions:#__retrace_first_launch} __retrace_first_launch)
}

# The widget is hooked only now, because startup files replace zle-line-init.
__retrace_first_launch() {
  local folder=${RETRACE_LAUNCH-}
  builtin unset RETRACE_LAUNCH
  () { emulate -L zsh; precmd_functions=(${precmd_functions:#__retrace_first_launch}) }
  # An instant prompt keeps the terminal from the shell until the line editor starts, and warns of any output.
  if [[ -t 1 ]]; then __retrace_take "$folder"; else __retrace_waiting=$folder; fi
  [[ -n $__retrace_line$__retrace_waiting ]] || return 0
  autoload -Uz add-zle-hook-widget && add-zle-hook-widget line-init __retrace_first_line
}

__retrace_first_line() {
  local folder=$__retrace_waiting
  __retrace_waiting=
  if [[ -n $folder ]]; then
    # What the launch prints takes the prompt's place, and the prompt comes again under it.
    () { local PS1= RPS1=; zle .reset-prompt; zle -R }
    __retrace_take "$folder"
    [[ -z ${__retrace_home-} ]] || __retrace_prompt
    zle .reset-prompt
  fi
  __retrace_enter
}

# A launch calls this before its command, with the line, the folder and the NAME=value lines to report for it.
__retrace_next() {
  __retrace_given=("$@")
}

# For a launch that runs its command itself.
__retrace_started() {
  __retrace_entered=("${__retrace_given[@]}") __retrace_given=()
  __retrace_typed ''
}

__retrace_launch_at_key() {
  local folder=$__retrace_home/launches/$$
  # After Ctrl+V, the Ctrl+^ that comes before the key is in the line.
  LBUFFER=${LBUFFER%$'\x1e'}
  [[ -e $folder/ticket ]] || return 0
  if [[ $CONTEXT != start || -n $BUFFER ]]; then
    : >|"$folder/typed"
  else
    zle -I
    __retrace_take "$folder"
    __retrace_prompt
    __retrace_enter
  fi
}
