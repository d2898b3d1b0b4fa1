import { writeFileSync } from 'node:fs'
import t from 'tap'
import { createShellScene, hookedShells, needs } from '../../../support/real-shells.js'
import { matched, searchIn } from '../../../support/search.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

async function createScene(t, options = {}) {
  const scene = await createShellScene(t, options)
  const search = searchIn(scene.retrace)
  return {
    ...scene,
    ...search,
    ended: (q) =>
      until(async () =>
        (await search.search(q, { kind: 'command' })).find(({ exitStatus }) => exitStatus !== undefined),
      ),
    offer: ({ id }) => scene.retrace.post(`${scene.base}/commands/${id}/offer`),
  }
}

for (const shell of hookedShells) {
  t.test(`${shell}: a command has its folder, pane, time, duration and status`, needs(shell), async (t) => {
    const { enter, press, shows, ended, found, pane, home, search, traces, retrace } = await createScene(t, {
      shell,
    })
    const before = Date.now()
    await enter('w2:p1', `sh -c 'sleep 0.3; exit 3' deploy --token hunter2`)
    await press('w2:p1', ' echo hidden\r')
    await shows('w2:p1', /^hidden$/m)
    const hit = await ended('deploy')
    t.match(hit, {
      snippet: `sh -c 'sleep 0.3; exit 3' deploy --token <secret>`,
      cwd: home.directory('b'),
      paneId: (await pane('w2:p1')).id,
      label: 'b › 1',
      exitStatus: 3,
      action: 'offer',
    })
    t.same(matched(hit), ['deploy'])
    t.ok(
      Date.parse(hit.at) >= before &&
        Date.parse(hit.at) + hit.durationMs <= Date.now() &&
        hit.durationMs >= 250,
    )
    t.same([await search('hidden', { kind: 'command' }), traces('hunter2')], [[], []])

    await press('w2:p1', `sh -c 'read line; exit 4' spanning\r`)
    await found('spanning', 'command')
    await retrace.stop()
    await press('w2:p1', '\r')
    await enter('w2:p1', 'false meanwhile')
    await retrace.serve()
    t.match(await ended('meanwhile'), { exitStatus: 1, paneId: hit.paneId }, 'also with no server running')
    t.match(await ended('spanning'), { exitStatus: 4 }, 'and when the server stops in the middle of it')
    t.match(await ended('deploy'), { id: hit.id })
  })

  t.test(`${shell}: what a line printed before it ended the shell is found`, needs(shell), async (t) => {
    const { prompt, press, found } = await createScene(t, { shell })
    await prompt('w2:p1')
    await press('w2:p1', `printf 'FA%s\\n' ILURE; exit 1\r`)
    t.ok(await found('FAILURE', 'output'))
  })
}

t.test(
  'of many commands that ran with no server the newest are kept, and a gap is told',
  needs('bash'),
  async (t) => {
    const { retrace, ended } = await createScene(t, { names: ['a'] })
    const entry = (kind, count, line = '') =>
      ['', 'retrace1', kind, 'fish', '1', '', '0', '/', `.ms=1 .n=${count} ;`, line, 'end', ''].join('\0')
    const counts = Array.from({ length: 10_300 }, (_, index) => index + 41)
    await retrace.stop()
    const entries = counts.map((count) => entry('start', count, `make n${count}x`) + entry('prompt', count))
    writeFileSync(`${retrace.locations.shells}/${process.pid}-1`, entries.join(''))
    await retrace.serve()
    for (const word of ['n10340x', 'n41x']) t.ok(await ended(word))
    t.match((await retrace.get('/v1/status')).warnings.join(), /40 commands are missing/)
  },
)

t.test(
  'choosing a command offers it in its pane, which it reopens, and never runs it',
  needs('bash'),
  async (t) => {
    const {
      enter,
      ended,
      offer,
      herdr,
      shows,
      read,
      write,
      inStep,
      focused,
      offers,
      retrace,
      base,
      paneIds,
    } = await createScene(t)
    write('bin/deploy', '#!/bin/sh\necho ran >>~/runs\n', 0o755)
    await enter('w2:p1', 'deploy prod')
    const hit = await ended('deploy')
    t.match(await offer(hit), { herdrPaneId: 'w2:p1' })
    await shows('w2:p1', /Not run: deploy prod[^]*\$\s*$/)
    t.equal((await focused()).pane_id, 'w2:p1')
    // On a busy machine the pane may not have been read yet.
    await retrace.get(`${base}/records/${hit.paneId}/output`)

    await herdr.call('workspace.close', { workspace_id: 'w2' })
    await inStep()
    const [first, second] = await Promise.all([offer(hit), offer(hit)])
    t.same([first.paneId, second.paneId, (await paneIds()).length], [hit.paneId, hit.paneId, 2])
    await shows(first.herdrPaneId, /── end of earlier[^]*Not run: deploy prod[^]*\$\s*$/)
    t.match(await offers(), [{ id: first.offerId }])
    t.match((await retrace.cli(['resume', hit.id])).stdout, `To run it: retrace resume ${first.offerId}`)
    t.equal(read('runs'), 'ran\n')
    await retrace.cli(['resume', first.offerId])
    await until(() => read('runs') === 'ran\nran\n')
  },
)

t.test(
  'a viewer that was running when its pane closed is only offered too',
  needs('bash', 'tail'),
  async (t) => {
    const { start, found, offer, herdr, shows, pane } = await createScene(t)
    await start('w2:p1', 'tail -f /dev/null')
    const hit = await found('tail', 'command')
    t.equal(hit.exitStatus, undefined)
    await herdr.call('workspace.close', { workspace_id: 'w2' })
    const { herdrPaneId } = await offer(hit)
    await shows(herdrPaneId, /Not run: tail -f[^]*\$\s*$/)
    t.notOk((await pane(herdrPaneId)).command)
  },
)

t.test(
  'a command outlasts its record, and then gets one new pane in its folder',
  needs('bash'),
  async (t) => {
    const { enter, ended, offer, herdr, inStep, open, home, pane, shows } = await createScene(t, {
      settings: 'closed_limit = 1',
    })
    await enter('w2:p1', 'echo archived')
    await ended('archived')
    const close = (workspace_id) => herdr.call('workspace.close', { workspace_id }).then(inStep)
    await close('w2')
    await close(await open('c').finally(inStep))
    const hit = await ended('archived')
    t.match(hit, { label: 'b', paneId: undefined })
    const { herdrPaneId } = await offer(hit)
    await shows(herdrPaneId, /Not run: echo archived/)
    t.equal((await pane(herdrPaneId)).cwd, home.directory('b'))
    t.match(await offer(hit), { herdrPaneId })
  },
)

t.test('repeats are one hit, and forgetting it erases every run', needs('zsh'), async (t) => {
  const { enter, ended, search, retrace, traces } = await createScene(t, { shell: 'zsh' })
  for (const line of ['true zebrafish', 'true other', 'true zebrafish']) await enter('w2:p1', line)
  await enter('w1:p1', 'true zebrafish')
  await enter('w1:p1', 'true last')
  await ended('last')
  const hits = await search('zebrafish', { kind: 'command', context: 1, sort: 'newest' })
  t.same(
    hits.map(({ context }) => context),
    [
      ['true zebrafish', 'true last'],
      ['true other', 'true zebrafish'],
    ],
  )
  t.equal((await retrace.cli(['forget', hits[0].id])).code, 0)
  t.same([await search('zebrafish', { kind: 'command' }), traces('zebrafish')], [[], []])
  t.ok(await ended('other'))
})
