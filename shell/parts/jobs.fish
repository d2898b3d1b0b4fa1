# Prints the leaders of the shell's jobs, and what is known of the one that `fg` would take.
function __retrace_jobs -a kind line
    set -l fg (string match -r '^fg *(%?\d+)? *$' -- "$line"); and __retrace_follow_fg $fg[2]
    printf '%s\n' .fg=(jobs -lg) (jobs -g)
    # A pipeline that begins with a builtin has no group, and goes by its first process.
    for id in (string match -r '^\d+(?=\t-)' -- (jobs))
        printf '%s\n' (string match -v 0 -- (jobs -p %$id))[1]
    end
    # fish's status does not tell that a job was suspended.
    test $kind = prompt; and string match -qr '^[^a-z]*stopped' -- (LC_ALL=C jobs -l); and echo .stopped=1
end

# fish's `fg` gives 0 however its job ends, so the status to report is that of the job's last process.
function __retrace_follow_fg -a job
    test -n "$job"; or set job --last
    set -l pids (jobs -p $job 2>/dev/null | string match -r '^[1-9]\d*$'); or return
    function __retrace_fg_exit --on-process-exit $pids[-1]
        set -g __retrace_fg_status $argv[3]
    end
    function __retrace_fg_end --on-event fish_postexec
        set -q __retrace_fg_status; and set -g __retrace_status $__retrace_fg_status
        set -e __retrace_fg_status
        functions -e __retrace_fg_exit __retrace_fg_end
    end
end
