# shellcheck shell=bash disable=SC2154
# A pane goes with its shell, so this waits until the server has read what a failed line printed, and removed the file.
__retrace_exit() {
  [[ -e $__retrace_home/inbox/server ]] && : >|"$__retrace_file.exit" || return 0
  local tries
  for ((tries = 0; tries < 20; tries++)); do command sleep 0.1 && [[ -e $__retrace_file.exit ]] || return 0; done
} 2>/dev/null
