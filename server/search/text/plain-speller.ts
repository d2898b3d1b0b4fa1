// A speller for text that has no index, such as the names of places and the output that is kept in memory.
import { mapInSlices } from '../../timing/slices.js'
import { matchesIn } from './excerpt.js'
import { quickCheckFor, type Phrase } from './query.js'
import { editsOf, likelihoodOf, type Speller } from './typos.js'
import { withoutAccents } from './words.js'

/** Lines. `isPlain` promises that their letters are ASCII. */
export interface PlainText {
  text: string
  isPlain?: boolean
}

async function hasPhrase(texts: PlainText[], phrase: Phrase): Promise<boolean> {
  const mayMatch = quickCheckFor([phrase])
  let isFound = false
  function* steps() {
    for (const { text, isPlain } of texts) {
      isFound =
        mayMatch(text, isPlain) &&
        text.split('\n').some((line) => mayMatch(line, isPlain) && matchesIn(line, [phrase]))
      if (isFound) return
      yield
    }
  }
  await mapInSlices(steps(), () => undefined)
  return isFound
}

async function guessesAt(texts: PlainText[], typo: string) {
  const edits = editsOf(typo)
  // One edit leaves the start of a word as it was, or its end.
  const kept = Math.floor((typo.length - 1) / 2)
  const candidates = new RegExp(
    `(?<!\\p{L})(?:${typo.slice(0, kept)}\\p{L}*|\\p{L}{0,${typo.length}}${typo.slice(typo.length - kept)})(?!\\p{L})`,
    'giu',
  )
  const mayHaveOne = new RegExp(`${typo.slice(0, kept)}|${typo.slice(typo.length - kept)}`, 'iu')
  const counts = new Map<string, number>()
  await mapInSlices(texts, ({ text, isPlain }) => {
    const folded = isPlain ? text : withoutAccents(text)
    for (const word of (mayHaveOne.test(folded) && folded.toLowerCase().match(candidates)) || [])
      if (edits.has(word)) counts.set(word, (counts.get(word) ?? 0) + 1)
  })
  return [...counts].map(([word, count]) => ({ word, likelihood: likelihoodOf(edits.get(word) ?? 0, count) }))
}

export const plainSpeller = (textsOf: () => PlainText[] | Promise<PlainText[]>): Speller => ({
  async has(phrases) {
    const texts = await textsOf()
    return Promise.all(phrases.map((phrase) => hasPhrase(texts, phrase)))
  },
  async guesses(words) {
    const texts = await textsOf()
    return Promise.all(words.map((word) => guessesAt(texts, word)))
  },
})
