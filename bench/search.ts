import { execFileSync, spawnSync } from 'node:child_process'
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { createHome } from '../test/support/home.js'
import { pathOf } from '../test/support/real-shells.js'
import { retraceIn } from '../test/support/retrace.js'
import { progressOf, searchIn, workersIn } from '../test/support/search.js'
import { until } from '../test/support/until.js'
import { accounts, commonQueries, fullBytes, hardQueries, rareWords, writeCorpus } from './corpus.js'
import { peersIn } from './search-peers.js'
import { delay, inMb, median, ms, ratioRow, timed, withTeardown } from './support.js'

const ripgrep = pathOf('rg')
const rounds = 5
const limitMs = 10

const seconds = (value) => `${(value / 1000).toFixed(1)} s`
const peakMb = (pid) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024

async function firstIndexing(t, bytes) {
  const home = createHome(t)
  const corpus = writeCorpus(home, bytes)
  execFileSync('sync')
  const retrace = retraceIn(home)
  let [indexer, indexerMb] = [undefined, 0]
  const isIndexed = async () => {
    if ((await progressOf(retrace))?.waitingTranscripts === 0) return true
    // The indexer ends with its job, so its peak is read as it works.
    indexer ??= (await workersIn(home, 'indexer'))[0]
    if (indexer) indexerMb = peakMb(indexer)
    return delay(100)
  }
  const time = await timed(() => retrace.serve().then(() => until(isIndexed, 'the index', 600_000)))
  return { home, retrace, corpus, time, memoryMb: peakMb(await retrace.pid()) + indexerMb }
}

async function queryRows({ home, retrace }, peers) {
  const { search } = searchIn(retrace)
  const finding = (q, find) =>
    timed(async () => (await find(q)).length > 0 || Promise.reject(new Error(`No hit for ${q}.`)))
  const grep = (q) =>
    spawnSync(ripgrep, ['-ilF', q.split(' ').at(-1), ...accounts], { cwd: home.path }).stdout
  const timesOf = async (queries, find, rounds = 1) => {
    const times = []
    for (let round = 0; round < rounds; round++) for (const q of queries) times.push(await finding(q, find))
    return times
  }
  const limitRow = (measure, times, limit) => ({
    measure,
    result: `median ${ms(median(times))}; the slowest ${ms(Math.max(...times))}`,
    target: `median ${limit} ms`,
    met: median(times) <= limit,
  })
  await search('warm')
  const rows = []
  for (const [name, queries] of Object.entries({ rare: rareWords, common: commonQueries })) {
    const measure = `A query of ${name} words`
    const ours = await timesOf(queries, search, rounds)
    rows.push(limitRow(measure, ours, limitMs))
    for (const peer of peers)
      rows.push(
        ratioRow(
          `${measure}, against ${peer.name}`,
          median(ours),
          median(await timesOf(queries, peer.search)),
          0.5,
        ),
      )
    if (ripgrep)
      rows.push(
        ratioRow(`${measure}, against ripgrep`, median(ours), median(await timesOf(queries, grep)), 0.1),
      )
  }
  const answer = (q) => search(q).then(() => [q])
  for (const [name, q] of Object.entries(hardQueries))
    rows.push(limitRow(`A query of ${name}`, await timesOf([q], answer, rounds), 10 * limitMs))
  return rows
}

export const search = () =>
  withTeardown(async (t) => {
    const tenth = await withTeardown((t) => firstIndexing(t, fullBytes / 10))
    const full = await firstIndexing(t, fullBytes)
    const { home, retrace, corpus, time, memoryMb } = full
    const peers = peersIn(home)
    const peerRows = []
    for (const { name, index } of peers)
      peerRows.push(ratioRow(`First indexing, against ${name}`, time, await timed(index), 1.5, seconds))
    const indexMb = statSync(join(retrace.locations.search, 'transcripts.db')).size / 1e6
    return [
      {
        measure: 'The transcripts',
        result: `${corpus.transcripts} files of ${inMb(corpus.bytes / 1e6)}, ${inMb(corpus.spokenBytes / 1e6)} of it said; an index of ${inMb(indexMb)}`,
        target: '',
      },
      ...peerRows,
      ratioRow('First indexing, against a tenth of the files', time, tenth.time, 10, seconds),
      {
        measure: 'Its peak memory, server and workers',
        result: inMb(memoryMb),
        target: 'under 250 MB',
        met: memoryMb < 250,
      },
      ...(await queryRows(full, peers)),
    ]
  })
