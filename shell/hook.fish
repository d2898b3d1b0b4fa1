# retrace's hook for fish. It tells the server each command line as it was typed, by appending to a file.
# Each new shell pays for all of this text, so what few lines need is in parts/. See docs/shell-hook.md.
if status is-interactive; and set -q HERDR_PANE_ID; and not set -q __retrace_is_bound
    set -g __retrace_is_bound

    # Calls the function $argv[2] of the part $argv[1].
    function __retrace_use
        functions -q $argv[2]; or begin
            set -l file $__retrace_home/shells/parts/$argv[1].fish
            test -r "$file"; and source $file
        end
        and $argv[2..-1]
    end

    function __retrace_first_prompt --on-event fish_prompt
        functions -e __retrace_first_prompt
        set -l key \e\[24\;8~
        string match -q '3.*' $version; or set key ctrl-alt-shift-f12
        bind $key '__retrace_use launch __retrace_key'
        bind -M insert $key '__retrace_use launch __retrace_key'
        set -q RETRACE_LAUNCH; and __retrace_use launch __retrace_first_launch
    end
end

if set -q __retrace_is_bound; and test "$argv[1]" != launch-only; and not set -q __retrace_home
    set -g __retrace_home $HOME/.local/state/herdr/plugins/retrace
    test -z "$XDG_STATE_HOME"; or set __retrace_home $XDG_STATE_HOME/herdr/plugins/retrace
    test -z "$RETRACE_HOME"; or set __retrace_home $RETRACE_HOME
    set -g __retrace_file $__retrace_home/shells/$fish_pid-(random 1 1000000000)
    set -g __retrace_status 0
    # Lines are counted in tens and units, since `math` for each would cost more than its report.
    set -g __retrace_tens 0
    set -g __retrace_units 0 1 2 3 4 5 6 7 8 9
    # fish does not know its parent, and only Linux tells without a program.
    test -r /proc/$fish_pid/stat; and read -ga __retrace_stat </proc/$fish_pid/stat

    # Sets `folder`, and `variables` too once the server's own version has replaced it.
    function __retrace_list -S
        set folder $PWD
        test -r $__retrace_home/shells/parts/listed.fish; and source $__retrace_home/shells/parts/listed.fish
    end

    # $detail is the exit status, or what the line is. A file that lacks an entry is emptied, which works on a full disk too.
    function __retrace_report -a kind detail line folder variables facts
        # fish complains aloud of a redirection that fails.
        test -w $__retrace_home/shells; or return 0
        if set -q fish_history; or test -n "$fish_private_mode"
            __retrace_use hidden __retrace_is_off; and set facts .off=1
        else
            set -g __retrace_had 1
        end
        jobs -q; and set -a facts (__retrace_use jobs __retrace_jobs $kind $line)
        set -q folder[1]; or __retrace_list
        # printf writes once for each use of its format.
        printf '\0retrace1\0%s\0fish\0%s\0%s\0%s\0%s\0%s\0%s\0end\0' $kind 1 "$__retrace_stat[4]" "$detail" "$folder" \
            ".ms=$CMD_DURATION .n=$__retrace_tens$__retrace_units[1] $facts ;$variables" "$line" >>$__retrace_file 2>/dev/null
        or true >$__retrace_file
    end

    function __retrace_typed --on-event fish_preexec -a line
        set -e __retrace_units[1]
        if not set -q __retrace_units[1]
            set __retrace_tens (math $__retrace_tens + 1)
            set __retrace_units 0 1 2 3 4 5 6 7 8 9
        end
        if test -n "$__retrace_entered$fish_private_mode"; or set -q fish_history; or string match -q -- ' *' $line
            or functions -q fish_should_add_to_history
            __retrace_use hidden __retrace_judge $line
        else
            __retrace_report start '' $line
        end
    end

    function __retrace_ended --on-event fish_postexec
        set -g __retrace_status $status
        test $__retrace_status = 0; or __retrace_use exit __retrace_exit $argv
    end

    function __retrace_prompt --on-event fish_prompt
        __retrace_report prompt $__retrace_status
    end
end
