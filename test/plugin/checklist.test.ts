import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { createRecoveryScene } from '../support/recovery.js'
import { keysConfig } from '../support/scene.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { hides, shows } from '../support/setup.js'
import { eventually, until } from '../support/until.js'

serveInProcess(t)

const config = `${keysConfig}\n[ui.toast]\ndelivery = "herdr"`
const keysHelp = 'Enter restores'

const isOnTrial = ({ retrace }) =>
  readdirSync(retrace.locations.home, { recursive: true })
    .filter((name) => name.endsWith('records.json'))
    .some((name) => readFileSync(join(retrace.locations.home, name), 'utf8').includes('isAutoRestoreOnTrial'))

/** An editor in `a`, a server in `b` and a deploy in `c`, and a fourth workspace. */
async function workingScene(t, settings = '') {
  const scene = await createRecoveryScene(t, ['a', 'b', 'c', 'd'], { config, settings })
  const { herdr, standIn, launch, link, runs, shape } = scene
  await Promise.all(
    ['vim', 'server', 'deploy'].map((name, index) => launch(`w${index + 1}:p1`, standIn(name))),
  )
  await until(() => runs().length === 3)
  await link()
  return {
    ...scene,
    newRuns: () =>
      runs()
        .slice(3)
        .map(({ argv }) => argv[0].split('/').at(-1))
        .sort(),
    hasAll: () =>
      until(async () => (await shape()).filter(({ label }) => label !== '~').length === 4, 'all four'),
    async checklist() {
      const client = await herdr.attach()
      await shows(client, keysHelp)
      return client
    },
  }
}

t.test("at herdr's start the checklist says what will happen, and Enter takes it as it stands", async (t) => {
  const { home, wipe, checklist, newRuns, retrace, base } = await workingScene(t)
  rmSync(home.directory('d'), { recursive: true })
  await wipe()
  const client = await checklist()
  const rows = [
    /4 workspaces lost/,
    /\[x\] run +a .*vim/,
    /\[ \] offer +b .*server +server needs your approval/,
    /! +stays +d .*is missing/,
  ]
  for (const row of rows) t.match(await client.screen(), row)
  await client.send('enter')
  await shows(client, 'Restored 3 panes, 1 skipped')
  t.same(await until(() => newRuns().length > 0 && newRuns()), ['vim'])
  t.equal((await retrace.get(`${base}/offers`)).items.length, 2)
})

t.test(
  'Space runs, approves or holds back a row, and an approved row needs only Enter the next time',
  async (t) => {
    const { restart, checklist, newRuns, retrace, pane } = await workingScene(t)
    await restart()
    const client = await checklist()
    for (const key of ['space', 'space', 'down', 'space', 'up', 'up', 'space']) await client.send(key)
    await until(async () => /\[ \] offer +a[^]*\[x\] always +b[^]*\[x\] run +c/.test(await client.screen()))
    await client.send('enter')
    t.same(await until(() => newRuns().length === 2 && newRuns()), ['deploy', 'server'])
    t.match((await retrace.get('/v1/approvals')).items, { length: 1, 0: { command: /server$/ } })

    await until(async () => (await pane('w2:p1')).program && (await pane('w3:p1')).program)
    await hides(client, 'Restoring')
    await restart()
    const next = await checklist()
    t.match(await next.screen(), /\[x\] always +b[^]*\[ \] offer +c/)
    await next.send('enter')
    t.same(await until(() => newRuns().length === 3 && newRuns()), ['deploy', 'server', 'server'])
  },
)

t.test('an unanswered checklist returns at the next start, and Esc leaves it to the keys', async (t) => {
  const { wipe, restart, checklist, retrace, hasAll, shape } = await workingScene(t)
  await wipe()
  await checklist()
  await restart()
  const client = await checklist()
  await client.send('esc')
  await hides(client, keysHelp)
  t.match((await retrace.cli(['status'])).stdout, /4 workspaces lost \d+s ago: retrace restore --loss loss_/)

  await client.press('shift+u')
  await shows(client, 'Esc cancels')
  await client.send('esc')
  await hides(client, 'Esc cancels')
  t.equal((await shape()).length, 1)
  await client.press('t')
  t.ok(await hasAll())
})

t.test('a dismissed loss leaves status, and Enter in the review still restores it', async (t) => {
  const { wipe, checklist, retrace, hasAll } = await workingScene(t)
  await wipe()
  const client = await checklist()
  await client.send('d')
  await hides(client, keysHelp)
  t.notMatch((await retrace.cli(['status'])).stdout, 'lost')
  await client.press('shift+u')
  await shows(client, keysHelp)
  await client.send('enter')
  t.ok(await hasAll())
})

t.test('a user who has begun to work gets a toast, and no popup', async (t) => {
  const { herdr, retrace, standIn, screenOf, nudgesDone, inStep } = await workingScene(t)
  await herdr.call('plugin.disable', { plugin_id: 'retrace' }).then(nudgesDone)
  await retrace.stop()
  await herdr.restart()
  await until(async () => (await screenOf('w1:p1')).trim())
  await herdr.type('w1:p1', standIn('make'))
  const client = await herdr.attach()
  await retrace.serve().then(inStep)
  await herdr.call('plugin.enable', { plugin_id: 'retrace' })
  await herdr.call('plugin.action.invoke', { plugin_id: 'retrace', action_id: 'last-pane' })
  await shows(client, '3 panes can be restored with prefix+shift+u: a, b, c')
  t.notMatch(await client.screen(), keysHelp)
})

t.test('auto_restore brings everything back with no key, the focus too, and says so', async (t) => {
  const { herdr, wipe, split, visit, observed, focused, newRuns, home } = await workingScene(
    t,
    'auto_restore = true',
  )
  await visit(await split('w4:p1', 'right', 0.5, 'deep'))
  await observed()
  await wipe()
  const client = await herdr.attach()
  await until(async () => (await focused()).cwd === home.directory('deep'), 'the focus to return')
  t.same(await until(() => newRuns().length > 0 && newRuns()), ['vim'])
  t.notMatch(await client.screen(), keysHelp)
})

t.test('after auto_restore the key lists what is still offered, and two keys approve one', async (t) => {
  const { herdr, restart, newRuns, retrace, base, visit, pane } = await workingScene(t, 'auto_restore = true')
  await visit('w4')
  await restart()
  const client = await herdr.attach()
  await until(
    async () => (await retrace.get(`${base}/offers`)).items.length === 2 && (await pane('w1:p1')).program,
  )
  await client.press('shift+u')
  await shows(client, 'Enter runs')
  t.match(
    await client.screen(),
    /2 commands not run[^]*> \[ \] offer +b › 1 +~\/bin\/server[^]*offer +c › 1 +~\/bin\/deploy/,
  )
  t.notMatch(await client.screen(), /offer_|pane_|safe_programs/)
  for (const key of ['x', 'enter']) await client.send(key)
  t.same(await until(() => newRuns().length === 2 && newRuns()), ['server', 'vim'])
  t.match((await retrace.get('/v1/approvals')).items, { length: 1, 0: { command: /server$/ } })
})

t.test('the offers are run without a loss that was dismissed before them', async (t) => {
  const { wipe, restore, checklist, newRuns, shape } = await workingScene(t)
  await wipe()
  const client = await checklist()
  await client.send('d')
  await hides(client, keysHelp)
  await restore({ only: ['b'] })
  await client.press('shift+u')
  await shows(client, 'Enter runs')
  for (const key of ['space', 'enter']) await client.send(key)
  t.same(await until(() => newRuns().length > 0 && newRuns()), ['server'])
  t.same(
    (await shape()).map(({ label }) => label).filter((label) => label !== '~'),
    ['b'],
  )
})

t.test('auto_restore puts the focus back in a herdr that had no workspace and no client', async (t) => {
  for (const folder of ['b', 'c', 'd']) {
    const scene = await createRecoveryScene(t, [...'abcd'], { config, settings: 'auto_restore = true' })
    const { home, link, visit, observed, wipe, focused } = scene
    await link()
    await visit(`w${'abcd'.indexOf(folder) + 1}`).then(observed)
    await wipe()
    await eventually(t, async () => (await focused()).cwd, home.directory(folder))
  }
})

t.test('after auto_restore `last` goes where it went before, not to where herdr started', async (t) => {
  const scene = await createRecoveryScene(t, [...'abcd'], { config, settings: 'auto_restore = true' })
  const { herdr, retrace, home, link, visit, observed, open, focused } = scene
  await visit('w2', 'w4').then(observed)
  await retrace.stop()
  await herdr.stop().then(herdr.forgetSession)
  await herdr.start()
  await open('start', { focus: true })
  await retrace.serve()
  await link()
  const client = await herdr.attach()
  await until(async () => (await focused()).cwd === home.directory('d'), 'the focus to return')
  await client.press('a')
  await eventually(t, async () => (await focused()).cwd, home.directory('b'))
})

t.test('shutdowns that end the shells first cost no focus or history, and add no workspaces', async (t) => {
  const scene = await createRecoveryScene(t, [...'abcd'], { config, settings: 'auto_restore = true' })
  const { herdr, home, link, visit, observed, restart, focused, paneIds, seen, shape, losses } = scene
  await link()
  let client = await herdr.attach()
  await visit('w2', 'w3').then(observed)
  for (const reboot of ['first', 'second']) {
    await herdr.hangUp(await paneIds())
    await until(async () => (await focused()).cwd === home.path, "herdr's own workspace").then(seen)
    await restart()
    client = await herdr.attach()
    await eventually(t, async () => (await focused()).cwd, home.directory('c'), `the ${reboot} time`)
    await until(() => !isOnTrial(scene), 'the restore to be trusted')
    t.same([(await shape()).map(({ label }) => label).sort(), await losses()], [[...'abcd~'], []])
  }
  await client.press('a')
  await eventually(t, async () => (await focused()).cwd, home.directory('b'))
})

t.test('auto_restore leaves the focus with a user whose move has sent no event yet', async (t) => {
  const options = { config, settings: 'auto_restore = true', version: '0.9.5', simulated: true }
  const scene = await createRecoveryScene(t, [...'abcd'], options)
  const { herdr, home, link, visit, observed, wipe, open, focused } = scene
  await link()
  await visit('w2').then(observed)
  herdr.intercept('workspace.create', async ({ cwd }, proceed) => {
    const created = await proceed()
    if (cwd === home.directory('d')) {
      herdr.holdEvents()
      await open('second', { focus: true })
    }
    return created
  })
  const attached = wipe().then(() => herdr.attach())
  // The toast is sent once, and is lost if no client is there yet.
  herdr.intercept('notification.show', (_params, proceed) => attached.then(() => proceed()))
  await shows(await attached, 'Restored 4 panes: a, b, c, d')
  t.equal((await focused()).cwd, home.directory('second'))
})

t.test('if herdr dies just after an automatic restore, the next start shows the checklist', async (t) => {
  const { herdr, restart, checklist, newRuns, pane, visit } = await workingScene(t, 'auto_restore = true')
  await visit('w4')
  await restart()
  await until(async () => newRuns().length === 1 && (await pane('w1:p1')).program)
  await restart(herdr.crash)
  t.match(await (await checklist()).screen(), /\[x\] run +a/)
  t.same(newRuns(), ['vim'])
})

t.test('a start that has lost nothing ends the suspicion of the last automatic restore', async (t) => {
  const scene = await createRecoveryScene(t, ['a', 'b'], { config, settings: 'auto_restore = true' })
  const { link, wipe, restart, paneIds, losses } = scene
  await link()
  await wipe()
  await until(async () => (await paneIds()).length === 2 && (await losses()).length === 0)
  await restart()
  await until(() => !isOnTrial(scene))
  await wipe()
  await eventually(t, async () => (await paneIds()).length, 2)
})
