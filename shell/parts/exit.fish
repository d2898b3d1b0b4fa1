# A pane goes with its shell, so this waits until the server has read what a failed line printed, and removed the file.
function __retrace_exit -a line
    string match -qr -- '[;&|].*\bexit\b' $line; and test -e $__retrace_home/inbox/server; or return
    true >$__retrace_file.exit
    for try in (string repeat -n 20 x\n)
        command sleep 0.1; and test -e $__retrace_file.exit; or break
    end
end
