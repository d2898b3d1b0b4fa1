# shellcheck shell=bash disable=SC2034,SC2154
# For a line that bash has not simply added to its history: one of several rows, a repeat or a hidden one.

# Runs in a subshell, at the prompt for a line's second row. Inside `name=(`, bash would read `[[` here as a subscript.
__retrace_first_line() {
  if builtin shopt -qo history && __retrace_was_added; then builtin printf proven; else builtin printf hidden; fi
} 2>/dev/null

# Sets `proof` to what the last history entry is to the line.
__retrace_judge() {
  local first=${__retrace_first[__retrace_count - 1]-} control=${HISTCONTROL-} ignored=${HISTIGNORE-}
  if [[ -n $first ]]; then
    # Of several rows, the first decides. Without cmdhist each is an entry of its own.
    proof=$first
    [[ $first == hidden ]] || builtin shopt -q cmdhist || proof=part
  elif [[ $control != *ignoredups* && $control != *ignoreboth* && $ignored != *'&'* ]]; then
    proof=hidden
  elif [[ $control == *ignorespace* || $control == *ignoreboth* || -n $ignored ]]; then
    proof=doubt
  fi
}

# An agent that a hidden command, $1, gives a variable of its own must not resume without it.
__retrace_check_hidden() {
  local IFS=' ' words="${1#env } "
  while [[ ${words%% *} == [A-Za-z_]*=* ]]; do
    [[ " ${__retrace_names-} " == *" ${words%%=*} "* ]] || { __retrace_tell assigns && break; }
    words=${words#* }
  done
  [[ $words == 'cd '* ]]
}

# Takes the command that bash is about to run off the front of `rest`, or fails. bash has expanded its aliases,
# and spaced it anew.
__retrace_take_command() {
  local command=$BASH_COMMAND word seen=' '
  while word=${rest%%[ ;&|]*} && [[ $word == [[:alnum:]._]* && $word != *[![:alnum:]._-]* && $seen != *" $word "* ]] &&
    ((BASH_VERSINFO[0] > 3)) && [[ -n ${BASH_ALIASES[$word]-} ]]; do
    rest=${BASH_ALIASES[$word]}${rest#"$word"} seen+="$word "
  done
  while [[ $rest/$command == *'  '* ]]; do rest=${rest//  / } command=${command//  / }; done
  rest=${rest//> />} command=${command//> />}
  rest=${rest//< /<} command=${command//< /<}
  [[ $rest == "$command" || $rest == "$command"[\;\&\|]* || $rest == "$command "[\;\&\|]* || $rest == "$command " ]] ||
    return 1
  rest=${rest:${#command}}
  while [[ $rest == [\ \;\&\|]* ]]; do rest=${rest:1}; done
}

# Tells a repeat from a hidden line: each command of a repeat is the next one in the last history entry. So hidden
# text stays in the shell. Fails once there is no more to learn from this line.
__retrace_compare() {
  local rest=${__retrace_rest[__retrace_count]-} prompt=${PROMPT_COMMAND-}
  [[ $rest != proven && $rest != part && ${#rest} -lt 2000 ]] || return 1
  [[ -n $rest ]] || return 0
  [[ ${prompt#"${prompt%%[![:space:]]*}"} != "${BASH_COMMAND%% *}"[\;[:space:]]* ]] || return 1
  if [[ $rest != hidden ]]; then
    if [[ $rest == :* ]]; then rest=${rest:1}; else rest=${rest#*[0-9][ *] }; fi
    if [[ -n $rest ]] && __retrace_take_command; then
      __retrace_rest[__retrace_count]=:$rest __retrace_taken="$__retrace_count $BASH_COMMAND"
      [[ -n $rest ]] || __retrace_tell proven
      return 0
    fi
    # Within a trap, such as EXIT's when the pane closes, bash still names the last command.
    [[ ${__retrace_taken-} != "$__retrace_count $BASH_COMMAND" ]] || return 0
    __retrace_rest[__retrace_count]=hidden
    __retrace_tell part
  fi
  __retrace_check_hidden "$BASH_COMMAND"
}
