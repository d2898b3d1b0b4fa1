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
/** Of each phrase. */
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

/** Where the most phrases stand together, the rarer the better. The rarest must be in sight, also in a narrow row. */
function bestStartIn(text: string, all: PhraseMatch[]): number {
  const counts = new Map<Phrase, number>()
  const tried = all.filter(({ phrase }) => {
    counts.set(phrase, (counts.get(phrase) ?? 0) + 1)
    return phrase.role !== 'small' && (counts.get(phrase) ?? 0) <= mostMatchesTried
  })
  const rarityOf = (phrase: Phrase) => 1 / (counts.get(phrase) ?? 1)
  let best = { weight: 0, together: [] as PhraseMatch[] }
  for (const [index, { start }] of (counts.size > 1 ? tried : tried.slice(0, 1)).entries()) {
    const together = tried
      .slice(index, index + mostMatchesTried)
      .filter((each) => each.start === start || each.end <= start + snippetLength - leadLength)
    const weight = [...new Set(together.map(({ phrase }) => phrase))].reduce(
      (sum, phrase) => sum + 1 + rarityOf(phrase) / counts.size,
      0,
    )
    if (weight > best.weight) best = { weight, together }
  }
  const first = best.together[0]?.start ?? 0
  const rarest = best.together.toSorted((a, b) => rarityOf(b.phrase) - rarityOf(a.phrase))[0]?.start ?? 0
  return rarest - first > leadLength || text.slice(first, rarest).includes('\n') ? rarest : first
}

/** One line of harmless text around the place with the most phrases, and where that is. Nothing if it does not match. */
export function excerptOf(text: string, phrases: Phrase[]): (Excerpt & { offset: number }) | undefined {
  const all = matchesIn(text, phrases)
  if (!all) return undefined
  const offset = bestStartIn(text, all)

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
