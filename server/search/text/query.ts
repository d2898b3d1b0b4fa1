import { wholeWordsIn, withoutAccents } from './words.js'

/** Words that must follow each other. */
export interface Phrase {
  words: string[]
  /** The last of them may go on. */
  isPrefix: boolean
}

/** What one source of hits is asked for. Times are in milliseconds, and both are included. */
export interface Query {
  phrases: Phrase[]
  since: number
  until: number
  limit: number
  /** How many lines each hit brings along from before it, and from after it. */
  context: number
}

/** Quotes make a phrase, and so does punctuation, as in `src/app.ts`. Nothing else has a meaning. */
export function phrasesIn(text: string): Phrase[] {
  const terms = [...text.replace(/[“”„]/g, '"').matchAll(/"[^"]*("?)|[^\s"]+/g)]
    .map(([term, closingQuote]) => ({ words: wholeWordsIn(term).map((word) => word.text), closingQuote }))
    .filter(({ words }) => words.length > 0)
  return terms.map(({ words, closingQuote }, index) => ({
    words,
    isPrefix: index === terms.length - 1 && !closingQuote,
  }))
}

/** For FTS5. A word holds no quote, so the user's text cannot become syntax. */
export function matchExpression(phrases: Phrase[]): string {
  return phrases.map(({ words, isPrefix }) => `"${words.join(' ')}"${isPrefix ? '*' : ''}`).join(' AND ')
}

/** A test that every text with these phrases passes, and that most others fail quickly. `isPlain` promises that its letters are ASCII. */
export function quickCheckFor(phrases: Phrase[]) {
  // A word has only letters and digits, so it is its own pattern.
  const patterns = phrases.flatMap(({ words }) => words).map((word) => new RegExp(word, 'i'))
  return (text: string, isPlain = false) => {
    const folded = isPlain ? text : withoutAccents(text)
    return patterns.every((pattern) => pattern.test(folded))
  }
}
