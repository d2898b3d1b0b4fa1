# shellcheck shell=bash
# A pane that retrace creates runs this once, from the PROMPT_COMMAND in its environment. It takes the pane's
# launch in a bash that has no hook, and records nothing.
builtin export -n PROMPT_COMMAND RETRACE_AT_PROMPT
# What stays in PROMPT_COMMAND must not hide the exit status from a prompt theme.
# shellcheck disable=SC2034
RETRACE_AT_PROMPT=__retrace_pass_status
__retrace_pass_status() { return $?; }
if [[ -z ${__retrace_home-} ]]; then
  # shellcheck source=shell/parts/launch.bash
  builtin source "${BASH_SOURCE[0]%/*}/parts/launch.bash"
  __retrace_first_launch
fi
