import { piecesOf, type ShownHit } from '../../common/picker/hits.js'

/** In a query of more words than this, the short ones are the glue of a sentence. */
const mostShortWords = 3

/** The words to mark in a text: as they were typed, and in the forms that the hit has. */
export function matchedWords(query: string, hit?: ShownHit): string[] {
  const typed = (query.match(/"[^"]+"|[^\s"]+/g) ?? []).map((term) => term.replaceAll('"', ''))
  const found = hit ? piecesOf(hit.snippet, hit.matches).filter((_, index) => index % 2 === 1) : []
  const all = [...typed, ...found]
  const long = all.filter(({ length }) => length > 3)
  return typed.length > mostShortWords && long.length > 0 ? long : all
}

/** Matches any of the words, the longest first, in any case. */
export function patternOf(words: string[]): RegExp {
  const escaped = words
    .filter((word) => word.trim())
    .sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
  return new RegExp(escaped.join('|') || '(?!)', 'giu')
}
