// A line editor is not always ready for text: a key may wait for the next, or vi's command state may be on.
import t from 'tap'
import { createShellScene, hookedShells, needs } from '../support/real-shells.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { until } from '../support/until.js'

serveInProcess(t)

const states = { escape: '\x1b', 'ctrl-x': '\x18', 'ctrl-v': '\x16', vi: '\x1b', search: '\x12zz' }

for (const shell of hookedShells) {
  for (const hook of [true, false]) {
    t.test(`${shell} ${hook ? 'with' : 'without'} the hook`, needs(shell), async (t) => {
      const isFish = shell.endsWith('fish')
      // In fish these two keys copy and paste, and wait for nothing.
      const names = Object.keys(states).filter((name) => !(isFish && name.startsWith('ctrl')))
      const scene = await createShellScene(t, { shell, hook, names })
      const { retrace, base, standIn, start, restart, restore, prompt, enter, press, shows, runs } = scene
      const paneOf = (name) => `w${names.indexOf(name) + 1}:p1`
      standIn('deploy')
      await Promise.all(names.map((name) => start(paneOf(name), `deploy ${name}`)))
      await until(() => runs().length === names.length)
      await restart()
      await Promise.all(names.map((name) => prompt(paneOf(name))))
      await restore()
      await Promise.all(names.map((name) => shows(paneOf(name), /Not run[^]*\$\s*$/)))
      await enter(
        paneOf('vi'),
        isFish
          ? 'function fish_mode_prompt; end; set -g fish_key_bindings fish_vi_key_bindings'
          : 'set -o vi',
      )
      await enter(paneOf('search'), 'echo something to find')
      const offers = await scene.offers()

      for (const name of names) await press(paneOf(name), states[name])
      await shows(paneOf('search'), /search.*z/)
      for (const name of names) {
        const { id } = offers.find(({ command }) => command.endsWith(` ${name}`))
        const { items } = await retrace.post(`${base}/offers/${id}/run`, {})
        if (name === 'search') {
          t.match(items, [{ action: 'type', reason: /typed/ }], name)
          t.match(await scene.screenOf(paneOf(name)), /search.*z/)
        } else {
          t.has(items, [{ action: 'run' }], name)
          await until(() => runs().filter(({ argv }) => argv[1] === name).length === 2)
        }
        t.notMatch(await scene.screenOf(paneOf(name)), /\d~|\^\^|not found|Unknown/)
      }
    })
  }
}
