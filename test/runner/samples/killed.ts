import { writeFileSync } from 'node:fs'
import t from 'tap'
import { liveProcesses } from '../../support/herdr/processes.js'
import { createScene } from '../../support/scene.js'
import { inTerminal } from '../../support/tmux.js'

t.test('killed', async (t) => {
  const { home, retrace } = await createScene(t, ['a'], { simulated: true, realShells: true })
  await inTerminal(home, ['sleep', '600'])
  const started = (await liveProcesses()).filter(({ command }) => command.includes(home.path))
  const pids = [await retrace.pid(), ...started.map(({ pid }) => pid)]
  writeFileSync(process.env.LEFT_BEHIND, JSON.stringify({ home: home.path, pids }))
  process.kill(process.pid, 'SIGKILL')
})
