// This version and retrace 0.2.0, each as the other's home, over real SSH.
import { join } from 'node:path'
import t from 'tap'
import { packageRoot } from '../../common/release.js'
import { filesHolding } from '../../trials/usage.js'
import { editorOn } from '../support/editor.js'
import { startHerdr } from '../support/herdr/index.js'
import { createHome } from '../support/home.js'
import { retraceIn } from '../support/retrace.js'
import { viewOf } from '../support/scene.js'
import { createMachine, withoutSshd } from '../support/ssh.js'
import { until } from '../support/until.js'
import { buildCommit } from './earlier-build.js'

const roots = {
  'this version': packageRoot,
  '0.2.0': buildCommit('204cc01', createHome(t).directory('0.2.0')),
}

/** A machine with a herdr, on which `run` puts another version of retrace in place of the one that is serving. */
async function machineWith(t, version) {
  const home = createHome(t)
  const machine = createMachine(t, { home, isInstalled: false })
  const herdr = await startHerdr(home, { simulated: true, version: '0.8.2' })
  const run = async (root) => {
    if (!machine.retrace.isStopped()) await machine.retrace.stop()
    machine.program(
      join(home.path, '.local/bin/retrace'),
      `exec '${process.execPath}' '${root}/dist/retrace.js'`,
    )
    await Object.assign(machine.retrace, retraceIn(home, { root })).serve()
  }
  await run(roots[version])
  return { ...machine, ...viewOf(home, herdr, machine.retrace), machine, herdr, run }
}

/** Leaves something of every kind: open, closed, lost, saved, keyed, forgotten, and an editor's. */
async function live({ herdr, retrace, base, open, inStep, restart, visit, summary, panes }) {
  await open('lost', { focus: true }).then(inStep)
  await restart(() => herdr.stop().then(herdr.forgetSession))
  for (const name of ['api', 'web', 'closed']) await open(name, { focus: true })
  await inStep()
  await retrace.post(`${base}/tabs/review/open`, { herdrWorkspaceId: 'w2' })
  await inStep()
  await retrace.post(`${base}/conversations`, {
    paneId: (await panes())[0].id,
    agent: 'codex',
    sessionId: 'chat',
  })
  await visit('w2', 'w1')
  await retrace.send('PUT', `${base}/saves/evening`)
  await herdr.call('workspace.close', { workspace_id: 'w3' })
  await until(async () => (await summary()).closed.workspaces === 1)

  const editor = await editorOn(retrace)
  const closed = Array.from({ length: 70 }, (_, index) => ({ key: `closed ${index}`, state: 'closed' }))
  await editor.save({
    tabs: [
      { key: 'open' },
      { key: 'removed' },
      ...closed,
      { key: 'secret', label: 'hush-hush', state: 'closed' },
    ],
    panes: [{ key: 'p', parentKey: 'open', cwd: '/src' }],
    documents: [{ key: 'd', draft: 'unsaved' }],
  })
  await editor.save({ remove: [{ kind: 'tab', key: 'removed' }] })
}

/** All that can be read of a partition, by route. */
async function repliesOf({ retrace }, partition) {
  const replies = {}
  const note = async (path) => (replies[path] = await retrace.get(`/v1/partitions/${partition}/${path}`))
  for (const list of ['closed', 'losses', 'saves', 'tabs', 'conversations', 'history']) await note(list)
  for (const state of ['open', 'closed', 'lost', 'forgotten'])
    for (const { id } of (await note(`workspaces?state=${state}`)).items)
      await note(`workspaces/${id}?include=closed`)
  // Only a conversation's home knows whether it can be resumed.
  replies.conversations = replies.conversations.items.map(({ id, sessionId }) => ({ id, sessionId }))
  return replies
}

const mirrorNames = { local: 'ssh:devbox', 'app:nvim': 'ssh:devbox~app:nvim' }

for (const [here, there] of [
  ['this version', '0.2.0'],
  ['0.2.0', 'this version'],
]) {
  t.test(`${here} mirrors a host that runs ${there}`, { skip: withoutSshd }, async (t) => {
    const [laptop, devbox] = await Promise.all([machineWith(t, here), machineWith(t, there)])
    await Promise.all([live(devbox), laptop.knows(devbox.machine, 'devbox')])
    t.has(await laptop.retrace.send('PUT', '/v1/hosts/devbox'), { body: { status: 'live' } })
    const succeeds = async (...args) =>
      t.has(await laptop.retrace.cli(args), { code: 0, stderr: '' }, args.join(' '))

    const assertMirrored = async (when) => {
      for (const [name, mirror] of Object.entries(mirrorNames)) {
        await laptop.sees(mirror, 'live')
        await until(
          async () =>
            (await laptop.retrace.get(`/v1/partitions/${mirror}`)).revision ===
            (await devbox.retrace.get(`/v1/partitions/${name}`)).revision,
        )
        const [copy, original] = [await repliesOf(laptop, mirror), await repliesOf(devbox, name)]
        // The newer version may reply with more fields.
        t.has(...(here === '0.2.0' ? [original, copy] : [copy, original]), `${name} ${when}`)
        t.same(
          ...[copy, original].map(({ closed, losses, saves }) =>
            [closed, losses, saves].map(({ items }) => items.length),
          ),
        )
      }
    }
    await assertMirrored('at first')
    t.has(await laptop.retrace.get('/v1/partitions/ssh:devbox'), { closed: { panes: 1 }, lost: { panes: 1 } })

    const editor = await editorOn(laptop.retrace, mirrorNames['app:nvim'])
    await editor.save({
      tabs: [{ key: 'closed 30', state: 'open' }],
      documents: [{ key: 'd', draft: 'edited' }],
    })
    const secret = (await editor.peek('?include=closed')).tabs.find(({ key }) => key === 'secret')
    await succeeds('forget', secret.id, '--partition', mirrorNames['app:nvim'])
    const newer = here === '0.2.0' ? devbox : laptop
    t.same(
      filesHolding(newer.retrace.locations.partitions, 'hush-hush'),
      [],
      'this version erases what is forgotten',
    )
    if (there === '0.2.0') {
      const [loss] = (await laptop.retrace.get('/v1/partitions/ssh:devbox/losses')).items
      const refusal = await laptop.retrace.cli(['forget', loss.id, '--partition', 'ssh:devbox'])
      t.match(refusal, { code: 1, stderr: 'Upgrade retrace there' })
    }
    await succeeds('reopen', '--partition', 'ssh:devbox')
    await succeeds('restore', '--partition', 'ssh:devbox')

    await laptop.open('brought', { focus: true }).then(laptop.inStep)
    await succeeds('restore', '--partition', 'ssh:devbox', '--from-partition', 'local')
    t.same((await devbox.workspaces()).map(({ label }) => label).sort(), [
      'api',
      'brought',
      'closed',
      'lost',
      'web',
    ])
    await (
      await editorOn(laptop.retrace, 'app:nvim', 'brought')
    ).save({ tabs: [{ key: 't' }], documents: [{ key: 'd', draft: 'carried' }] })
    await succeeds('restore', '--partition', mirrorNames['app:nvim'], '--from-partition', 'app:nvim')
    t.same(await (await editorOn(devbox.retrace, 'app:nvim', 'brought')).drafts(), { d: 'carried' })
    await assertMirrored('after writes')

    const older = here === '0.2.0' ? laptop : devbox
    const before = await repliesOf(older, older === laptop ? mirrorNames['app:nvim'] : 'app:nvim')
    await devbox.machine.wire.cut()
    await older.run(packageRoot)
    t.has(
      await repliesOf(older, older === laptop ? mirrorNames['app:nvim'] : 'app:nvim'),
      before,
      'its store opens whole',
    )
    devbox.machine.wire.mend()
    await laptop.retrace.send('PUT', '/v1/hosts/devbox')
    await assertMirrored('after the upgrade')
    t.notMatch(JSON.stringify(await laptop.retrace.get('/v1/partitions')), 'retired', 'the mirrors carry on')
  })
}
