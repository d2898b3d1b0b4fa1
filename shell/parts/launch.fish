# Starts what retrace brings back. A fish without the hook uses this too, for its first prompt.

# Readies the shell for a launch, which leaves its command, if any, in __retrace_line.
function __retrace_take -a folder
    set -g __retrace_line ''
    set -g __retrace_given
    set -g __retrace_folder $folder
    test -e $folder/ticket; and source $folder/launch.fish by-hook
    test -n "$__retrace_line"
end

# Ends the launch that is waiting for its key. $outcome is the file that tells the server how.
function __retrace_end -a outcome
    test -n "$__retrace_line" -a -e "$__retrace_folder/taken"; or return 1
    set -g __retrace_line ''
    true >$__retrace_folder/$outcome
end

function __retrace_give_way --on-event fish_preexec
    __retrace_end typed
end

# Enters the launch's command. If the user has typed first, their input stays and nothing is run.
function __retrace_key
    set -l folder $__retrace_home/launches/$fish_pid
    set -l typed (commandline)
    if test -n "$typed"; or commandline --paging-mode
        __retrace_end typed
        test -n "$folder" -a -e "$folder/ticket"; and true >$folder/typed
        return
    end
    if test -n "$folder" -a -e "$folder/ticket"
        # A repaint begins as many rows up as the prompt has, and would cover what the launch prints.
        set -l rows (fish_prompt 2>/dev/null)
        echo
        __retrace_take $folder
        for row in $rows[2..-1]
            echo
        end
        __retrace_prompt
        commandline -f repaint
    end
    set -l line $__retrace_line
    __retrace_end started; or return
    set -g __retrace_entered $__retrace_given
    commandline -r -- $line
    commandline -f execute
end

# fish can enter a line only from a key binding, so the first prompt asks the server for the key.
function __retrace_first_launch
    set -l folder $RETRACE_LAUNCH
    set -e RETRACE_LAUNCH
    test -n "$folder"; and __retrace_take $folder; and true >$folder/asking
end

# A launch calls this before its command, with the line, the folder and the NAME=value lines to report for it.
function __retrace_next
    set -g __retrace_given $argv
end

# For a launch that runs its command itself.
function __retrace_started
    set -g __retrace_entered $__retrace_given
    __retrace_typed ''
end
