// What runs again is only what is proven, in real shells with the hook. The stand-ins' logs say what really ran.
import { rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { blockWrites } from '../support/block-writes.js'
import { createShellScene, hookedShells, needs } from '../support/real-shells.js'
import { searchIn } from '../support/search.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { eventually, until } from '../support/until.js'
import { untilAsleep } from './asleep.js'

serveInProcess(t)

const pane = 'w2:p1'

async function sceneWithDeploy(t, options = {}) {
  const scene = await createShellScene(t, options)
  const { write, read, restore, retrace, inStep, herdr } = scene
  write('bin/deploy', '#!/bin/sh\necho "$*" >>~/deploys\nuntil [ -e ~/finish ]; do sleep 0.2; done\n', 0o755)
  const deploys = () => read('deploys').split('\n').length - 1
  return {
    ...scene,
    deploys,
    async startApproved() {
      await scene.start(pane, 'deploy prod')
      await until(() => deploys() === 1)
      await scene.restart()
      await restore({ run: ['all'], remember: true })
      await until(() => deploys() === 2)
    },
    async rebootUnwatched() {
      await herdr.restart()
      await retrace.serve().then(inStep)
    },
  }
}

for (const shell of hookedShells) {
  t.test(
    `${shell}: with no server, the hook tells a deploy that was cut off from one that finished`,
    { ...needs(shell), ownProcess: shell === 'bash' },
    async (t) => {
      const { startApproved, rebootUnwatched, retrace, restore, deploys, write, prompt } =
        await sceneWithDeploy(t, { shell })
      const endServer = t.options.ownProcess ? retrace.kill : retrace.stop
      await startApproved()
      await endServer()
      await rebootUnwatched()
      t.has(await restore(), { items: [{ action: 'run', approved: true }] })
      await until(() => deploys() === 3)

      await endServer()
      write('finish', '')
      await prompt(pane)
      await rebootUnwatched()
      t.notMatch((await restore()).items.map(({ action }) => action).join(), 'run')
      t.equal(deploys(), 3)
    },
  )
}

t.test(
  'without the hook, an approved deploy that nothing saw end is only offered',
  needs('bash'),
  async (t) => {
    const { startApproved, rebootUnwatched, retrace, restore, deploys } = await sceneWithDeploy(t, {
      hook: false,
    })
    await startApproved()
    await retrace.stop()
    await rebootUnwatched()
    t.match(await restore(), { items: [{ action: 'type', reason: 'it may have finished' }] })
    t.equal(deploys(), 2)
  },
)

t.test(
  "what a restore starts is on disk by the restore's reply",
  { ...needs('bash'), ownProcess: true },
  async (t) => {
    for (const hook of [true, false]) {
      const { start, restart, restore, retrace, herdr, inStep } = await sceneWithDeploy(t, { hook })
      await start(pane, 'deploy prod')
      await restart()
      await restore({ run: ['all'] })
      await retrace.kill()
      await herdr.crash()
      await herdr.start()
      await retrace.serve().then(inStep)
      t.match(await restore(), { items: [{ action: 'type', command: /deploy prod$/ }] })
    }
  },
)

t.test(
  'a line that the server has read and not yet recorded outlasts the death of both it and herdr',
  { ...needs('bash'), ownProcess: true },
  async (t) => {
    const { retrace, herdr, prompt, press, summary, observed, filesWith, inStep, restore, offers } =
      await sceneWithDeploy(t)
    await prompt(pane).then(observed).then(herdr.saved)
    const unblock = await blockWrites(
      join(retrace.locations.partitions, (await summary()).uid, 'records.json'),
    )
    const isNoted = (text) => filesWith(text).some((file) => /shells\/.*\.json$/.test(file))
    await herdr.type(pane, 'PORT=1 deploy aside')
    await until(() => isNoted('"seen"'), 'the server to see the job')
    await press(pane, '\x1a').then(() => prompt(pane))
    await herdr.type(pane, 'PORT=2 deploy prod')
    await until(() => isNoted('"linesStarted":2'), 'the server to read the second line')
    await retrace.kill()
    await herdr.crash()
    unblock()
    await herdr.start()
    await retrace.serve().then(inStep)
    await restore()
    const runnable = (await offers()).filter(({ runnable }) => runnable).map(({ command }) => command)
    t.same(runnable.sort(), ['PORT=1 deploy aside', 'PORT=2 deploy prod'])
  },
)

t.test("a forgotten line that still runs leaves its shell's notes", needs('bash'), async (t) => {
  const { retrace, start, filesWith } = await sceneWithDeploy(t)
  const inShells = () => filesWith('deploy hush').filter((file) => file.includes('shells/')).length
  await start(pane, 'deploy hush')
  const { id } = await searchIn(retrace).found('hush', 'command')
  t.equal(inShells(), 1)
  t.has(await retrace.cli(['forget', id]), { code: 0 })
  t.equal(inShells(), 0)
})

t.test(
  'suspended and background jobs come back as offers, beside what was in the foreground',
  needs('bash'),
  async (t) => {
    const { herdr, logging, start, press, prompt, enter, restart, restore, offers, read, shows, panes } =
      await createShellScene(t)
    for (const name of ['edit', 'serve', 'vim']) logging(name)
    await start(pane, 'edit notes.txt')
    await untilAsleep(herdr, pane)
    await press(pane, '\x1a')
    await prompt(pane)
    await enter(pane, 'PORT=4000 serve >/dev/null &')
    await start(pane, 'vim log')
    await until(async () => (await panes()).some(({ program }) => program?.name === 'vim'))
    await restart()
    const [{ action, command, alsoOffered }] = (await restore()).items
    t.same([action, command, alsoOffered.length], ['run', 'vim log', 2])
    t.match((await offers()).map(({ command }) => command).sort(), [/^PORT=4000 serve/, 'edit notes.txt'])
    await shows(pane, /Not run: edit notes.txt/)
    t.equal(read('edit.log').split('\n').length - 1, 1)
  },
)

t.test(
  'a crash just after an automatic restore leaves one checklist with everything',
  needs('bash'),
  async (t) => {
    const scene = await sceneWithDeploy(t, { names: ['a', 'b', 'c', 'd'], settings: 'auto_restore = true' })
    const { startApproved, start, logging, wipe, restart, restore, losses, herdr, deploys } = scene
    await startApproved()
    for (const name of ['vim', 'serve']) logging(name)
    await Promise.all([start('w3:p1', 'vim log'), start('w4:p1', 'serve')])
    await scene.link()
    await wipe()
    const running = async () => (await scene.panes()).filter(({ program }) => program?.argv)
    await until(async () => deploys() === 3 && (await running()).length === 2)
    await restart(herdr.crash)
    t.equal((await losses()).length, 1)
    const { items } = await restore({ dryRun: true })
    t.same(
      items.map(({ workspaceLabel, action, command }) => [workspaceLabel, action, command]),
      [
        ['a', 'shell', undefined],
        ['b', 'run', 'deploy prod'],
        ['c', 'run', 'vim log'],
        ['d', 'shell', undefined],
      ],
      'every pane is listed, and what was running would run',
      { items },
    )
    t.equal(deploys(), 3, 'nothing has run unasked')
    await restore()
    t.match(
      await scene.offers(),
      [{ command: 'serve' }],
      'the offer that the first restore left is still there',
    )
  },
)

t.test('a line that was typed while no server ran is found with its pane', needs('bash'), async (t) => {
  const scene = await sceneWithDeploy(t)
  const { retrace, enter, rebootUnwatched, observed } = scene
  await enter(pane, 'true').then(observed)
  await retrace.stop()
  for (const line of ['echo zebra outside', 'bash', 'echo zebra inside']) await enter(pane, line)
  await rebootUnwatched()
  const hits = async () => (await retrace.get('/v1/search?q=zebra&kind=command')).items
  await until(async () => (await hits()).length === 2)
  const { id } = await scene.pane(pane)
  t.has(await hits(), [{ paneId: id }, { paneId: id }])
})

t.test('in a reopened pane, a prompt command does not hide how a job ended', needs('bash'), async (t) => {
  const profile = 'PROMPT_COMMAND="history -a; $PROMPT_COMMAND"'
  const { cycle, enter, retrace } = await createShellScene(t, { profile })
  await enter((await cycle()).herdrId, 'test zebra = horse')
  const hit = async () => (await retrace.get('/v1/search?q=zebra&kind=command')).items[0]
  await eventually(t, async () => (await hit())?.exitStatus, 1)
})

t.test('--run all runs only what a restore left and nothing has followed', needs('bash'), async (t) => {
  const scene = await sceneWithDeploy(t, { names: ['a', 'b', 'c'] })
  const { start, enter, restart, restore, retrace, base, deploys, offers, write, read } = scene
  write('bin/wipe', '#!/bin/sh\necho wiped >>~/wipes\n', 0o755)
  await enter('w3:p1', 'wipe all')
  await start(pane, 'deploy prod')
  await until(() => deploys() === 1)
  await restart()
  await restore()
  await scene.shows(pane, /Not run/)
  await enter(pane, 'true')
  const hit = await until(async () =>
    (await retrace.get('/v1/search?q=wipe')).items.find(({ kind }) => kind === 'command'),
  )
  await retrace.post(`${base}/commands/${hit.id}/offer`)
  t.has(await restore({ run: ['all'] }), { outcome: 'nothing' })
  t.same([deploys(), read('wipes'), (await offers()).length], [1, 'wiped\n', 2])
})

t.test('a folder that was entered through a link comes back as it was spelt', needs('bash'), async (t) => {
  const { home, enter, cycle, read, observed } = await createShellScene(t)
  symlinkSync(home.directory('releases/7'), join(home.path, 'current'))
  await enter(pane, 'cd ~/current')
  await observed()
  const { herdrId } = await cycle()
  await enter(herdrId, 'echo $PWD >~/where')
  t.equal(read('where'), `${home.path}/current\n`)
})

t.test(
  'a dry run says beforehand that a program is missing, as the restore then finds',
  needs('bash'),
  async (t) => {
    const { logging, start, restart, restore, home } = await createShellScene(t)
    await start(pane, `${logging('vim')} notes`)
    await restart()
    rmSync(join(home.path, 'bin/vim'))
    const planned = (await restore({ dryRun: true })).items
    t.match(planned, [{ action: 'type', reason: 'cannot find' }])
    t.same((await restore()).items, planned)
  },
)
