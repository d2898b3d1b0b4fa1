# A pane that retrace creates has this folder as its ZDOTDIR. This puts the user's own back at once, and takes
# the pane's launch in a zsh that has no hook. It records nothing.
if [[ -n ${RETRACE_ZDOTDIR-} ]]; then ZDOTDIR=$RETRACE_ZDOTDIR; else builtin unset ZDOTDIR; fi
builtin unset RETRACE_ZDOTDIR
[[ ! -r ${ZDOTDIR:-$HOME}/.zshenv ]] || builtin source "${ZDOTDIR:-$HOME}/.zshenv"
if [[ -o interactive && -n ${RETRACE_LAUNCH-} ]]; then
  builtin source "${${(%):-%x}:h:h}/parts/launch.zsh"
  __retrace_await_prompt
fi
