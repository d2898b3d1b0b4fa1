import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import t from 'tap'
import { observedPanes } from '../../../server/model/observation.js'
import { usesProc } from '../../../server/platform/proc.js'
import { Foregrounds } from '../../../server/sessions/recording/foregrounds.js'
import { Sweeper } from '../../../server/sessions/recording/sweeper.js'
import { until } from '../../support/until.js'
import { World } from '../reconcile/world.js'

const skip = !(usesProc && existsSync(`/proc/self/task/${process.pid}/children`)) && 'it reads /proc'

/** A process that leads its session, as a pane's first one does, and has echoed a line. */
async function startEcho(t, program, ...args) {
  const child = spawn(program, args, { detached: true })
  t.teardown(() => child.kill())
  const stir = () => Promise.all([once(child.stdout, 'data'), child.stdin.write('\n')])
  await stir()
  return { pid: child.pid, stir }
}

/** A workspace of one pane for each pid. `round` sweeps them once, and says which workspaces herdr had to list. */
function sweeping(pids) {
  const world = new World()
  for (const pid of pids) world.add({ pid })
  world.look()
  const panes = () => observedPanes(world.observation().workspaces)
  const seen = { lists: [], snapshots: 0 }
  const herdr = {
    foreground: async ({ herdrId }) => panes().find((pane) => pane.herdrId === herdrId).foreground,
    async panesOf(id) {
      seen.lists.push(id ?? 'all')
      return panes().filter(({ herdrWorkspaceId }) => herdrWorkspaceId === (id ?? herdrWorkspaceId))
    },
  }
  const recorder = {
    foregrounds: new Foregrounds(herdr),
    snapshotAt: Infinity,
    refreshSoon: () => seen.snapshots++,
  }
  const sweeper = new Sweeper(herdr, { records: { data: world.records } }, recorder, () => {})
  async function round() {
    Object.assign(seen, { lists: [], snapshots: 0 })
    for (let step = 0; step < Math.max(3, pids.length / 10); step++) await sweeper.step()
    return seen
  }
  return { world, round }
}

t.test('a small session is listed in one call', async (t) => {
  const { round } = sweeping([5_000_001, 5_000_002, 5_000_003])
  t.strictSame(await round(), { lists: ['all'], snapshots: 0 })
})

t.test('in a large session herdr is asked only where something may have run', { skip }, async (t) => {
  const [still, stirring] = [await startEcho(t, 'cat'), await startEcho(t, 'cat')]
  const threaded = await startEcho(t, process.execPath, '-e', 'process.stdin.pipe(process.stdout)')
  const { world, round } = sweeping([threaded.pid, stirring.pid, ...Array(58).fill(still.pid)])
  await until(async () => (await round()).lists.length <= 1, 'the panes to rest')
  for (let count = 0; count < 3; count++) await round()
  t.strictSame(await round(), { lists: ['w1'], snapshots: 0 }, 'a thread may print unseen')

  world.panes[1].cwd = '/elsewhere'
  await stirring.stir()
  const { lists, snapshots } = await round()
  t.strictSame([lists.toSorted(), snapshots], [['w1', 'w2'], 1], 'a cd is noticed in one round')
})
