// A search that is typed in a pane is a command too, and must not find itself.
import type { Query } from './text/query.js'

export const isSearchLine = (line: string) => /^(clear *(;|&&) *)?\S*\bretrace +search\b[^;&\n]*$/.test(line)

/** For the names of a pane, which has its command among them. */
export const namesSearch = (text: string) => /\bretrace(\.js)? +search\b/.test(text)

export const namesRetrace = ({ phrases }: Query) => phrases.some(({ words }) => words.includes('retrace'))
