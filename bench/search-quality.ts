// How often the conversation that a query means comes first, and among the first five.
import { delimiter } from 'node:path'
import { createHome } from '../test/support/home.js'
import { retraceIn } from '../test/support/retrace.js'
import { progressOf, searchIn } from '../test/support/search.js'
import { transcriptOf } from '../test/support/transcripts.js'
import { until } from '../test/support/until.js'
import { peersIn } from './search-peers.js'
import { proseFrom } from './search-prose.js'
import { withTeardown } from './support.js'

const { PROSE_REPOSITORIES, PROSE_SEED = '1', PROSE_QUERIES = '200' } = process.env
const hourMs = 3_600_000
const plainKind = 'words of three messages'
const mostLostToTypo = 5

const shown = ([first, five]) => `${first.toFixed(0)}%, ${five.toFixed(0)}%`

function write(home, conversations) {
  return conversations.map((messages, index) => {
    const talk = transcriptOf(home, 'claude', { cwd: home.directory(`project${index % 7}`) })
    const start = Date.now() - (index + 1) * 6 * hourMs
    for (const [turn, text] of messages.entries())
      talk.say(text, { role: turn % 2 ? 'assistant' : 'user', at: start + turn * 5000 })
    return talk.id
  })
}

async function percentages(search, queries, sessions) {
  const ranks = []
  for (const { text, meant } of queries) ranks.push((await search(text)).indexOf(sessions[meant]))
  return [1, 5].map(
    (among) => (100 * ranks.filter((rank) => rank >= 0 && rank < among).length) / ranks.length,
  )
}

export const searchQuality = () =>
  withTeardown(async (t) => {
    if (!PROSE_REPOSITORIES)
      return [{ measure: 'Finding', result: 'PROSE_REPOSITORIES is not set', target: '' }]
    const home = createHome(t)
    const { conversations, queries } = proseFrom(
      PROSE_REPOSITORIES.split(delimiter),
      +PROSE_SEED,
      +PROSE_QUERIES,
    )
    const sessions = write(home, conversations)
    const [retrace, peers] = [retraceIn(home), peersIn(home)]
    await retrace.serve()
    await until(async () => (await progressOf(retrace))?.waitingTranscripts === 0, 'the index', 600_000)
    for (const peer of peers) peer.index()
    const search = async (q) =>
      (await searchIn(retrace).search(q, { kind: 'conversation' })).map(({ sessionId }) => sessionId)

    const result = `${conversations.length}, with ${conversations.flat().length} messages`
    const rows: object[] = [{ measure: 'Conversations', result, target: '' }]
    let plain
    for (const kind of new Set(queries.map(({ kind }) => kind))) {
      const asked = queries.filter((query) => query.kind === kind)
      const ours = await percentages(search, asked, sessions)
      const theirs = []
      for (const peer of peers) theirs.push(await percentages(peer.search, asked, sessions))
      if (kind === plainKind) plain = ours
      const hasTypo = /swapped|slip/.test(kind)
      const floors = [...theirs, ...(hasTypo ? [plain.map((value) => value - mostLostToTypo)] : [])]
      rows.push({
        measure: `First, and among five: ${kind}`,
        result: [shown(ours), ...peers.map(({ name }, index) => `${name} ${shown(theirs[index])}`)].join(
          '; ',
        ),
        target: `no worse than a peer${hasTypo ? `, and within ${mostLostToTypo} points of no typo` : ''}`,
        met:
          floors.length > 0
            ? floors.every((floor) => floor.every((value, at) => ours[at] >= value))
            : undefined,
      })
    }
    return rows
  })
