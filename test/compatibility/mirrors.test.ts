// This version and retrace 0.3.0, on either side of a real SSH link.
import { join } from 'node:path'
import t from 'tap'
import { packageRoot } from '../../common/release.js'
import { filesHolding } from '../../trials/usage.js'
import { startHerdr } from '../support/herdr/index.js'
import { createHome } from '../support/home.js'
import { retraceIn } from '../support/retrace.js'
import { viewOf } from '../support/scene.js'
import { createMachine, withoutSshd } from '../support/ssh.js'
import { eventually, until } from '../support/until.js'
import { buildRelease } from './earlier-build.js'

const release = buildRelease(createHome(t).directory('0.3.0'))
const mirror = '/v1/partitions/ssh:devbox'

/** A machine with a herdr, on which `run` puts another version of retrace in place of the one that is serving. */
async function machineWith(t, root) {
  const home = createHome(t)
  const machine = createMachine(t, { home, isInstalled: false })
  const herdr = await startHerdr(home, { simulated: true, version: '0.8.2' })
  const run = async (root) => {
    machine.program(
      join(home.path, '.local/bin/retrace'),
      `exec '${process.execPath}' '${root}/dist/retrace.js'`,
    )
    // A command has the old server make way. After a plain stop, the other host's link could start one first.
    const { code, stderr } = await Object.assign(machine.retrace, retraceIn(home, { root })).cli(['endpoint'])
    if (code !== 0) throw new Error(stderr)
  }
  await run(root)
  return { ...machine, ...viewOf(home, herdr, machine.retrace), machine, herdr, run }
}

/** A laptop that mirrors a devbox, both of 0.3.0, where a workspace has closed on a program with a secret that it missed. */
async function linked(t) {
  const [laptop, devbox] = await Promise.all([machineWith(t, release), machineWith(t, release)])
  for (const name of ['open', 'closed']) await devbox.open(name, { focus: true }).then(devbox.inStep)
  await devbox.herdr.type('w2:p1', 'serve PASS=hunter2')
  await until(async () => (await devbox.pane('w2:p1')).program)
  await devbox.herdr.call('workspace.close', { workspace_id: 'w2' }).then(devbox.inStep)
  await laptop.knows(devbox.machine, 'devbox')
  t.has(await laptop.retrace.send('PUT', '/v1/hosts/devbox'), { body: { status: 'live' } })
  const closed = async () => (await laptop.retrace.get(`${mirror}/closed`)).items.map(({ label }) => label)
  return { laptop, devbox, closed }
}

const hostOf = async ({ retrace }) => JSON.stringify(await retrace.get('/v1/hosts'))

for (const [first, advice] of [
  ['laptop', /Its retrace, 0.3.0, is older than this one.*Upgrade retrace there/],
  ['devbox', /this retrace reads up to 2. Upgrade retrace/],
])
  t.test(
    `with the ${first} upgraded first, the mirror waits for the other`,
    { skip: withoutSshd },
    async (t) => {
      const { closed, ...machines } = await linked(t)
      const { laptop, devbox } = machines
      await machines[first].run(packageRoot)
      await devbox.open('later').then(devbox.inStep)
      await laptop.retrace.send('PUT', '/v1/hosts/devbox')
      await eventually(t, () => hostOf(laptop), advice)
      t.same(await closed(), ['closed'], 'the copy stays')

      await (first === 'laptop' ? devbox : laptop).run(packageRoot)
      await laptop.retrace.send('PUT', '/v1/hosts/devbox')
      await laptop.sees('ssh:devbox', 'live')
      t.has((await laptop.retrace.get(`${mirror}/workspaces`)).items, [{ label: 'open' }, { label: 'later' }])
      t.same(await closed(), ['closed'])
      t.notMatch(JSON.stringify(await laptop.retrace.get('/v1/partitions')), 'retired')
      t.same(filesHolding(laptop.retrace.locations.home, 'hunter2'), [])
    },
  )
