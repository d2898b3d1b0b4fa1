// Splits a typed line into commands and words as bash, zsh and fish do, in one pass, and keeps where each character was.
import { printedBy, type CommandWords } from './commands.js'
import { mask, nextIndex, type SecretSpan } from './spans.js'
import { reference } from './values.js'

export interface MaskableWord {
  /** Without quotes, and with `reference` for whatever the shell expands. */
  text: string
  end: number
  pieces: Piece[]
}

/** A stretch of a word's text that is one stretch of the line. */
interface Piece {
  textStart: number
  start: number
  end: number
  /** Where its quotes open. */
  quoteAt?: number
}

/** The line itself, or a substitution in it. */
interface Level {
  command: CommandWords<MaskableWord>
  word?: MaskableWord
  quoteAt?: number
  redirection?: string
  closer?: string
  openedAt: number
}

const deepest = 16
/** A longer command is given in parts, each with its first words, so that memory stays bounded. */
const [mostWords, repeatedWords] = [1000, 10]

const special = /[\s'"\\;&|<>()`$]/g
const specialInQuotes = { '"': /["\\`$]/g, "'": /['\\]/g }
const variable = /\$(?:\{[^\s{}]*\}|\w+|[@*#?])/y
const redirection = /<<<|<<-?|[<>][>&|]?|&>>?/y

function matchAt(pattern: RegExp, line: string, at: number): string | undefined {
  pattern.lastIndex = at
  return pattern.exec(line)?.[0]
}

/** In fish a backslash also escapes within single quotes. */
export function readCommands(
  line: string,
  isFish: boolean,
  take: (command: CommandWords<MaskableWord>) => void,
): void {
  const outer: Level[] = []
  let level: Level = { command: { words: [], input: [] }, openedAt: 0 }
  let documents: { endMark: string; words: MaskableWord[] }[] = []
  let at = 0

  const add = (text: string, start: number, end: number) => {
    const word = (level.word ??= { text: '', end, pieces: [] })
    if (text) word.pieces.push({ textStart: word.text.length, start, end, quoteAt: level.quoteAt })
    word.text += text
    at = word.end = end
  }
  const endWord = () => {
    const { word, command, redirection } = level
    if (!word) return
    if (redirection === '<<<') command.input.push(word)
    else if (redirection?.startsWith('<<')) documents.push({ endMark: word.text, words: command.words })
    else if (redirection) take({ words: [word], input: [] })
    else command.words.push(word)
    level.word = level.redirection = undefined
    if (command.words.length + command.input.length < mostWords) return
    take(command)
    level.command = { words: [...command.words.slice(0, repeatedWords), word], input: [] }
  }
  const endCommand = (isPiped = false) => {
    endWord()
    const { command } = level
    if (command.words.length + command.input.length === 0) return
    take(command)
    level.command = { words: [], input: isPiped ? printedBy(command) : [] }
  }
  const open = (opener: string, closer: string) => {
    if (outer.length === deepest) return add(opener, at, at + opener.length)
    outer.push(level)
    level = { command: { words: [], input: [] }, closer, openedAt: at }
    at += opener.length
  }
  const close = () => {
    endCommand()
    const { openedAt } = level
    level = outer.pop() ?? level
    add(reference, openedAt, Math.min(at + 1, line.length))
  }
  const readDocuments = () => {
    for (const { endMark, words } of documents) {
      const start = at
      let end = at
      while (at < line.length) {
        const row = line.slice(at, nextIndex(line, /\n/g, at))
        at += row.length + 1
        if (row.trim() === endMark) break
        end = at - 1
      }
      const body = { text: line.slice(start, end), end, pieces: [{ textStart: 0, start, end }] }
      if (end > start) take({ words: words.slice(0, repeatedWords), input: [body] })
    }
    documents = []
  }

  while (at < line.length) {
    const quote = level.quoteAt === undefined ? undefined : (line[level.quoteAt] as '"' | "'")
    const plainEnd = nextIndex(line, quote ? specialInQuotes[quote] : special, at)
    const [character = '', following = ''] = [line[at], line[at + 1]]
    if (plainEnd > at) add(line.slice(at, plainEnd), at, plainEnd)
    else if (character === '\\') {
      const isInSingle = quote === "'"
      const escapes = isInSingle
        ? (isFish || line[(level.quoteAt ?? 0) - 1] === '$') && /['\\]/.test(following)
        : !quote || /["\\`$\n]/.test(following)
      if (!escapes || !following) add(character, at, at + 1)
      else if (following === '\n') at += 2
      else add(following, at, at + 2)
    } else if (character === "'" || character === '"') {
      level.quoteAt = quote ? undefined : at
      add('', at, at + 1)
    } else if (character === level.closer) close()
    else if (character === '`') open('`', '`')
    else if (character === '(' || (following === '(' && '$<>'.includes(character)))
      open(character === '(' ? '(' : `${character}(`, ')')
    else if (character === '$') {
      const name = matchAt(variable, line, at)
      add(name ? reference : !quote && following === "'" ? '' : '$', at, at + (name?.length ?? 1))
    } else if (line.startsWith(mask, at)) add(mask, at, at + mask.length)
    else if (/[^\S\n]/.test(character)) {
      endWord()
      at++
    } else {
      const operator = matchAt(redirection, line, at)
      // A pipe at the end of a row feeds the command in the next.
      const isBeforeCommand = character === '\n' && !level.word && level.command.words.length === 0
      if (operator || isBeforeCommand) endWord()
      else endCommand(character === '|' && following !== '|')
      level.redirection = operator
      at += operator?.length ?? 1
      if (character === '\n') readDocuments()
    }
  }
  while (outer.length > 0) close()
  endCommand()
}

/** Where a stretch of a word's text is in the line. A value that has quotes of its own takes them along. */
export function spanInLine({ text, end, pieces }: MaskableWord, [from, to]: SecretSpan): SecretSpan {
  const pieceAt = (index: number) => {
    let [low, high] = [0, pieces.length - 1]
    while (low < high) {
      const middle = (low + high + 1) >> 1
      if ((pieces[middle]?.textStart ?? 0) <= index) low = middle
      else high = middle - 1
    }
    return { start: 0, end, textStart: 0, ...pieces[low], textEnd: pieces[low + 1]?.textStart ?? text.length }
  }
  const [first, last] = [pieceAt(from), pieceAt(to - 1)]
  const start = first.start + from - first.textStart
  if (to === text.length && (first.quoteAt ?? start - 1) === start - 1) return [first.quoteAt ?? start, end]
  return [start, last.end - (last.textEnd - to)]
}
