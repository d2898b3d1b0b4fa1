import t from 'tap'
import { shortestServerMs } from '../../server/model/exits.js'
import { createShellScene, needs } from '../support/real-shells.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { until } from '../support/until.js'

serveInProcess(t)

async function sceneWith(t, options, lines) {
  const scene = await createShellScene(t, { names: Object.keys(lines), ...options })
  const { herdr, write, start, observed, pane } = scene
  const paneIds = Object.keys(lines).map((_name, index) => `w${index + 1}:p1`)
  write('log', 'a line\n'.repeat(200))
  write('bin/job', '#!/bin/sh\nread status\nexit "$status"\n', 0o755)
  const startedAt = Date.now()
  await Promise.all(Object.values(lines).map((line, index) => start(paneIds[index], line)))

  return {
    ...scene,
    startedAt,
    async terminate(pane_id) {
      const { process_info } = await herdr.call('pane.process_info', { pane_id })
      process.kill(-process_info.foreground_process_group_id, 'SIGTERM')
    },
    /** Restarts herdr once retrace has seen every program end, and says what a restore then does in each workspace. */
    async restoreAfterStop() {
      for (const paneId of paneIds) {
        await scene.prompt(paneId)
        await until(() => observed().then(async () => !(await pane(paneId)).program), `${paneId} to be idle`)
      }
      await scene.restart()
      for (const paneId of paneIds) await scene.prompt(paneId)
      const { items } = await scene.restore()
      return Object.fromEntries(items.map(({ workspaceLabel, action }) => [workspaceLabel, action]))
    },
  }
}

const lines = {
  killed: 'tail -f ~/log',
  pager: 'less ~/log',
  quit: 'tail -f ~/log',
  done: 'job',
  failed: 'job',
}

for (const [shell, hook] of [
  ['bash', true],
  ['zsh', true],
  ['fish', true],
  ['bash', false],
]) {
  const name = `${shell} ${hook ? 'with' : 'without'} the hook: what a shutdown ended before herdr comes back`
  t.test(name, needs(shell, 'less'), async (t) => {
    const scene = await sceneWith(t, { shell, hook }, lines)
    const { terminate, press, prompt, startedAt, restoreAfterStop, pane } = scene
    await Promise.all([terminate('w1:p1'), terminate('w2:p1')])
    await Promise.all([press('w3:p1', '\x03'), press('w4:p1', '0\r'), press('w5:p1', '1\r')])
    await Promise.all([prompt('w4:p1'), prompt('w5:p1')])
    const wereShort = Date.now() - startedAt < shortestServerMs
    const actions = await restoreAfterStop()
    // On a busy machine these two may have run for long enough to pass for servers, and are then rightly offered.
    if (hook && !wereShort)
      for (const name of ['done', 'failed']) if (actions[name] === 'type') delete actions[name]
    // Only the hook knows how a program ended.
    const inDoubt = { killed: 'type', pager: 'type', done: 'type', failed: 'type' }
    t.strictSame(actions, hook ? { killed: 'run', pager: 'run' } : inDoubt)
    if (hook) t.equal((await until(async () => (await pane('w1:p1')).program)).name, 'tail')
  })
}

for (const hook of [true, false]) {
  const name = `an approval applies only if a signal is known to have ended the line: ${hook ? 'with' : 'without'} the hook`
  t.test(name, needs('bash'), async (t) => {
    const scene = await sceneWith(t, { hook }, { server: 'sleep 1000' })
    await scene.restart()
    await scene.prompt('w1:p1')
    await scene.restore({ run: ['all'], remember: true })
    await until(() =>
      scene.observed().then(async () => (await scene.pane('w1:p1')).program?.name === 'sleep'),
    )
    await scene.terminate('w1:p1')
    t.strictSame(await scene.restoreAfterStop(), { server: hook ? 'run' : 'type' })
  })
}

for (const shell of ['bash', 'zsh', 'fish']) {
  t.test(
    `${shell}: a job that a shutdown ended is offered though its line went on`,
    needs(shell),
    async (t) => {
      const lines = {
        block: 'true first\ntail -f ~/log\ntrue last',
        captured: shell === 'fish' ? 'set x (job)' : 'x=$(job)',
      }
      // zsh and fish take a block as one line, which ends as its last command does.
      if (shell !== 'bash') delete lines.block
      const { herdr, restoreAfterStop, offers } = await sceneWith(t, { shell }, lines)
      for (const index of Object.keys(lines).keys()) {
        const { process_info } = await herdr.call('pane.process_info', { pane_id: `w${index + 1}:p1` })
        for (const { pid } of process_info.foreground_processes)
          if (pid !== process_info.shell_pid) process.kill(pid, 'SIGTERM')
      }
      await restoreAfterStop()
      t.strictSame(
        (await offers()).map(({ command, runnable }) => runnable && command).sort(),
        [lines.block && 'tail -f ~/log', lines.captured].filter(Boolean).sort(),
      )
    },
  )
}
