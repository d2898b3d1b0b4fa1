// What search costs the rest of retrace.
import { execFileSync } from 'node:child_process'
import { rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { createAgentScene } from '../test/server/features/conversations/scene.js'
import { createHome } from '../test/support/home.js'
import { exchange } from '../test/support/retrace.js'
import { progressOf, searchIn, workersIn } from '../test/support/search.js'
import { until } from '../test/support/until.js'
import { residentMb } from '../trials/usage.js'
import { startBareFastify } from './bare-fastify.js'
import { accounts, fullBytes, writeCorpus } from './corpus.js'
import { contender } from './key-press.js'
import { createWithPlainCalls, largeSession } from './large-session.js'
import { delay, inMb, median, ratioRow, withTeardown } from './support.js'

const presses = 40

export const shareTranscripts = (from, to) =>
  accounts.forEach((name) => symlinkSync(join(from.path, name), join(to.path, name)))

/** Quiet presses take turns with those during `disturb`, which returns what ends it. */
export async function keyPressRow(measure, { times, press }, disturb) {
  const [quiet, busy] = [[], []]
  const pressFive = async (into) => {
    for (let count = 0; count < 5; count++) into.push(await press().then(() => times.at(-1)))
  }
  while (busy.length < presses) {
    await pressFive(quiet)
    const end = await disturb()
    await pressFive(busy).finally(end)
  }
  return ratioRow(measure, median(busy), median(quiet), 1.1)
}

const whileIndexing = (corpusHome) =>
  withTeardown(async (t) => {
    const pressing = await contender(t, 'BSpace')
    const { home, retrace } = pressing.scene
    const progressAfterSearch = () =>
      searchIn(retrace)
        .search('the', { kind: 'conversation' })
        .then(() => progressOf(retrace))
    return keyPressRow('A key press during indexing, against a quiet one', pressing, async () => {
      shareTranscripts(corpusHome, home)
      await until(async () => (await progressAfterSearch()).waitingTranscripts > 0, 'indexing to begin')
      return async () => {
        if (!(await progressOf(retrace)).waitingTranscripts)
          throw new Error('The indexing was over too soon.')
        for (const name of accounts) rmSync(join(home.path, name))
        await until(async () => (await progressAfterSearch()).transcripts === 0)
        await delay(1000)
      }
    })
  })

const printer = `while [ -e ~/printing ]; do seq -f 'request %g took 12 ms: GET /api/users 200' 50; sleep 0.1; done`

/** The same panes also print under a retrace that keeps no output, which shows what herdr and the printing cost. */
const besidePrinting = (mode) =>
  withTeardown(async (t) => {
    const pressing = await contender(t, 'BSpace', undefined, `keep_last_lines = "${mode}"`)
    const { home, herdr, open, inStep } = pressing.scene
    const panes = []
    while (panes.length < 20) panes.push(`${await open(`printing${panes.length}`)}:p1`)
    await inStep()
    return keyPressRow(
      `A key press beside 20 printing panes, output in "${mode}", against a quiet one`,
      pressing,
      async () => {
        const flag = home.directory('printing')
        for (const pane of panes) await herdr.type(pane, printer)
        await delay(1500)
        return async () => {
          rmSync(flag, { recursive: true })
          await delay(4000)
        }
      },
    )
  })

const idleMemory = (corpusHome) =>
  withTeardown(async (t) => {
    const { home, retrace, herdr, link, inStep } = await createAgentScene(t, [])
    await retrace.stop()
    await createWithPlainCalls(herdr, largeSession(home))
    shareTranscripts(corpusHome, home)
    await link()
    await retrace.cli(['endpoint'])
    await inStep()
    await until(
      async () => (await progressOf(retrace))?.waitingTranscripts === 0 || delay(1000),
      'the index',
      600_000,
    )
    await searchIn(retrace).search('the')
    const bare = await startBareFastify(home)
    await exchange({ socketPath: bare.socketPath }, 'GET', '/')
    await delay(80_000)
    const ours = [await retrace.pid(), ...(await workersIn(home))]
      .map(residentMb)
      .reduce((sum, each) => sum + each)
    return ratioRow(
      'Idle memory with the index built and 100 shells, against bare Fastify',
      ours,
      residentMb(bare.pid),
      1.5,
      inMb,
    )
  })

export const indexCost = () =>
  withTeardown(async (t) => {
    const home = createHome(t)
    writeCorpus(home, fullBytes)
    execFileSync('sync')
    return [await whileIndexing(home), await idleMemory(home)]
  })

export async function printingPanes() {
  return [await besidePrinting('memory'), await besidePrinting('disk'), await besidePrinting('never')]
}
