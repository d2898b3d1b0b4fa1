import t from 'tap'
import { echoesOf, echoOf, withoutEchoes, withoutEchoesOf } from '../../../../server/search/text/echo.js'
import { createShellScene, needs } from '../../../support/real-shells.js'
import { searchIn } from '../../../support/search.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

async function createScene(t, options) {
  const scene = await createShellScene(t, options)
  scene.write('bin/tunnel', '#!/bin/sh\necho up\nsleep 1000\n', 0o755)
  const search = searchIn(scene.retrace)
  const preview = async (herdrId) =>
    JSON.stringify(await scene.retrace.get(`${scene.base}/records/${(await scene.pane(herdrId)).id}/preview`))
  return {
    ...scene,
    ...search,
    preview,
    forgetHit: async (words) => search.forget('local', (await search.found(words, 'command')).id),
  }
}

t.test(
  'an echo ends its line or stands before a right prompt, and a short one only in its own pane',
  async (t) => {
    const commands = [
      { line: 'ls', paneIds: ['own'] },
      { line: 'for host in alpha beta\ndone', paneIds: [] },
    ]
    const lines = [
      '$ ls',
      '❯ ls   12:01',
      'tools',
      'ls: no such file',
      '$ for host in alpha beta',
      'it is done',
      'to list them, run ls',
      'ls',
    ]
    const erasedIn = (paneId) => withoutEchoes(lines, echoesOf(commands, paneId))
    t.same(erasedIn('own'), ['$ …', '❯ …   12:01', 'tools', 'ls: no such file', '$ …', ...lines.slice(5)])
    t.same(erasedIn('other'), lines.with(4, '$ …'))
  },
)

t.test("an echo goes from each shell's notices of its job", async (t) => {
  const notices = [
    '[1]+  Terminated              srv x',
    '[1]+  Running                 srv x &',
    '[1]+ srv x &',
    '[1]+  Stopped                 srv x  (wd: ~/a)',
    'Killed                     srv x',
    'zsh: suspended  srv x',
    '[1]  + continued  srv x',
    "^Zfish: Job 1, 'srv x' has stopped",
    "fish: Job 1, 'srv x &' terminated by signal SIGTERM (Polite quit request)",
    'Send job 1 (srv x) to foreground',
    "Send job 1 'srv x' to background",
  ]
  for (const line of ['srv x', 'srv x &']) {
    const echoes = echoesOf([{ line, paneIds: ['own'] }], 'own')
    t.notMatch(withoutEchoes([...notices, '$ up', 'srv x'], echoes).join(), 'srv', line)
  }
  t.same(withoutEchoes(['$ fg %1', 'srv', 'srv'], [echoOf('srv')]), ['$ fg %1', '…', 'srv'])
})

t.test('an echo goes wherever a shell has wrapped it', async (t) => {
  const line = 'deploy --to narwhal.example now'
  const kept = []
  for (let width = 3; width < line.length + 2; width++) {
    const rows = `$ ${line}`.match(new RegExp(`.{1,${width}}`, 'g')).map((row) => row.trimEnd())
    kept.push(withoutEchoes(['before', ...rows, 'after'], [echoOf(line)]).join('|'))
  }
  t.same(
    kept.filter((text) => !/^before\|\$ …(\|…?)+\|after$/.test(text)),
    [],
  )
})

t.test('an echo goes from every row that bash has joined into one line', async (t) => {
  const erased = (line, rows) => withoutEchoes(rows, echoesOf([{ line, paneIds: ['own'] }], 'own'))
  t.same(erased('./up a --to b', ['me@x:~$ ./up a \\', '> --to b', 'ok']), ['me@x:~$ ./…', '> …', 'ok'])
  t.same(erased('up | wc', ['❯ up |', '∙ # count', '∙ wc', '❯']), ['❯ …', '∙ …', '∙ …', '❯'])
  t.same(erased('{ up a; }', ['$ {', '> up a', '> }']), ['$ {', '> …', '> }'])
  t.same(erased('up a b', ['$ up a \\', 'more: b']), ['$ …', 'more: …'])
  t.same(erased('up a b', ['$ up a \\', '(more) b']), ['$ …', '(more) …'])
  t.same(erased('if up; then a | b; fi', ['$ if up', 'then a | b', 'fi', 'ok']), ['$ …', '…', '…', 'ok'])
  const others = ['$ ls', 'up', 'wc', '$ ls -a']
  t.same([erased('ls ..', others), erased('up | wc', others)], [others, others])
})

t.test(
  'a line of several rows goes also as the one row that it was stored as, and only whole elsewhere',
  async (t) => {
    const erased = (line, rows, pane) => withoutEchoesOf(rows, [{ line, paneIds: ['own'] }], pane)
    t.same(erased('mysql a \\\n -p<secret> b', ['% mysql a -p<secret> b', '…'], 'own'), ['% …', '…'])
    t.same(erased('mysql a \\\n -p<secret> \\\n b', ['% mysql a -p<secret> b', '…'], 'own'), ['% …', '…'])
    t.same(erased('b', ['% mysql a -p<secret> b'], 'own'), ['% mysql a -p<secret> b'])
    const loop = (word) => ['$ for each in 1 2; do', `>   deploy ${word}`, '> done']
    const line = 'for each in 1 2; do\n  deploy narwhal\ndone'
    t.same(erased(line, loop('walrus'), 'other'), loop('walrus'))
    t.same(erased(line, loop('narwhal'), 'other'), ['$ …', '>   …', '> done'])
  },
)

for (const shelf of ['memory', 'disk']) {
  t.test(`a command typed over several rows leaves the output in ${shelf}`, needs('bash'), async (t) => {
    const scene = await createScene(t, { settings: `keep_last_lines = "${shelf}"` })
    const { retrace, press, prompt, enter, found, traces, preview } = scene
    const typed = {
      narwhal: 'true one \\\r  narwhal >/dev/null\r',
      walrus: 'true two |\rtrue walrus\r',
      beluga: 'for each in 1; do\r  true beluga\rdone\r',
    }
    for (const [word, keys] of Object.entries(typed)) {
      await prompt('w1:p1').then(() => press('w1:p1', keys))
      await found(word, 'command')
    }
    await enter('w1:p1', 'echo after')
    await found('after', 'output')
    t.match(await preview('w1:p1'), /> +narwhal.*> true walrus.*> +true beluga/)
    for (const word of Object.keys(typed)) await scene.forgetHit(word)
    await retrace.stop()
    await retrace.serve().then(scene.inStep)
    await enter('w1:p1', 'echo later')
    await found('later', 'output')
    t.notMatch(await preview('w1:p1'), /true|narwhal/)
    t.same(
      Object.keys(typed).flatMap((word) => traces(word)),
      [],
    )
  })

  t.test(`an echo of two rows leaves the output in ${shelf}`, needs('bash'), async (t) => {
    const scene = await createScene(t, { settings: `keep_last_lines = "${shelf}"` })
    const { retrace, write, enter, found, traces, preview } = scene
    write('a/wrapped', '$ true wide wi\nde narwhal\n')
    for (const line of ['true wide wide narwhal', 'cat wrapped', 'echo after']) await enter('w1:p1', line)
    await found('after', 'output')
    t.match(await preview('w1:p1'), '"de narwhal')
    await scene.forgetHit('narwhal')
    t.notMatch(await preview('w1:p1'), /wide|narwhal/)
    await retrace.stop()
    await retrace.serve().then(scene.inStep)
    t.notMatch(await preview('w1:p1'), /wide|narwhal/, 'though the pane still shows it')
    t.same(traces('narwhal'), [])
  })

  t.test(
    `a command's echo leaves the output in ${shelf}, and is not read again`,
    needs('bash'),
    async (t) => {
      const scene = await createScene(t, { settings: `keep_last_lines = "${shelf}"` })
      const { retrace, enter, found, search, traces, preview } = scene
      for (const line of ['echo before', 'true narwhal', 'echo after']) await enter('w1:p1', line)
      await found('after', 'output')
      t.match(await preview('w1:p1'), '$ true narwhal')
      t.match((await scene.forgetHit('narwhal')).keptElsewhere, [/shell's history/, /What it printed stays/])
      t.same([await search('narwhal'), traces('narwhal')], [[], []])

      await retrace.stop()
      await retrace.serve().then(scene.inStep)
      await enter('w1:p1', 'echo later')
      await found('later', 'output')
      t.same([await search('narwhal'), traces('narwhal')], [[], []], 'the pane still shows it')
      t.same((await preview('w1:p1')).match(/\$ (echo \w+|…)/g), [
        '$ echo before',
        '$ …',
        '$ echo after',
        '$ echo later',
      ])
    },
  )
}

t.test(
  'a command goes from closed panes, offers and approvals, and a save is named',
  needs('bash'),
  async (t) => {
    const scene = await createScene(t, { settings: 'keep_last_lines = "disk"' })
    const { herdr, retrace, base, start, cycle, offers, forgetHit, traces, reopen, observed, inStep, pane } =
      scene
    await start('w2:p1', 'tunnel narwhal')
    await retrace.send('PUT', `${base}/saves/with`)
    const { herdrId } = await cycle()
    await scene.shows(herdrId, /Not run/)
    await scene.prompt(herdrId)
    await retrace.post(`${base}/offers/${(await offers())[0].id}/run`, { remember: true })
    await until(() => observed().then(async () => (await pane(herdrId)).program))
    await herdr.call('pane.close', { pane_id: herdrId }).then(inStep)

    t.has(await forgetHit('narwhal'), { keptInSaves: ['with'] })
    t.same(
      new Set(traces('narwhal').map((file) => /(\w+\.\w+)[^/]*$/.exec(file)[1])),
      new Set(['saves.json']),
    )
    await retrace.send('PUT', `${base}/saves/with`)
    t.same(traces('narwhal'), [], 'a save that is replaced leaves no backup')
    t.has((await reopen()).items, [{ action: 'shell' }])
  },
)

t.test('the reply names the hit of a dropped offer', needs('bash'), async (t) => {
  const { retrace, start, cycle, offers, found } = await createScene(t, {})
  await start('w2:p1', 'tunnel offered')
  await cycle()
  const { id } = await found('offered', 'command')
  t.match(
    (await retrace.cli(['forget', (await offers())[0].id])).stdout,
    `Search still finds its command: retrace forget ${id}`,
  )
})

t.test(
  'a workspace with more records than are kept as tombstones takes all its commands',
  needs('bash'),
  async (t) => {
    const { herdr, enter, found, forget, workspaces, inStep, search, traces } = await createScene(t, {
      settings: 'closed_limit = 2',
    })
    for (let tabs = 0; tabs < 2; tabs++) await herdr.call('tab.create', { workspace_id: 'w2' }).then(inStep)
    for (const pane of [1, 2, 3]) await enter(`w2:p${pane}`, `true narwhal ${pane}`)
    await enter('w1:p1', 'true kept')
    for (const words of ['"narwhal 3"', 'kept']) await found(words, 'command')
    await forget('local', (await workspaces())[1].id)
    t.same([await search('narwhal', { kind: 'command' }), traces('narwhal')], [[], []])
    t.equal((await search('kept', { kind: 'command' })).length, 1)
  },
)

t.test(
  'a launch that waits for its shell keeps neither the command nor its echo',
  needs('bash'),
  async (t) => {
    const {
      retrace,
      herdr,
      enter,
      start,
      forgetHit,
      traces,
      setProfile,
      reopen,
      inStep,
      offers,
      press,
      prompt,
      preview,
    } = await createScene(t, {})
    await enter('w2:p1', 'true narwhal')
    await start('w2:p1', 'tunnel walrus')
    await until(async () => (await preview('w2:p1')).includes('tunnel walrus'))
    await herdr.call('workspace.close', { workspace_id: 'w2' }).then(inStep)
    setProfile('read answer')
    const [{ herdrId }] = (await reopen()).items
    for (const word of ['narwhal', 'walrus']) {
      t.match(traces(word).join(), 'launches/')
      await forgetHit(word)
      t.same(traces(word), [], word)
    }
    await press(herdrId, '\r').then(() => prompt(herdrId))
    await retrace.stop()
    t.same(traces('walrus'), [])
    await retrace.serve()
    t.same(await offers(), [])
  },
)
