# shellcheck shell=bash disable=SC2154
# Like __retrace_head, for the folder $4 and the variables $5. A plain `jobs` would list jobs that have ended too.
__retrace_head_with_jobs() {
  builtin printf '\0retrace1\0%s\0bash\0%s\0%s\0%s\0%s\0.at=%s .n=%s .off=%s .was=%s .fg=' "$1" "$__retrace_takes_keys" "$PPID" "$2" "$4" \
    "${EPOCHREALTIME-}" "$__retrace_count" "$__retrace_off" "$__retrace_status" &&
    { builtin jobs -p %+; builtin jobs -pr; builtin jobs -ps; } && builtin printf ';%s\0%b' "$5" "$3"
}
