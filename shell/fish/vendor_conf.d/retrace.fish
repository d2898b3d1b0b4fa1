# A pane that retrace creates has this folder among its XDG_DATA_DIRS. This puts the user's own back at once, and
# takes the pane's launch in a fish that has no hook. It records nothing.
if test -n "$RETRACE_DATA_DIRS"
    set -gx XDG_DATA_DIRS $RETRACE_DATA_DIRS
else
    set -e XDG_DATA_DIRS
end
set -e RETRACE_DATA_DIRS
source (status dirname)/../../parts/launch.fish
source (status dirname)/../../hook.fish launch-only
