// A search that is typed in a pane is a command too, and must not find itself.
import type { Query } from './text/query.js'

export const isSearchLine = (line: string) => /^\S*\bretrace +search\b[^;&\n]*$/.test(line)

export const namesRetrace = ({ phrases }: Query) => phrases.some(({ words }) => words.includes('retrace'))
