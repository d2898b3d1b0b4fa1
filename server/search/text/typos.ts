// A word that no index has is taken for a slip of the finger.
import { isSmallWord, stemOf } from './english.js'
import { stemsOf, type Phrase } from './query.js'

/** A word that a typo may stand for. */
export interface Guess {
  word: string
  likelihood: number
}

/** The words of one source of hits. */
export interface Speller {
  /** For each phrase, whether the source has it in any form. */
  has(phrases: Phrase[]): boolean[] | Promise<boolean[]>
  /** For each word, the source's words that are one edit away. */
  guesses(words: string[]): Guess[][] | Promise<Guess[][]>
}

/** A query with more unknown words than this is about something else. */
const mostTypos = 6
const mostCorrections = 3
/** A guess is kept if it is at least this likely, against the best. */
const closeShare = 0.4
/** A longer word is encoded data. */
export const longestWord = 40

/** There is one way to swap, drop or double a letter, but many to hit a wrong one, so each of those is less likely. */
export const chances = { swapped: 1, dropped: 0.5, doubled: 0.5, wrong: 0.05 }

/** The words that one edit makes of this one, each with the chance of that slip. */
export function editsOf(word: string): Map<string, number> {
  const edits = new Map<string, number>()
  const add = (edit: string, chance: number) => edits.set(edit, Math.max(chance, edits.get(edit) ?? 0))
  const letters = new Set('abcdefghijklmnopqrstuvwxyz' + word)
  for (let at = 0; at <= word.length; at++) {
    const [before, letter, after] = [word.slice(0, at), word.charAt(at), word.slice(at + 1)]
    add(before + after.charAt(0) + letter + after.slice(1), chances.swapped)
    // Nearly any three letters are one such edit from a word.
    if (word.length <= 3) continue
    add(before + after, before.endsWith(letter) ? chances.doubled : chances.wrong)
    for (const other of letters) {
      add(before + other + letter + after, chances.dropped)
      add(before + other + after, chances.wrong)
    }
  }
  edits.delete(word)
  return edits
}

/** Frequent words are likelier, but people search for the rarer ones. */
export const likelihoodOf = (chance: number, count: number) => chance * Math.log2(1 + count)

function likeliest(guesses: Guess[]): string[] {
  const sorted = guesses.toSorted((a, b) => b.likelihood - a.likelihood)
  const close = sorted.filter(({ likelihood }) => likelihood >= closeShare * (sorted[0]?.likelihood ?? 0))
  return close
    .map(({ word }) => word)
    .filter((word, index, words) => words.findIndex((each) => stemOf(each) === stemOf(word)) === index)
    .slice(0, mostCorrections)
}

/** Gives `corrections` to the words that none of the spellers has. */
export async function corrected(phrases: Phrase[], spellers: Speller[]): Promise<Phrase[]> {
  const wordOf = ({ words }: Phrase) => words.join()
  const words = phrases.filter((phrase) => stemsOf(phrase).length > 0 && wordOf(phrase).length <= longestWord)
  if (words.length === 0) return phrases
  const known = await Promise.all(spellers.map(async (speller) => speller.has(words)))
  const typos = words.filter(
    (phrase, index) => !known.some((has) => has[index]) && !isSmallWord(wordOf(phrase)),
  )
  if (typos.length === 0 || typos.length > mostTypos) return phrases
  const guesses = await Promise.all(spellers.map(async (speller) => speller.guesses(typos.map(wordOf))))
  return phrases.map((phrase) => {
    const corrections = likeliest(guesses.flatMap((each) => each[typos.indexOf(phrase)] ?? []))
    return corrections.length > 0 ? { ...phrase, isPrefix: false, corrections } : phrase
  })
}

/** What an answer says was corrected. */
export const correctionsIn = (phrases: Phrase[]) =>
  phrases.flatMap(({ typed, corrections = [] }) => corrections.map((word) => ({ from: typed, to: word })))
