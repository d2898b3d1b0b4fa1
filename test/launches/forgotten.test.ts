// A forgotten command never comes back, whatever its job was doing at the time.
import t from 'tap'
import { createDesk } from '../../trials/agents/desk.js'
import { createShellScene, hookedShells, needs } from '../support/real-shells.js'
import { keysConfig } from '../support/scene.js'
import { searchIn } from '../support/search.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { hides } from '../support/setup.js'
import { eventually, until } from '../support/until.js'

serveInProcess(t)

const pane = 'w2:p1'

async function createScene(t, options = {}) {
  const scene = await createShellScene(t, options)
  const { write, retrace, start, press, prompt, offers } = scene
  write('bin/srv', `#!/bin/sh\necho "$*" >>~/runs\nsh -c 'echo up; exec sleep 1000'\nexit\n`, 0o755)
  const { found, forget, traces } = searchIn(retrace)
  return {
    ...scene,
    traces,
    forgetHit: async (words) => forget('local', (await found(words, 'command')).id),
    offered: async () => (await offers()).map(({ command }) => command),
    async suspend(line) {
      await start(pane, line)
      await until(async () => /up\s*$/.test(await scene.screenOf(pane)), 'the job to be up')
      await press(pane, '\x1a').then(() => prompt(pane))
    },
  }
}

for (const shell of hookedShells) {
  t.test(`${shell}: a running or suspended job is neither kept nor brought back`, needs(shell), async (t) => {
    const scene = await createScene(t, { shell })
    const { write, start, suspend, forgetHit, observed, traces, restart, restore, offered } = scene
    write('a/narwhal.log', '')
    await suspend('srv other')
    await suspend('srv walrus')
    await start('w1:p1', 'tail -f narwhal.log')
    for (const word of ['walrus', 'narwhal']) await forgetHit(word)
    await observed()
    t.same(
      ['walrus', 'narwhal'].flatMap((word) => traces(word)),
      [],
    )
    await restart()
    t.notMatch(JSON.stringify(await restore()), /walrus|narwhal|tail/)
    t.same(await offered(), ['srv other'])
    t.same(
      ['walrus', 'narwhal'].flatMap((word) => traces(word)),
      [],
    )
  })
}

t.test('a job is not offered when its tab is reopened', needs('bash'), async (t) => {
  const { herdr, start, forgetHit, observed, reopen, traces } = await createScene(t)
  await start(pane, 'srv walrus')
  await forgetHit('walrus')
  await herdr.call('workspace.close', { workspace_id: 'w2' })
  await observed()
  t.has((await reopen()).items, [{ action: 'shell' }])
  t.same(traces('walrus'), [])
})

t.test('a job that was cut off is forgotten before herdr is back', needs('bash'), async (t) => {
  const { herdr, retrace, start, observed, forgetHit, inStep, restore, offered, traces } =
    await createScene(t)
  await start(pane, 'srv walrus | cat')
  await start('w1:p1', 'srv other')
  await searchIn(retrace).found('walrus', 'command')
  await observed().then(herdr.saved)
  await retrace.stop()
  await herdr.crash()
  await retrace.serve()
  t.notMatch((await forgetHit('walrus')).keptElsewhere.join(), 'record')
  t.same(traces('walrus'), [])
  await herdr.start().then(inStep)
  await restore()
  t.same(await offered(), ['srv other'])
})

t.test("the keys under a forgotten offer do not run the pane's older one", needs('bash'), async (t) => {
  const scene = await createScene(t, { config: keysConfig })
  const { herdr, retrace, start, suspend, restart, restore, offers, offered, read, link, visit } = scene
  await suspend('srv older')
  await start(pane, 'srv newer')
  await until(() => read('runs').includes('newer'))
  await restart()
  await restore()
  const { id } = (await offers()).find(({ command }) => command === 'srv newer')
  t.has(await retrace.cli(['forget', id]), { code: 0 })
  await link()
  const client = await herdr.attach()
  await visit('w2')
  await client.press('y')
  await eventually(t, () => client.screen(), 'no new offer')
  t.same([read('runs'), await offered()], ['older\nnewer\n', ['srv older']])
})

t.test("the key under a forgotten offer does not resume the pane's agent", needs('bash'), async (t) => {
  const desk = await createDesk(t, 'claude')
  const { herdr, retrace, converse, press, start, enter, restart, restore, offers, link, visit } = desk
  await converse(pane, 'claude')
  await press(pane, '/quit\r').then(() => desk.ended(pane))
  await start(pane, 'sleep 1000')
  await restart()
  await restore()
  await until(async () => /runs it/.test(await desk.screenOf(pane)), 'the offer to show')
  t.has(await retrace.cli(['forget', (await offers())[0].id]), { code: 0 })
  await link()
  const client = await herdr.attach()
  await visit('w2')
  await press(pane, '\r')
  await client.press('d')
  await eventually(t, () => client.screen(), 'That offer is gone')
  t.notOk((await desk.conversationIn(pane)).running)

  await client.send('esc').then(() => hides(client, 'That offer is gone'))
  await enter(pane, 'true')
  await client.press('d')
  await eventually(t, async () => (await desk.conversationIn(pane)).running, true)
})

t.test("the reply says that a running agent's record has its wrapper", needs('bash'), async (t) => {
  const { write, converse, retrace } = await createDesk(t, 'claude')
  write('bin/router', '#!/bin/sh\nexec claude "$@"\n', 0o755)
  await converse('w2:p1', 'router')
  const { found, forget } = searchIn(retrace)
  const { keptElsewhere } = await forget('local', (await found('router', 'command')).id)
  t.match(keptElsewhere, [/^It started the agent in b\b/, /^A conversation of claude starts with it/])
})
