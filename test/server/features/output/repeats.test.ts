import t from 'tap'
import { createDesk } from '../../../../trials/agents/desk.js'
import { minuteMs, settableClock } from '../../../support/clock.js'
import { createShellScene, needs } from '../../../support/real-shells.js'
import { searchIn } from '../../../support/search.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

function searchesOf({ retrace, base, pane }) {
  const search = searchIn(retrace)
  return {
    ...search,
    kinds: async (q) => (await search.search(q)).map(({ kind }) => kind),
    kept: (paneId, pattern) =>
      until(async () => {
        const { lines } = await retrace.get(`${base}/records/${(await pane(paneId)).id}/output`)
        return pattern.test(lines.join('\n'))
      }, `${pattern} to be kept`),
  }
}

for (const [keptIn, hook] of [
  ['memory', true],
  ['disk', false],
]) {
  const options = { hook, settings: `keep_last_lines = "${keptIn}"` }

  t.test(
    `${keptIn}: what an agent says is one hit, and what follows it is found`,
    needs('bash'),
    async (t) => {
      const desk = await createDesk(t, 'claude', options)
      const { kinds, kept, found } = searchesOf(desk)
      await desk.enter('w2:p1', `printf 'be%s\\n' fore`)
      const [word] = await desk.converse('w2:p1')
      await kept('w2:p1', new RegExp(`› ${word}`))
      await found(word, 'conversation')
      t.same(await kinds(word), ['conversation'])
      await desk.press('w2:p1', '\x03')
      await desk.enter('w2:p1', `printf 'af%s\\n' terwards`)
      await found('afterwards', 'output')
      t.same([await kinds('before'), await kinds(word)], [['output'], ['conversation']])
    },
  )

  t.test(`${keptIn}: a search does not find itself or its results`, needs('bash'), async (t) => {
    const scene = await createShellScene(t, options)
    const { search, kept, found } = searchesOf(scene)
    await scene.enter('w1:p1', `printf 'evi%s\\n' ction`)
    const { id } = await found('eviction', 'output')
    const { stdout } = await scene.retrace.cli(['search', 'eviction'])
    scene.write('results', stdout)
    for (const name of ['retrace', 'seek']) scene.write(`bin/${name}`, '#!/bin/sh\ncat ~/results\n', 0o755)
    for (const line of ['retrace search eviction', 'retrace search eviction | head', 'seek', 'echo last'])
      await scene.enter('w2:p1', line)
    await kept('w2:p1', /( {4}eviction[^]*){3}^last$/m)
    t.same(
      (await search('eviction')).map((hit) => hit.id),
      [id],
    )
    scene.write('results', 'Said of eviction\n')
    if (hook) await scene.herdr.type('w2:p1', 'clear; retrace show it')
    else await scene.herdr.type('w2:p1', 'cd . && retrace show it')
    await kept('w2:p1', /Said of/)
    t.equal((await search('eviction')).length, 1)
    t.match(await search('last', { kind: 'output' }), [{ snippet: /last$/ }])
  })
}

t.test('the screen of an agent whose conversations are not searched is found', needs('bash'), async (t) => {
  const desk = await createDesk(t, 'claude', { settings: 'search_transcripts = false' })
  const [word] = await desk.converse('w2:p1')
  t.match(await searchesOf(desk).found(word, 'output'), { snippet: `› ${word}` })
})

for (const hook of [true, false]) {
  t.test(
    `old lines keep their time ${hook ? 'by their commands' : 'by the terminal'}`,
    needs('bash'),
    async (t) => {
      const { enter, retrace } = await createShellScene(t, { hook })
      const { found } = searchIn(retrace)
      await enter('w2:p1', `printf 'ol%s\\n' der; seq 3`)
      await found('older', 'output')
      const between = Date.now()
      await enter('w2:p1', `printf 'ne%s\\n' wer`)
      await found('newer', 'output')
      await retrace.stop()
      settableClock(t)(30 * minuteMs)
      await retrace.serve()
      const [older, newer] = [await found('older', 'output'), await found('newer', 'output')]
      t.ok(Date.parse(newer.at) >= between && Date.parse(newer.at) < between + 5 * minuteMs)
      if (hook) t.ok(Date.parse(older.at) <= between)
    },
  )
}
