import t from 'tap'
import { reopenMark } from '../../common/output-marks.js'
import { createShellScene, needs } from '../support/real-shells.js'
import { keysConfig } from '../support/scene.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { until } from '../support/until.js'

serveInProcess(t)

const countOf = (text, part) => text.split(part).length - 1
const overPrompt = new RegExp(`\\n${reopenMark}\\n\\$\\s*$`)

/** In `b` a test has failed, more than a screen ago. */
async function failedScene(t, options = {}) {
  const scene = await createShellScene(t, options)
  const { retrace, base, enter, pane, herdr } = scene
  const { id } = await pane('w2:p1')
  const kept = async () => (await retrace.get(`${base}/records/${id}/preview`)).lines.join('\n')
  await enter('w2:p1', `printf 'FA%s\\n' ILED; seq 101 170`)
  await until(async () => /^170$/m.test(await kept()))
  const read = { pane_id: 'w2:p1', source: 'recent_unwrapped', lines: 1000 }
  return { ...scene, kept, scrollback: async () => (await herdr.call('pane.read', read)).read.text }
}

for (const [shell, hook] of [
  ['bash', true],
  ['bash', false],
  ['zsh', true],
  ['fish', true],
])
  t.test(
    `${shell}${hook ? '' : ' without the hook'}: a pane of herdr's shows its output once`,
    needs(shell),
    async (t) => {
      const { restart, shows, kept, scrollback, enter, screenOf, losses, prompt } = await failedScene(t, {
        shell,
        hook,
      })
      const before = await kept()
      for (let round = 0; round < 2; round++) {
        await restart()
        await shows('w2:p1', overPrompt)
        t.equal(
          (await scrollback()).trim().replace(/^\$ printf.*\n/, ''),
          ['FAILED', ...Array.from({ length: 70 }, (_, index) => index + 101), '$', reopenMark, '$'].join(
            '\n',
          ),
        )
        t.equal(await kept(), before, 'nothing is stored anew')
      }
      await prompt('w1:p1')
      t.same(
        [await losses(), (await screenOf('w1:p1')).trim()],
        [[], '$'],
        'a pane that had nothing has no rule',
      )

      await enter('w2:p1', 'echo next')
      await until(async () => /^next$/m.test(await kept()))
      await restart()
      await shows('w2:p1', /^next\n\$ ?\n── end/m)
      const shown = await scrollback()
      t.same(
        ['FAILED', '\n170\n', '\nnext\n', reopenMark].map((part) => countOf(shown, part)),
        [1, 1, 1, 2],
      )
    },
  )

for (const hook of [true, false])
  t.test(
    `the output comes before an offer or a program${hook ? '' : ', without the hook'}`,
    needs('bash'),
    async (t) => {
      const scene = await failedScene(t, { hook })
      const { logging, start, restart, restore, shows, kept, scrollback, read } = scene
      logging('serve')
      await start('w2:p1', 'serve')
      await until(async () => (await kept()).includes('serve is up'))
      await restart()
      await restore()
      for (let round = 0; round < 2; round++) {
        await shows('w2:p1', /serve is up\n── end[^]*Not run: \S*serve[^]*\$\s*$/)
        await kept()
        t.equal(countOf(await scrollback(), 'Not run'), 1)
        await restart()
      }
      await restore({ run: ['all'] })
      await until(() => countOf(read('serve.log'), '\n') === 2)
      await shows('w2:p1', /170\n[^]*serve is up\n── end[^]*serve is up/)
      const stored = await until(async () => countOf(await kept(), 'serve is up') === 2 && kept())
      t.same([countOf(stored, reopenMark), countOf(stored, 'Not run')], [1, 0])
    },
  )

t.test('a pane in which the user has begun to work is left alone', needs('bash'), async (t) => {
  const scene = await failedScene(t, { names: ['a', 'b', 'c'], settings: 'keep_last_lines = "disk"' })
  const { herdr, retrace, enter, shows, inStep, screenOf, kept, pane, base } = scene
  await enter('w3:p1', 'echo other')
  await retrace.get(`${base}/records/${(await pane('w3:p1')).id}/preview`)
  await retrace.stop()
  await herdr.restart()
  await enter('w2:p1', 'echo begun')
  await retrace.serve().then(inStep)
  await shows('w3:p1', /^other\n\$\n── end/m)
  await until(async () => /^begun$/m.test(await kept()))
  t.equal((await screenOf('w2:p1')).trim(), '$ echo begun\nbegun\n$')
})

t.test('an offer that wraps under the earlier output is not kept as output', needs('bash'), async (t) => {
  const { logging, start, restart, restore, shows, press, kept } = await failedScene(t, { hook: false })
  logging('serve')
  await start('w2:p1', `serve ${'long '.repeat(40)}`)
  await restart()
  await shows('w2:p1', overPrompt)
  await press('w2:p1', 'echo begun')
  await shows('w2:p1', /begun\s*$/)
  await restore()
  await shows('w2:p1', /Not run/)
  await press('w2:p1', '\r')
  t.notMatch(await until(async () => /^begun$/m.test(await kept()) && kept()), 'Not run')
})

t.test('with pane_history on, it is left to herdr', needs('bash'), async (t) => {
  const config = `${keysConfig}\n[experimental]\npane_history = true`
  const { restart, restore, logging, start, shows, scrollback } = await failedScene(t, { config })
  logging('serve')
  await start('w2:p1', 'serve')
  await restart()
  await restore()
  await shows('w2:p1', /Not run/)
  t.notMatch(await scrollback(), reopenMark)
})
