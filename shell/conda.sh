# shellcheck shell=sh disable=SC2154
# Activates the conda environment in the folder $__retrace_prefix, with the tool that made it. Failing that, any of the
# three will do that the shell has been set up for, and then any that is installed.
__retrace_activate() {
  unset -f __retrace_activate
  unset __retrace_prefix
  # $2 is the shell's name, and $3 how the environment was made.
  case $1 in
    */.pixi/envs/*)
      set -- "$(pixi shell-hook --frozen --no-install --shell "$2" --manifest-path "${1%/.pixi/envs/*}" --environment "${1##*/}")"
      [ -n "$1" ] && eval "$1"
      return
      ;;
  esac
  case ${3%% create*} in
    *micromamba) set -- "$1" "$2" micromamba mamba conda ;;
    *mamba) set -- "$1" "$2" mamba micromamba conda ;;
    *) set -- "$1" "$2" conda mamba micromamba ;;
  esac
  for __retrace_tool in "$3" "$4" "$5"; do
    [ "$(command -v "$__retrace_tool")" = "$__retrace_tool" ] || continue
    "$__retrace_tool" activate "$1"
    return
  done
  for __retrace_tool in "$3" "$4" "$5"; do
    command -v "$__retrace_tool" >/dev/null || continue
    case $__retrace_tool in
      conda) eval "$(conda "shell.$2" hook)" ;;
      *) eval "$("$__retrace_tool" shell hook --shell "$2")" ;;
    esac
    "$__retrace_tool" activate "$1"
    return
  done
  return 1
}
__retrace_activate "$__retrace_prefix" "$([ -n "${ZSH_VERSION-}" ] && echo zsh || echo bash)" \
  "$(command grep -s -m 1 '^# cmd:' "$__retrace_prefix/conda-meta/history")"
