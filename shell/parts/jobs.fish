# Prints the leaders of the shell's jobs, and what is known of the one that `fg` would take.
function __retrace_jobs -a kind
    printf '%s\n' .fg=(jobs -lg) (jobs -g)
    # A pipeline that begins with a builtin has no group, and goes by its first process.
    for id in (string match -r '^\d+(?=\t-)' -- (jobs))
        printf '%s\n' (string match -v 0 -- (jobs -p %$id))[1]
    end
    # fish's status does not tell that a job was suspended.
    test $kind = prompt; and string match -qr '^[^a-z]*stopped' -- (LC_ALL=C jobs -l); and echo .stopped=1
end
