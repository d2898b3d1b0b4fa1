# Activates the conda environment in the folder $argv[1], with the tool that made it. Failing that, any of the three
# will do that the shell has been set up for, and then any that is installed.
set -l prefix $argv[1]
if set -l pixi (string match -r '^(.*)/\.pixi/envs/([^/]+)$' -- $prefix)
    set -l hook (pixi shell-hook --frozen --no-install --shell fish --manifest-path $pixi[2] --environment $pixi[3])
    and string join \n -- $hook | source
    return
end
set -l made (command grep -s -m 1 '^# cmd:' $prefix/conda-meta/history | string replace -r ' create.*' '')
set -l tools (string match -r -- '(?:micro)?mamba$' "$made") conda mamba micromamba
for tool in $tools
    functions -q $tool; or continue
    $tool activate $prefix
    return
end
for tool in $tools
    command -q $tool; or continue
    if test $tool = conda
        conda shell.fish hook | source
    else
        $tool shell hook --shell fish | source
    end
    $tool activate $prefix
    return
end
false
