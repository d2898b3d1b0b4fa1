# shellcheck shell=bash disable=SC2034,SC2154
# ble.sh takes readline's place. It reads the keys, adds lines to the history and runs them, and has hooks for each.

__retrace_join_ble() {
  blehook PREEXEC!=__retrace_ble_typed ATTACH!=__retrace_ble_attached DETACH!=__retrace_ble_detached
  [[ -z ${_ble_attached-} ]] || __retrace_ble_attached
}

__retrace_ble_attached() {
  [[ -n $__retrace_ps0 ]] || return 0
  PS0=${PS0//"$__retrace_ps0"/} __retrace_ps0_aside=$__retrace_ps0 __retrace_ps0=''
  local keymap
  for keymap in emacs vi_imap vi_nmap; do
    ble-bind -m "$keymap" -f 'C-^ C-M-S-f12' nop -f C-M-S-f12 nop -f C-M-S-f11 __retrace_key
  done
}

__retrace_ble_detached() {
  __retrace_ps0=${__retrace_ps0_aside-}
}

# $1 is the line. One that is not the last history entry has been kept out of the history.
__retrace_ble_typed() {
  local __retrace_status=$? last
  [[ $1 != '__retrace_use launch '* ]] || return 0
  __retrace_count=$((__retrace_count + 1))
  last=$(HISTTIMEFORMAT='' builtin history 1)
  if [[ -z $__retrace_off && -o history && $1 != ' '* && ${last#*[0-9][ *] } == "$1" ]]; then
    { __retrace_head start '' '' && builtin printf '%s\0end\0' "$1"; } >>"$__retrace_file" || : >|"$__retrace_file"
  else
    __retrace_head start hidden '\0end\0' >>"$__retrace_file" || : >|"$__retrace_file"
    __retrace_use repeats __retrace_check_hidden "${1#"${1%%[! ]*}"}"
  fi
  return 0
} 2>/dev/null

# Only as a command of ble.sh's does a launch get the terminal, and the user's options.
ble/widget/__retrace_key() {
  __retrace_folder=$__retrace_home/launches/$$
  [[ -e $__retrace_folder/ticket ]] || return 0
  # shellcheck disable=SC2016
  if [[ -n $_ble_edit_str ]]; then
    : >|"$__retrace_folder/typed"
  else
    ble/widget/execute-command '__retrace_use launch __retrace_launch "$__retrace_folder"'
  fi
}
