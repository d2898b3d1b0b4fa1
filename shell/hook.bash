# shellcheck shell=bash disable=SC2016,SC2034
# retrace's hook for bash 3.2 and later. Each new shell reads all of this, so what few lines need is in parts/.
if [[ $- == *i* && -n ${HERDR_PANE_ID-} && -z ${__retrace_home-} ]]; then
  __retrace_home=${RETRACE_HOME:-${XDG_STATE_HOME:-$HOME/.local/state}/herdr/plugins/retrace}
  __retrace_file=$__retrace_home/shells/$$-$RANDOM$RANDOM __retrace_status=0 __retrace_count=0 __retrace_jobs='\j'
  __retrace_takes_keys='' __retrace_ps0='' __retrace_had='' __retrace_off='' __retrace_blank='' __retrace_before=''

  # `HISTFILE=/dev/null bash`, typed in a shell with the hook, turns the history off as well.
  [[ ${HISTFILE-x} != '' && ${HISTFILE-} != /dev/null && ${HISTSIZE-} != 0 ]] ||
    ! builtin compgen -G "$__retrace_home/shells/$PPID-*" >/dev/null || __retrace_had=list+file

  __retrace_keep_status() { return $((__retrace_status = $?)); }

  # Calls the function $2 of the part $1.
  __retrace_use() {
    # shellcheck source=/dev/null
    { builtin declare -F "$2" || builtin source "$__retrace_home/shells/parts/$1.bash"; } &>/dev/null && "${@:2}"
  }

  # Sets `variables`, once the server's own version has replaced it.
  # shellcheck source=/dev/null
  __retrace_list() { builtin source "$__retrace_home/shells/parts/listed.sh"; }

  # Prints an entry of the kind $1 up to its text, and then $3. $2 is the exit status, or how the text is written.
  __retrace_head() {
    local variables=''
    __retrace_list
    if [[ -n $__retrace_takes_keys && ${__retrace_jobs@P} == 0 ]]; then
      builtin printf '\0retrace1\0%s\0bash\0%s\0%s\0%s\0%s\0.at=%s .n=%s .off=%s .was=%s ;%s\0%b' "$1" 1 "$PPID" "$2" "$PWD" \
        "${EPOCHREALTIME-}" "$__retrace_count" "$__retrace_off" "$__retrace_status" "$variables" "$3"
    else
      __retrace_use jobs __retrace_head_with_jobs "$@" "$PWD" "$variables"
    fi
  }

  # For a subshell, since `history -p` takes back the line that bash has just added to its history, if any.
  # Before bash 5.1, HISTCMD counts there only if the history is turned on again.
  __retrace_was_added() {
    ((HISTCMD > 1)) || { builtin unset HISTFILE && builtin set -o history; }
    local count=$HISTCMD
    builtin history -p '' >&2
    ((HISTCMD < count))
  }

  # Reports a line from a subshell. bash gives it only as its last history entry, so `proof` says what that entry is
  # to the line, and is printed unless it is `proven`. A file that lacks an entry is emptied, which works on a full disk too.
  __retrace_typed() {
    local __retrace_status=$? proof=proven
    if [[ -n $__retrace_off || ! -o history ]]; then
      proof=hidden && __retrace_head start hidden '\0end\0'
    else
      __retrace_head start history '' && HISTTIMEFORMAT='' builtin history 1 && {
        [[ -z ${__retrace_first[__retrace_count - 1]-} ]] &&
          { __retrace_was_added || { [[ ${HISTCONTROL-} == *ignoreboth* ]] && proof=doubt; }; } ||
          __retrace_use repeats __retrace_judge || proof=hidden
        builtin printf '%s\0end\0' "$proof"
      }
    fi >>"$__retrace_file" || : >|"$__retrace_file"
    [[ $proof == proven ]] || { builtin printf %s "$proof" && [[ $proof == doubt ]] && HISTTIMEFORMAT='' builtin history 1; }
  } 2>/dev/null

  # Reports what a command has shown of the running line.
  __retrace_tell() {
    builtin printf '\0retrace1\0check\0bash\0\0\0%s\0/\0.n=%s ;\0\0end\0' "$1" "$__retrace_count" >>"$__retrace_file" ||
      : >|"$__retrace_file"
  }

  # The DEBUG trap is ours only while nobody else has it, and from a prompt until its line is known.
  __retrace_trapped() {
    case ${__retrace_rest[__retrace_count]-}/$BASH_COMMAND in
      /*) ;;
      proven/* | part/* | :/__retrace_keep_status) builtin trap - DEBUG ;;
      *)
        # The usual repeat is one command, and so all of the last history entry.
        # shellcheck disable=SC2180
        if [[ ${__retrace_rest[__retrace_count]} == doubt* && ${__retrace_rest[__retrace_count]#*[0-9][ *] } == "$BASH_COMMAND" ]]; then
          __retrace_rest[__retrace_count]=: __retrace_taken="$__retrace_count $BASH_COMMAND"
          __retrace_tell proven
        else
          __retrace_use repeats __retrace_compare || builtin trap - DEBUG
        fi
        ;;
    esac
  }

  __retrace_watch() {
    local hooks=${PROMPT_COMMAND[*]-} before=$__retrace_before
    __retrace_rest=() __retrace_first=()
    if [[ $hooks != "$before" ]]; then
      [[ $hooks == __retrace_keep_status* ]] || __retrace_use order __retrace_come_first
      __retrace_before=${PROMPT_COMMAND[*]-}
      # A child would not have the functions that these name.
      builtin export -n PROMPT_COMMAND PS0 PS2
      [[ -z ${BLE_VERSION-} ]] || { __retrace_use ble __retrace_join_ble && return; }
      # A hook that is new behind ours may be about to wrap the trap that it finds.
      [[ $hooks == *__retrace_prompt ]] || return 0
    fi
    # `trap -p` fails if it has to print.
    [[ -z $__retrace_ps0 || (${HISTCONTROL-} != *ignore[sb]* && -z ${HISTIGNORE-}$__retrace_off) ]] ||
      ! builtin trap -p DEBUG >&- 2>&- || builtin trap '{ __retrace_trapped "$_"; } 2>/dev/null' DEBUG
  }

  # Only a function with this attribute sees and removes the DEBUG trap.
  builtin declare -ft __retrace_trapped __retrace_watch

  __retrace_prompt() {
    local has=
    # The history is off once the shell has less of it than at an earlier prompt.
    [[ -o history && ${HISTSIZE-} != 0 ]] && has=list &&
      [[ ${HISTFILE:-/dev/null} != /dev/null && ${HISTFILESIZE-} != 0 ]] && has=list+file
    if [[ $has == "$__retrace_had"* ]]; then __retrace_had=$has __retrace_off=''; else __retrace_off=1; fi
    # Prompt themes set these anew, so they are checked at each prompt. They print nothing, and only assign.
    [[ ${PS0-} == *__retrace_typed* ]] || PS0=${PS0-}$__retrace_ps0
    [[ ${PS2-} == *__retrace_first* ]] || ! builtin shopt -q promptvars ||
      PS2='${__retrace_blank/${__retrace_first[__retrace_count]:=$(__retrace_use repeats __retrace_first_line)}}'${PS2-}
    { __retrace_head prompt "$__retrace_status" '\0end\0' >>"$__retrace_file" || : >|"$__retrace_file"; } 2>/dev/null
    [[ -z ${__retrace_asked-}${RETRACE_LAUNCH-} ]] || __retrace_use launch __retrace_launch_at_prompt
    __retrace_at_prompt=1
    # bash-preexec takes what runs after it at the first prompt for the user's command, and would miss the real one.
    [[ -z ${bash_preexec_imported-}${__bp_imported-} ]] || __bp_interactive_mode force
    return "$__retrace_status"
  }

  if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)) && builtin shopt -q promptvars; then
    __retrace_takes_keys=1
    __retrace_ps0='${__retrace_blank/$((++__retrace_count))"${__retrace_rest[__retrace_count]:=$(__retrace_typed)}${__retrace_rest[__retrace_count]:=proven}"}'
    ! builtin trap -p EXIT >&- || builtin trap '[[ $BASH_COMMAND != "exit "[!0]* ]] || __retrace_use exit __retrace_exit' EXIT
    for __retrace_keymap in emacs vi-insert vi-command; do
      builtin bind -m "$__retrace_keymap" -x '"\e[24;8~": __retrace_use launch __retrace_key'
      builtin bind -m "$__retrace_keymap" -x '"\C-^\e[24;8~": __retrace_use launch __retrace_key'
    done
  else
    __retrace_use without-ps0 __retrace_without_ps0
  fi 2>/dev/null
fi

# The status is taken first, and the prompt is reported last, after direnv and the like have set their variables.
# A profile that is read a second time may have set PROMPT_COMMAND anew, so this is checked every time.
if [[ -n ${__retrace_home-} && ${PROMPT_COMMAND[*]-} != *__retrace_prompt* ]]; then
  PROMPT_COMMAND=__retrace_keep_status$'\n'${PROMPT_COMMAND-}
  # shellcheck disable=SC2179
  if [[ -n ${PROMPT_COMMAND[1]-} ]]; then
    PROMPT_COMMAND+=(__retrace_watch __retrace_prompt)
  else
    PROMPT_COMMAND+=$'\n__retrace_watch\n__retrace_prompt'
  fi
  builtin export -n PROMPT_COMMAND
fi
