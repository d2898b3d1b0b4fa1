import { execFileSync, spawnSync } from 'node:child_process'
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { createHome } from '../test/support/home.js'
import { pathOf } from '../test/support/real-shells.js'
import { retraceIn, run } from '../test/support/retrace.js'
import { progressOf, searchIn, workersIn } from '../test/support/search.js'
import { until } from '../test/support/until.js'
import { accounts, commonQueries, fullBytes, rareWords, writeCorpus } from './corpus.js'
import { delay, inMb, median, ms, ratioRow, timed, withTeardown } from './support.js'

const peers = { fastResume: pathOf('fr'), ripgrep: pathOf('rg') }

const seconds = (value) => `${(value / 1000).toFixed(1)} s`
const lacking = (measure, program) => ({ measure, result: `${program} is not on the PATH`, target: '' })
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

async function queryRows({ home, retrace }) {
  const { search } = searchIn(retrace)
  const peerTime = (program, args) =>
    timed(() => {
      const { stdout } = spawnSync(program, args, {
        env: home.env,
        cwd: home.path,
        encoding: 'utf8',
        maxBuffer: Infinity,
      })
      if (!/[\da-f]{8}-[\da-f]{4}/.test(stdout))
        throw new Error(`${program} ${args.join(' ')} found nothing.`)
    })
  await search('warm')
  const rows = []
  for (const [name, queries] of Object.entries({ rare: rareWords, common: commonQueries })) {
    const [ours, fastResume, ripgrep] = [[], [], []]
    for (const q of queries) {
      // Typing comes in bursts, and the first search after a pause also looks for new transcripts.
      for (let count = 0; count < 5; count++)
        ours.push(
          await timed(
            async () => (await search(q)).length > 0 || Promise.reject(new Error(`No hit for ${q}.`)),
          ),
        )
      if (peers.fastResume)
        fastResume.push(await peerTime(peers.fastResume, ['--json', '--no-refresh', '--limit', '20', q]))
      if (peers.ripgrep)
        ripgrep.push(await peerTime(peers.ripgrep, ['-ilF', q.split(' ').at(-1), ...accounts]))
    }
    const measure = `A query of ${name} words`
    rows.push(
      {
        measure,
        result: `median ${ms(median(ours))}; the slowest ${ms(Math.max(...ours))}`,
        target: 'median 10 ms',
        met: median(ours) <= 10,
      },
      peers.fastResume
        ? ratioRow(`${measure}, against fast-resume`, median(ours), median(fastResume), 1)
        : lacking(measure, 'fr'),
      peers.ripgrep
        ? ratioRow(`${measure}, against ripgrep`, median(ours), median(ripgrep), 0.1)
        : lacking(measure, 'rg'),
    )
  }
  return rows
}

export const search = () =>
  withTeardown(async (t) => {
    const tenth = await withTeardown((t) => firstIndexing(t, fullBytes / 10))
    const full = await firstIndexing(t, fullBytes)
    const { home, retrace, corpus, time, memoryMb } = full
    const peerTime =
      peers.fastResume &&
      (await timed(() => run(peers.fastResume, ['--json', '--limit', '1'], { env: home.env })))
    const indexMb = statSync(join(retrace.locations.search, 'transcripts.db')).size / 1e6
    const measure = 'First indexing, against fast-resume'
    return [
      {
        measure: 'The transcripts',
        result: `${corpus.transcripts} files of ${inMb(corpus.bytes / 1e6)}, ${inMb(corpus.spokenBytes / 1e6)} of it said; an index of ${inMb(indexMb)}`,
        target: '',
      },
      peerTime ? ratioRow(measure, time, peerTime, 1.5, seconds) : lacking(measure, 'fr'),
      ratioRow('First indexing, against a tenth of the files', time, tenth.time, 10, seconds),
      {
        measure: 'Its peak memory, server and workers',
        result: inMb(memoryMb),
        target: 'under 250 MB',
        met: memoryMb < 250,
      },
      ...(await queryRows(full)),
    ]
  })
