import { singleQuoted } from '../../common/text.js'

type Quote = (text: string) => string | undefined

const control = /(\p{Cc})/u
const bytesOf = (character: string, spell: (byte: number) => string) =>
  [...Buffer.from(character)].map(spell).join('')
const hex = (character: string) => bytesOf(character, (byte) => `\\x${byte.toString(16).padStart(2, '0')}`)
const octal = (character: string) => bytesOf(character, (byte) => `\\${byte.toString(8).padStart(3, '0')}`)

/** A control character typed at a prompt is a key press, so it must be spelt out in the shell's own way. */
function quoting(plain: (text: string) => string, spell: (character: string) => string): Quote {
  return (text) =>
    text
      .split(control)
      .map((part, index) => (index % 2 === 1 ? spell(part) : part && plain(part)))
      .join('') || "''"
}

const withDollarQuotes = quoting(singleQuoted, (character) => `$'${hex(character)}'`)
// A substitution would drop a newline, and inside quotes one enters nothing.
const withPrintf = quoting(singleQuoted, (character) =>
  character === '\n' ? "'\n'" : `"$(printf '${octal(character)}')"`,
)
const forFish = quoting((text) => `'${text.replace(/[\\']/g, '\\$&')}'`, hex)

const quoteFor = new Map<string, Quote>([
  ...['bash', 'zsh', 'ksh', 'mksh', 'osh'].map((shell) => [shell, withDollarQuotes] as const),
  ...['sh', 'dash', 'ash', 'oksh'].map((shell) => [shell, withPrintf] as const),
  ['fish', forFish],
])

/**
 * The line that makes `shell` run these commands, each only if the one before succeeded, with exactly
 * these arguments. Nothing if that would need quoting or chaining in a shell whose rules we do not know.
 */
export function shellLine(shell: string, commands: string[][]): string | undefined {
  const quote = quoteFor.get(shell)
  if (!quote && commands.length > 1) return undefined
  // In a command's first word, "=" would make an assignment.
  const isPlain = (word: string, index: number) =>
    (index === 0 ? /^[\w./][\w+./-]*$/ : /^[\w+./-][\w@+=:,./-]*$/).test(word)
  const lines = commands.map((argv) =>
    argv.map((word, index) => (isPlain(word, index) ? word : quote?.(word))),
  )
  return lines.flat().includes(undefined) ? undefined : lines.map((words) => words.join(' ')).join(' && ')
}
