# Reports in all but the usual case: the shell has jobs, retrace has entered the line, or something may hide it.
typeset -ga __retrace_held
typeset -g __retrace_raw= __retrace_refused=

# $1 is the entry's kind, $2 the exit status or what the line is, and $3 the line. $4 and $5 stand in for the
# shell's folder and variables. A file that lacks an entry is emptied, which works on a full disk too.
__retrace_report() {
  emulate -L zsh
  local variables=$5 facts="${(%)__retrace_now} .n=$__retrace_count .off=$__retrace_off "
  (( $# > 3 )) || __retrace_list
  (( ! $#jobstates )) || facts+=".fg=${${jobstates[(r)*:+:*]#*:*:}%%=*} ${(j: :)${(@)${(@v)jobstates#*:*:}%%=*}}"
  builtin printf $__retrace_entry $1 "$2" ${4:-$PWD} "$facts;$variables" "$3" >>$__retrace_file || true >|$__retrace_file
  return 0
} 2>/dev/null

__retrace_ask_parent() {
  emulate -L zsh
  local -a parents=($__retrace_home/shells/$PPID-*(N))
  (( ! $#parents )) || __retrace_history=2:0:file
}

# Sets REPLY to how much history a shell keeps with $1 as its HISTSIZE:SAVEHIST:HISTFILE. zsh makes a size of 0 into 1.
__retrace_measure() {
  local size=${1%%:*} lines=${${1#*:}%%:*} file=${${1#*:*:}:#/dev/null}
  REPLY=$(( size < 2 ? 0 : ! $#file ? 1 : ! lines ? 2 : 3 ))
}

# The history is off while the shell has less of it than at an earlier prompt.
__retrace_report_prompt() {
  emulate -L zsh
  local REPLY had present=$HISTSIZE:$SAVEHIST:$HISTFILE
  __retrace_measure $__retrace_history && had=$REPLY
  __retrace_measure $present
  if (( REPLY < had )); then __retrace_off=1; else __retrace_off= __retrace_history=$present; fi
  __retrace_report prompt $1 ''
  __retrace_entered=() __retrace_raw= __retrace_refused=
  __retrace_hold_hooks
}

# zsh does not say what a zshaddhistory hook has answered. So from each prompt on the others are disabled, and
# __retrace_ask_hooks calls them in zsh's place, once.
__retrace_hold_hooks() {
  emulate -L zsh
  [[ $+functions[zshaddhistory]$__retrace_held$zshaddhistory_functions != 0(|__retrace_ask_hooks) ||
    (-o hist_reduce_blanks && -z $zshaddhistory_functions) ]] || return 0
  local name
  __retrace_release_hooks
  zshaddhistory_functions=(${zshaddhistory_functions:#__retrace_ask_hooks})
  for name in zshaddhistory $zshaddhistory_functions; do
    (( ! $+functions[$name] )) || __retrace_held+=($name)
  done
  (( ! $#__retrace_held )) || builtin disable -f -- $__retrace_held
  zshaddhistory_functions+=(__retrace_ask_hooks)
}

__retrace_release_hooks() {
  [[ -z ${__retrace_held[*]} ]] || builtin enable -f -- "${__retrace_held[@]}" 2>/dev/null
  __retrace_held=()
}

# Only here is the line still as it was typed: hist_reduce_blanks changes it before preexec.
__retrace_ask_hooks() {
  local __retrace_hook __retrace_answer=0
  local -a __retrace_hooks
  __retrace_hooks=("${__retrace_held[@]}")
  __retrace_release_hooks
  for __retrace_hook in "${__retrace_hooks[@]}"; do
    "$__retrace_hook" "$@" || (( __retrace_answer = __retrace_answer ? __retrace_answer : $? ))
  done
  __retrace_raw=${1%$'\n'} __retrace_refused=${__retrace_answer#0}
  return $__retrace_answer
}

# An agent that a hidden line gives a variable of its own must not resume without it.
__retrace_assigns() {
  local word is_first=1
  for word in ${(z)1}; do
    if [[ -n $is_first && $word == [A-Za-z_]*=* ]]; then
      [[ " ${__retrace_names-} " == *" ${word%%=*} "* ]] || return 0
    else
      is_first=${(M)word:#(env|[;\&\|\(]*)}
    fi
  done
  return 1
}

# Reports a line. The arguments are those of preexec.
__retrace_judge() {
  local line="${__retrace_raw:-$1}" is_hidden=$__retrace_refused$__retrace_off
  # The pattern is read with the user's options, and may be a bad one.
  [[ -z ${HISTORY_IGNORE-} ]] || ! builtin eval '[[ $line == ${~HISTORY_IGNORE} || $1 == ${~HISTORY_IGNORE} ]]' 2>/dev/null || is_hidden=1
  emulate -L zsh
  (( ! $#__retrace_held )) || __retrace_release_hooks
  if (( $#__retrace_entered )); then
    __retrace_report start given "${__retrace_entered[@]}"
  elif [[ -z $is_hidden && $line != ' '* && $aliases[${line%% *}] != ' '* ]]; then
    __retrace_report start '' "$line"
  elif __retrace_assigns "$3"; then
    __retrace_report start assigns ''
  else
    __retrace_report start hidden ''
  fi
  __retrace_entered=() __retrace_raw= __retrace_refused=
}
