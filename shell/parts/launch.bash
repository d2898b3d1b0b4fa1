# shellcheck shell=bash disable=SC2034,SC2154
# Starts what retrace brings back. A bash without the hook uses this too, for its first prompt.

# The terminal shows half a line to `read` only while it is not in line mode.
__retrace_has_input() {
  local modes status=0
  [[ -t 0 ]] && modes=$(command stty -g) || return 1
  command stty -icanon
  builtin read -r -t 0 || status=1
  command stty "$modes"
  return "$status"
}

# Takes the launch in the folder $1. If the user has typed ahead, their input comes first and nothing is run.
__retrace_launch() {
  local __retrace_by_hook=1 __retrace_line='' __retrace_context='' __retrace_drawn=${PS1-}
  [[ -e $1/ticket ]] || return 0
  # shellcheck source=/dev/null
  builtin source "$1/launch.sh"
  # starship has made this prompt already, and would replace what an activation adds to any other.
  ! builtin declare -F starship_precmd >/dev/null || PS1=$__retrace_drawn
  [[ -n $__retrace_line ]] || return 0
  if __retrace_has_input; then : >|"$1/typed"; else __retrace_run; fi
}

__retrace_first_launch() {
  local folder=${RETRACE_LAUNCH-}
  builtin unset RETRACE_LAUNCH
  # ble.sh has the terminal by now, or is about to. The server sends a key or a line for a launch that is left.
  [[ -z ${BLE_VERSION-} || -z ${__retrace_home-}${_ble_attached-} ]] || return 0
  [[ -z $folder ]] || __retrace_launch "$folder"
}

__retrace_launch_at_prompt() {
  local folder=${__retrace_asked-}
  __retrace_asked=''
  if [[ -n $folder ]]; then __retrace_launch "$folder"; else __retrace_first_launch; fi
  { __retrace_head prompt $? '\0end\0' >>"$__retrace_file" || : >|"$__retrace_file"; } 2>/dev/null
  __retrace_given=()
}

# A launch calls this before its command, with the line, the folder and the NAME=value lines to report for it.
__retrace_next() {
  __retrace_given=("$@")
}

# For a launch that runs its command itself.
__retrace_started() {
  __retrace_count=$((__retrace_count + 1))
  {
    __retrace_use jobs __retrace_head_with_jobs start given '' "${__retrace_given[@]:1}" &&
      builtin printf '%s\0end\0' "${__retrace_given[0]}"
  } >>"$__retrace_file" || : >|"$__retrace_file"
  __retrace_given=()
} 2>/dev/null

# The server sends two keys. This runs on the first, and makes the second one Enter only if the line is empty.
__retrace_key() {
  local folder=$__retrace_home/launches/$$ action=redraw-current-line keymap
  # After Ctrl+V, the Ctrl+^ that comes before the key is in the line.
  if [[ $READLINE_LINE == *$'\x1e'* ]]; then
    READLINE_LINE=${READLINE_LINE/$'\x1e'/} READLINE_POINT=$((READLINE_POINT - 1))
  fi
  if [[ -e $folder/ticket && -z $READLINE_LINE${__retrace_first[__retrace_count]-} ]]; then
    __retrace_asked=$folder action=accept-line
  elif [[ -e $folder/ticket ]]; then
    : >|"$folder/typed"
  fi
  for keymap in emacs vi-insert vi-command; do builtin bind -m "$keymap" "\"\\e[23;8~\": $action"; done
}
