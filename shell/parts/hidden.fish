# For a line that may be hidden: by a space, by fish_should_add_to_history, or because the history is off.

# The history is off in private mode, and once the shell no longer saves it, having done so at an earlier prompt.
function __retrace_is_off
    test -n "$fish_private_mode"; and return 0
    if set -q fish_history; and test -z "$fish_history"
        test -n "$__retrace_had"
    else
        set -g __retrace_had 1
        return 1
    end
end

function __retrace_is_hidden -a line
    string match -q -- ' *' $line; or __retrace_is_off; and return 0
    functions -q fish_should_add_to_history; and not string match -q '3.*' $version; and not fish_should_add_to_history $line
end

function __retrace_judge -a line
    if set -q __retrace_entered[1]
        __retrace_report start given $__retrace_entered
    else if not __retrace_is_hidden $line
        __retrace_report start '' $line
    else
        # An agent that a hidden line gives a variable of its own must not resume without it.
        set -l listed (string join '|' -- - $__retrace_names)
        set -l detail hidden
        string match -rq -- "(^|[;&|\n]|\benv )\s*(\w+=\S*\s+)*(?!($listed)=)\w+=" $line; and set detail assigns
        __retrace_report start $detail
    end
    set -g __retrace_entered
end
