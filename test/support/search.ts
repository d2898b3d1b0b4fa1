import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { phrasesIn } from '../../server/search/text/query.js'
import { until } from './until.js'

/** What a source of hits is asked, for this text. */
export const queryOf = (text, more = {}) => ({
  phrases: phrasesIn(text),
  since: 0,
  until: 4e12,
  limit: 50,
  context: 0,
  ...more,
})

/** The parts of a hit's snippet that it says have matched. */
export const matched = ({ snippet, matches }) => matches.map(({ start, end }) => snippet.slice(start, end))

/** The files below a folder that hold this text, in any case. */
export const filesHolding = (folder, text) =>
  readdirSync(folder, { recursive: true }).filter((name) => {
    const file = join(folder, name)
    return (
      statSync(file, { throwIfNoEntry: false })?.isFile() &&
      readFileSync(file, 'latin1').toLowerCase().includes(text.toLowerCase())
    )
  })

/** Search, as a client of this retrace has it. */
export function searchIn(retrace) {
  const ask = (q, more = {}) => retrace.get(`/v1/search?${new URLSearchParams({ q, ...more })}`)
  const search = async (q, more?) => (await ask(q, more)).items
  return {
    ask,
    search,
    /** Waits for a hit of this kind. */
    found: (q, kind, more = {}) =>
      until(async () => (await search(q, { kind, ...more }))[0], `a hit for ${q}`),
    gone: (q, kind) => until(async () => (await search(q, { kind })).length === 0, `no hit for ${q}`),
    async forget(partition, ...ids) {
      const { revision } = await retrace.get(`/v1/partitions/${partition}`)
      return retrace.post(`/v1/partitions/${partition}/forget`, { ids, baseRevision: revision })
    },
    traces: (text) => filesHolding(retrace.locations.home, text),
  }
}
