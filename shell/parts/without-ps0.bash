# shellcheck shell=bash disable=SC2016,SC2034
# Before bash 4.4 there is no PS0, and the first command after a prompt is seen only by the DEBUG trap.

__retrace_preexec() {
  __retrace_count=$((__retrace_count + 1))
  __retrace_rest[__retrace_count]=$(__retrace_typed)
  : "${__retrace_rest[__retrace_count]:=proven}"
}

__retrace_debug() {
  if [[ -n ${__retrace_at_prompt-} ]]; then
    # Completions, key bindings and the prompt's later hooks are no lines.
    local later=${PROMPT_COMMAND-}
    [[ -z ${COMP_LINE-}${READLINE_POINT-} && "${later##*__retrace_prompt} " != *[\;[:space:]]"${BASH_COMMAND%% *}"[\;[:space:]]* ]] ||
      return 0
    [[ $BASH_COMMAND == __retrace_keep_status ]] || __retrace_preexec
    __retrace_at_prompt=
  fi
  __retrace_use repeats __retrace_compare || __retrace_rest=()
} 2>/dev/null

__retrace_without_ps0() {
  if [[ -n ${bash_preexec_imported-}${__bp_imported-} ]]; then
    preexec_functions+=(__retrace_preexec)
  else
    # A sourced file cannot see the DEBUG trap, so the first prompt sets ours, unless another is there.
    __retrace_once='[[ -n $(builtin trap -p DEBUG) ]] || builtin trap '\''__retrace_debug "$_"'\'' DEBUG; __retrace_once='
    PROMPT_COMMAND=${PROMPT_COMMAND-}$'\n''builtin eval "${__retrace_once-}"'
  fi
}
