import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { brotliCompressSync, constants, gzipSync } from 'node:zlib'
import { readCopy } from '../server/agents/reading/manifest.js'
import { liveProcesses } from '../test/support/herdr/processes.js'
import { createHome } from '../test/support/home.js'
import { retraceIn } from '../test/support/retrace.js'
import { transcriptOf } from '../test/support/transcripts.js'
import { until } from '../test/support/until.js'
import { accounts, fullBytes, turnWriter, writeCorpus } from './corpus.js'
import { contender } from './key-press.js'
import { keyPressRow, shareTranscripts } from './search-cost.js'
import { delay, ratioRow, withTeardown } from './support.js'

const settings = 'keep_transcripts = "all"\nsearch_transcripts = false'
const measuredTurns = 40
const inKb = (bytes) => `${(bytes / 1000).toFixed(1)} kB`
const sum = (values) => values.reduce((total, each) => total + each, 0)

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())

/** A server that copies everything. Its paces are the tests', which change only how soon it does. */
async function createKeeper(t) {
  const home = createHome({ ...t, options: {} })
  const retrace = retraceIn(home)
  const { copies } = retrace.locations
  retrace.configure(settings)
  const isKept = ({ path }) =>
    readdirSync(copies)
      .filter((name) => !name.endsWith('.new'))
      .map((name) => readCopy(join(copies, name)))
      .some(({ origin, parts }) => origin.path === path && parts[0].size === statSync(path).size)
  return { home, retrace, copies, kept: (talks) => until(() => talks.every(isKept), 'the copies', 600_000) }
}

/** What the worker passes to `write`, which includes its replies to the server. */
const writesPerTurn = (bytes) =>
  withTeardown(async (t) => {
    const { home, retrace, kept } = await createKeeper(t)
    const [talk, nextTurn] = [transcriptOf(home, 'claude'), turnWriter('claude')]
    while (statSync(talk.path).size < bytes) appendFileSync(talk.path, nextTurn(talk))
    await retrace.serve()
    const measured = turnWriter('claude', 5)
    const turn = () => (appendFileSync(talk.path, measured(talk)), kept([talk]))
    await kept([talk])
    await until(async () => !(await retrace.get('/v1/status')).keptTranscripts.isCopying)
    await turn()
    const isKeeper = ({ command }) => command.includes('copy-keeper.js') && command.includes(home.path)
    const { pid } = (await liveProcesses()).find(isKeeper)
    const written = () => Number(/^wchar: (\d+)/m.exec(readFileSync(`/proc/${pid}/io`, 'utf8'))[1])
    const costs = []
    while (costs.length < measuredTurns) {
      const before = written()
      await turn()
      costs.push(written() - before)
    }
    return costs
  })

async function costRows() {
  const [long, short] = [await writesPerTurn(100e6), await writesPerTurn(1e6)]
  const measure = 'Bytes written for one more turn of a 100 MB transcript, against a 1 MB one'
  const mean = (costs) => sum(costs) / costs.length
  return [
    ratioRow(`${measure}: the mean of ${measuredTurns}`, mean(long), mean(short), 2, inKb),
    ratioRow(`${measure}: the first`, long[0], short[0], 2, inKb),
  ]
}

const spaceRows = () =>
  withTeardown(async (t) => {
    const { home, retrace, copies, kept } = await createKeeper(t)
    const talks = [2, 5, 10, 20, 40, 80, 160, 240].map((turns, index) => {
      const agent = ['claude', 'codex', 'claude', 'pi'][index % 4]
      return { ...transcriptOf(home, agent), turns, nextTurn: turnWriter(agent, index + 1) }
    })
    for (let turn = 0; talks.some(({ turns }) => turn < turns); turn++) {
      for (const talk of talks) if (turn < talk.turns) appendFileSync(talk.path, talk.nextTurn(talk))
      if (turn === 0) await retrace.serve()
      await kept(talks)
    }
    await retrace.stop()
    const ours = sum(filesIn(copies).map((path) => statSync(path).size))
    const params = { [constants.BROTLI_PARAM_QUALITY]: 5 }
    const ways = { 'the same Brotli': (whole) => brotliCompressSync(whole, { params }), gzip: gzipSync }
    return Object.entries(ways).map(([way, compress]) => {
      const theirs = sum(talks.map(({ path }) => compress(readFileSync(path)).length))
      return ratioRow(
        `Space for copies made turn by turn, against each file whole in ${way}`,
        ours,
        theirs,
        1.3,
        inKb,
      )
    })
  })

const whileCopying = () =>
  withTeardown(async (t) => {
    const corpusHome = createHome(t)
    writeCorpus(corpusHome, Number(process.env.CORPUS_BYTES ?? fullBytes))
    const pressing = await contender(t, 'BSpace', undefined, settings)
    const { home, retrace } = pressing.scene
    const isCopying = async () => (await retrace.get('/v1/status')).keptTranscripts?.isCopying ?? false
    let changes = 0
    // A change of the settings begins a round at once, and ends the one under way.
    const startOver = () => retrace.configure(`${settings}\ntranscript_megabytes = ${2001 + changes++}`)
    return keyPressRow('A key press while 2 GB is being copied, against a quiet one', pressing, async () => {
      shareTranscripts(corpusHome, home)
      startOver()
      await until(isCopying, 'copying to begin')
      return async () => {
        if (!(await isCopying())) throw new Error('The copying was over too soon.')
        for (const name of accounts) rmSync(join(home.path, name))
        startOver()
        await until(async () => !(await isCopying()), 'copying to end')
        if (existsSync(retrace.locations.copies)) rmSync(retrace.locations.copies, { recursive: true })
        await delay(1500)
      }
    })
  })

export const keeping = async () => [...(await costRows()), ...(await spaceRows())]

export const keepingKeyPress = async () => [await whileCopying()]
