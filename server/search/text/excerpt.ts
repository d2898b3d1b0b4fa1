import { hasStem } from './english.js'
import { fits, stemsOf, type Phrase } from './query.js'
import { wordsIn, type Word } from './words.js'

export interface Span {
  start: number
  end: number
}

/** The part of a text that a hit shows. */
export interface Excerpt {
  snippet: string
  matches: Span[]
  context?: string[]
  contextIndex?: number
}

const snippetLength = 200
const leadLength = 30
const mostMatchesTried = 50

export interface PhraseMatch extends Span {
  phrase: Phrase
  fit: number
}

/** How well the phrase stands at each place among the words, or 0. */
function fitterOf(phrase: Phrase, words: Word[]): (first: number) => number {
  const last = phrase.words.length - 1
  const standsAt = (first: number) =>
    phrase.words.every((wanted, index) => {
      const word = words[first + index]?.text
      return phrase.isPrefix && index === last ? word?.startsWith(wanted) : word === wanted
    })
  const stems = stemsOf(phrase)
  if (stems.length === 0) return (first) => +standsAt(first)
  return (first) => {
    const word = words[first]?.text ?? ''
    if (word === phrase.words[0]) return fits.same
    if (hasStem(word, stems)) return phrase.corrections ? fits.correction : fits.form
    return standsAt(first) ? fits.longer : 0
  }
}

/** Where each phrase stands, in order. Nothing if the text lacks an exact one, or has only small words. */
export function matchesIn(text: string, phrases: Phrase[]): PhraseMatch[] | undefined {
  const words = wordsIn(text)
  const matches: PhraseMatch[] = []
  for (const phrase of phrases) {
    const fitAt = fitterOf(phrase, words)
    const before = matches.length
    for (let first = 0; first < words.length; first++) {
      const [from, to, fit] = [words[first], words[first + phrase.words.length - 1], fitAt(first)]
      if (from && to && fit)
        matches.push({ start: Math.min(from.start, to.start), end: Math.max(from.end, to.end), phrase, fit })
    }
    if (matches.length === before && phrase.role === 'exact') return undefined
  }
  const isMatch = phrases.length === 0 || matches.some(({ phrase }) => phrase.role !== 'small')
  return isMatch ? matches.sort((a, b) => a.start - b.start) : undefined
}

/** One line of harmless text around the place with the most phrases, and where that is. Nothing if it does not match. */
export function excerptOf(text: string, phrases: Phrase[]): (Excerpt & { offset: number }) | undefined {
  const all = matchesIn(text, phrases)
  if (!all) return undefined
  const tried = all.filter(({ phrase }) => phrase.role !== 'small').slice(0, mostMatchesTried)
  const phrasesFrom = ({ start }: Span) =>
    new Set(
      tried
        .filter((each) => each.start >= start && each.end <= start + snippetLength - leadLength)
        .map(({ phrase }) => phrase),
    ).size
  const counts = phrases.length > 1 ? tried.map(phrasesFrom) : [1]
  const offset = tried[counts.indexOf(Math.max(...counts))]?.start ?? 0

  const lineStart = text.lastIndexOf('\n', offset) + 1
  const isWhole = text.length - lineStart <= snippetLength
  const isCut = !isWhole && offset - lineStart > leadLength
  let from = isCut
    ? offset - leadLength + text.slice(offset - leadLength, offset).indexOf(' ') + 1
    : lineStart
  while (from < offset && /[\s\udc00-\udfff]/.test(text.charAt(from))) from++
  const shown = text
    .slice(from, from + snippetLength)
    .replace(/[\ud800-\udbff]$/, '')
    .trimEnd()
  const to = from + shown.length
  const lead = isCut ? '…' : ''

  const matches: Span[] = []
  for (const match of all.filter(({ start }) => start >= from && start < to)) {
    const [start, end] = [match.start - from + lead.length, Math.min(match.end, to) - from + lead.length]
    const previous = matches.at(-1)
    if (previous && start <= previous.end) previous.end = Math.max(previous.end, end)
    else matches.push({ start, end })
  }
  // One character for one, so that the offsets hold.
  const plain = shown.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' ')
  return { snippet: lead + plain + (to < text.trimEnd().length ? '…' : ''), matches, offset }
}

/** The lines around the one at `index`, if any are wanted. */
export function contextOf(
  lines: string[],
  index: number,
  count: number,
): Pick<Excerpt, 'context' | 'contextIndex'> {
  if (count === 0) return {}
  const from = Math.max(0, index - count)
  return { context: lines.slice(from, index + count + 1), contextIndex: index - from }
}
