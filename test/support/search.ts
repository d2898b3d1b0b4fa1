import { phrasesIn } from '../../server/search/text/query.js'
import { filesHolding } from '../../trials/usage.js'
import { liveProcesses } from './herdr/processes.js'
import { until } from './until.js'

/** What a source of hits is asked, for this text. */
export const queryOf = (text, more = {}) => ({
  phrases: phrasesIn(text),
  sort: 'newest',
  since: 0,
  until: 4e12,
  limit: 50,
  context: 0,
  ...more,
})

/** The parts of a hit's snippet that it says have matched. */
export const matched = ({ snippet, matches }) => matches.map(({ start, end }) => snippet.slice(start, end))

export const progressOf = async (retrace) => (await retrace.get('/v1/status')).indexing

/** The pids of the search workers in a home, or of those with this job. */
export const workersIn = async ({ path }, job = '') =>
  (await liveProcesses()).flatMap(({ pid, command }) =>
    command.includes(`search-worker.js ${job}`) && command.includes(path) ? pid : [],
  )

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
