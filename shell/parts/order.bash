# shellcheck shell=bash
# What has been put before our first hook would hide the exit status. bash-preexec has to be first, and passes it on.
__retrace_come_first() {
  [[ ${PROMPT_COMMAND-} != ?*__retrace_keep_status$'\n'* || $PROMPT_COMMAND == __bp_* ]] ||
    PROMPT_COMMAND=__retrace_keep_status$'\n'${PROMPT_COMMAND//__retrace_keep_status$'\n'/}
}
