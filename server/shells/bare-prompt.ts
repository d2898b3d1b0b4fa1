// herdr cannot say what is in a shell's input line. Without the hook, the screen is the only evidence.
import { reopenMark } from '../../common/output-marks.js'

const promptSign = '[$#%>❯›»λ]'
/** Some prompts end in signs that are common in what is typed too. */
const promptEnd = String.raw`[$#%>❯›»λ→➜✗〉)\]]`
/** As bash, zsh and fish show one at the end of the screen. */
const searches = [
  /(^|\n)\((failed )?(reverse-)?i-search\)`.*$/,
  /\n(failing )?(bck|fwd)-i-search:.*$/,
  /\nsearch:.*(\n(►|\(no matches\)|Items ).*)*$/,
]

/** After output with no line break, fish and zsh print a mark and fill the row, so that the prompt wraps to the next. */
const rowsOf = (screen: string) =>
  screen
    .replace(/(⏎|(?<=\^[CZ])[%#]) {4,}/g, '\n')
    .split('\n')
    .filter((row) => row.trim())

/** Whether the last command was ended by Ctrl+C. A terminal echoes that as `^C`, above a prompt of up to two rows. */
export function endsInInterrupt(screen: string): boolean {
  const rows = rowsOf(screen).slice(-3)
  const [prompt = '', at] = [rows.at(-1)?.trim(), rows.findLastIndex((row) => row.includes('^C'))]
  return at !== -1 && !rows.slice(at + 1, -1).some((row) => row.includes(prompt))
}

/** A right-hand prompt stands apart from the rest. */
const lastLineOf = (screen: string) => (rowsOf(screen).at(-1) ?? '').trim().split(/ {4,}/)[0] ?? ''

export const showsTyping = (screen: string) => new RegExp(`${promptSign} +\\S`).test(lastLineOf(screen))

/** Whether the screen ends in a line that has not been entered. In doubt it does not, as with a prompt of several signs. */
export const endsInTyping = (screen: string) =>
  showsSearch(screen) || (showsTyping(screen) && !new RegExp(`${promptSign}$`).test(lastLineOf(screen)))

/** Whether the screen ends in a prompt with nothing typed after it. In doubt it does not. */
export function endsInBarePrompt(screen: string): boolean {
  const line = lastLineOf(screen)
  const isContinuation = /^(\w+ )*(\w*quote|for|if|then|while|pipe|cmdand|cmdor|heredoc|subsh)?>$/.test(line)
  const isQuestion = /(\?.*|\b[yn]\w*\/[yn]\w*)[)\]]$/i.test(line)
  return (
    !isContinuation &&
    !isQuestion &&
    !showsSearch(screen) &&
    !showsTyping(screen) &&
    (new RegExp(`${promptEnd}$`).test(line) || /^➜ +\S+$/.test(line))
  )
}

/** Without an earlier shell's output. */
export const ownPartOf = (screen: string) => (screen.split(reopenMark).at(-1) ?? '').trim()

/**
 * Whether more commands than `expected` have been entered on this screen. Each prompt begins like the last, and a `cd`
 * that was typed ahead shows before any of them. An earlier shell's output does not count.
 */
export function looksUsed(whole: string, expected = 0): boolean {
  const screen = ownPartOf(whole)
  const starts = screen.split('\n').map((line) => line.trim()[0])
  return starts.filter((start) => start === starts.at(-1)).length > expected + 1 || /\bcd\b/.test(screen)
}

/** Whether the user is searching the shell's history. Any key of ours would end that, and lose what they typed. */
export const showsSearch = (screen: string) => searches.some((search) => search.test(screen.trimEnd()))
