import { beginningsOf, isSmallWord, stemOf } from './english.js'
import { wholeWordsIn, withoutAccents } from './words.js'

/** Words that must follow each other. Most phrases are one word. */
export interface Phrase {
  words: string[]
  /** The last of them may go on. */
  isPrefix: boolean
  /** As an answer names it. */
  typed: string
  /**
   * - `exact`: it is in the same line or message as all the others.
   * - `quoted`: every hit has it somewhere.
   * - `telling`: a hit without it is partial.
   * - `small`: it only adds to the score.
   */
  role: 'exact' | 'quoted' | 'telling' | 'small'
  /** It is taken for a typo of these words, the likeliest first. */
  corrections?: string[]
}

/** What one source of hits is asked for. Times are in milliseconds, and both are included. */
export interface Query {
  /** With none, whatever passes the filters is a hit, the newest first. */
  phrases: Phrase[]
  /** Some of a sentence's words are only the asker's, so having them all does not put a hit first. */
  isSentence?: boolean
  sort: 'best' | 'newest'
  since: number
  until: number
  limit: number
  /** How many lines each hit brings along from before it, and from after it. */
  context: number
  /** Keeps what happened in these folders, or below them. */
  folders?: string[]
  /** The checkouts of the caller's repository. What happened there ranks a little higher. */
  nearby?: string[]
  /** Keeps what edited or mentions a file, by its path below any of the roots. With no roots, by the end of its path. */
  file?: { path: string; roots: string[] }
  /** Keeps the conversations of these agents, and those with these ids. */
  agents?: string[]
  conversationIds?: string[]
  /** Keeps the commands and the output of these panes. */
  panes?: { uid: string; paneId: string }[]
  /** Keeps the commands that have failed. */
  isFailed?: boolean
}

/** How well a word of a text stands for the one that was asked. */
export const fits = { same: 1, form: 0.9, correction: 0.8, longer: 0.5 }

const shortestSentence = 4
/** So many words are a sentence in any language. */
const longestList = 6

/** Quotes make a phrase, and so does punctuation, as in `src/app.ts`. Nothing else has a meaning. */
export function phrasesIn(text: string): Phrase[] {
  const terms = [...text.replace(/[“”„]/g, '"').matchAll(/"[^"]*("?)|[^\s"]+/g)]
    .map(([typed, closingQuote]) => ({ typed, words: wordsOf(typed), closingQuote }))
    .filter(({ words }) => words.length > 0)
  return terms.map(({ typed, words, closingQuote }, index) => ({
    words,
    isPrefix: index === terms.length - 1 && !closingQuote,
    typed,
    role: 'exact',
  }))
}

const wordsOf = (text: string) => wholeWordsIn(text).map((word) => word.text)

function loosened(phrase: Phrase): Phrase {
  if (phrase.typed.startsWith('"')) return { ...phrase, role: 'quoted' }
  const typed = phrase.typed.replace(/(?<=\p{L})['’]s\b/u, '').replace(/[,;:.?!]+$/, '')
  const words = wordsOf(typed)
  const isEnded = typed !== phrase.typed || !/[\p{L}\p{N}\p{M}]$/u.test(typed)
  return {
    words,
    isPrefix: phrase.isPrefix && !isEnded,
    typed,
    // Capitals make a name of a small word, as in `IT` and `WHERE`.
    role: words.every(isSmallWord) && !/^[A-Z]{2,}$/.test(typed) ? 'small' : 'telling',
  }
}

/** What a text asks for. */
export function soughtIn(text: string, isExact = false): Pick<Query, 'phrases' | 'isSentence'> {
  if (isExact) return { phrases: phrasesIn(text) }
  const all = phrasesIn(text).map(loosened)
  const telling = all.filter(({ role }) => role !== 'small')
  const isSentence =
    all.length > longestList || (all.length >= shortestSentence && telling.length < all.length)
  const kept: Phrase[] =
    telling.length === 0 ? all.map((phrase) => ({ ...phrase, role: 'telling' })) : isSentence ? telling : all
  const keyOf = (phrase: Phrase) => stemsOf(phrase)[0] ?? `"${phrase.words.join(' ')}`
  return { phrases: [...new Map(kept.map((phrase) => [keyOf(phrase), phrase])).values()], isSentence }
}

/** A word with one of these stems stands for the phrase too. Only a single word of letters has any. */
export function stemsOf({ words: [word = '', another], role, corrections }: Phrase): string[] {
  const hasForms = role === 'telling' && !another && /^\p{L}{2,}$/u.test(word)
  return hasForms ? (corrections ?? [word]).map(stemOf) : []
}

/** For FTS5. A word holds no quote, so the user's text cannot become syntax. */
export function matchExpression(phrases: Pick<Phrase, 'words' | 'isPrefix'>[]): string {
  return phrases.map(({ words, isPrefix }) => `"${words.join(' ')}"${isPrefix ? '*' : ''}`).join(' AND ')
}

/** A test that every text which matches passes, and that most others fail quickly. `isPlain` promises that its letters are ASCII. */
export function quickCheckFor(phrases: Phrase[]) {
  // A word has only letters and digits, so it is its own pattern.
  const patternsOf = (phrase: Phrase) =>
    stemsOf(phrase).length > 0
      ? [[...phrase.words, ...(phrase.corrections ?? phrase.words).flatMap(beginningsOf)].join('|')]
      : phrase.words
  const checks = phrases
    .filter(({ role }) => role !== 'small')
    .map((phrase) => patternsOf(phrase).map((pattern) => new RegExp(pattern, 'i')))
  const quantifier = phrases[0]?.role === 'exact' ? 'every' : 'some'
  return (text: string, isPlain = false) => {
    const folded = isPlain ? text : withoutAccents(text)
    return checks[quantifier]((patterns) => patterns.every((pattern) => pattern.test(folded)))
  }
}
