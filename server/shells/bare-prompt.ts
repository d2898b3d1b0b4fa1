// herdr cannot say what is in a shell's input line. Without the hook, the screen is the only evidence.

const promptEnd = String.raw`[$#%>❯›»λ→➜✗〉)\]]`

/** Whether the screen ends in a prompt with nothing typed after it. In doubt it does not. */
export function endsInBarePrompt(screen: string): boolean {
  // A right-hand prompt stands apart from the rest.
  const [line = ''] = (screen.trimEnd().split('\n').at(-1) ?? '').trimStart().split(/ {4,}/)
  const isContinuation = /^(\w+ )*(\w*quote|for|if|then|while|pipe|cmdand|cmdor|heredoc|subsh)?>$/.test(line)
  const hasTextAfterPrompt = /[$#%>❯›»λ] +\S/.test(line)
  const isQuestion = /(\?.*|\b[yn]\w*\/[yn]\w*)[)\]]$/i.test(line)
  return (
    !isContinuation &&
    !isQuestion &&
    !hasTextAfterPrompt &&
    (new RegExp(`${promptEnd}$`).test(line) || /^➜ +\S+$/.test(line))
  )
}

/** Whether a command has been entered on this screen: a second prompt begins like the first, and a `cd` typed ahead shows before either. */
export function looksUsed(screen: string): boolean {
  const starts = screen
    .trim()
    .split('\n')
    .map((line) => line.trim()[0])
  return starts.indexOf(starts.at(-1)) < starts.length - 1 || /\bcd\b/.test(screen)
}
