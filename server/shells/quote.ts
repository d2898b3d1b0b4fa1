import { singleQuoted } from '../../common/text.js'

/** `sh` is for scripts. The other two are shown to people too, so they spell control characters out. */
export type Syntax = 'sh' | 'bash' | 'fish'

const hex = (character: string) => Buffer.from(character).toString('hex').replace(/../g, '\\x$&')

const spelling = (plain: (text: string) => string, spell: (character: string) => string) => (text: string) =>
  text
    .split(/(\p{Cc})/u)
    .map((part, index) => (index % 2 === 1 ? spell(part) : part && plain(part)))
    .join('') || "''"

export const quoteIn: Record<Syntax, (text: string) => string> = {
  sh: singleQuoted,
  bash: spelling(singleQuoted, (character) => `$'${hex(character)}'`),
  fish: spelling((text) => `'${text.replace(/[\\']/g, '\\$&')}'`, hex),
}

/** The line that runs a program with exactly these arguments. */
export function shellLine(syntax: Syntax, argv: string[]): string {
  // In a command's first word, "=" would make an assignment.
  const isPlain = (word: string, index: number) =>
    (index === 0 ? /^[\w./][\w+./-]*$/ : /^[\w+./-][\w@+=:,./-]*$/).test(word)
  return argv.map((word, index) => (isPlain(word, index) ? word : quoteIn[syntax](word))).join(' ')
}

/** Whether the shell can read one of a launch's scripts itself. */
export const readsScripts = (shell: string) => /^(sh|ash|dash|bash|zsh|ksh|mksh|oksh|osh|fish)$/.test(shell)
