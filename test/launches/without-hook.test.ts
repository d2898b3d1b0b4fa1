import t from 'tap'
import { createShellScene, needs } from '../support/real-shells.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { eventually, until } from '../support/until.js'

serveInProcess(t)

t.test(
  'the process list and the listed variables give what they can',
  needs('bash', 'npm', 'python3'),
  async (t) => {
    const names = ['a', 'b', 'c', 'd', 'e']
    const scene = await createShellScene(t, { hook: false, names, settings: 'keep_env = ["TEAM"]' })
    const { home, write, logging, virtualenv, enter, start, wipe, restore, read, filesWith } = scene
    for (const name of ['server', 'ssh', 'docker', 'worker']) logging(name, ['PORT', 'VIRTUAL_ENV', 'TEAM'])
    write('a/package.json', '{"scripts": {"dev": "server"}}')
    write('.npmrc', 'update-notifier=false')
    virtualenv('d/env')
    await enter('w4:p1', '. env/bin/activate')
    await Promise.all([
      start('w1:p1', 'PORT=4000 npm run dev'),
      start('w2:p1', 'ssh pi@box'),
      start('w3:p1', 'docker exec -it dev claude "fix the login"'),
      start('w4:p1', 'TEAM=red OTHER=unlisted worker'),
      start('w5:p1', 'ssh --password hunter2'),
    ])
    await until(() => read('server.log') && read('worker.log'))
    await scene.observed()
    await wipe()
    const commands = (await restore({ run: ['all'] })).items.map(({ command }) =>
      command.replace(`${home.path}/bin/`, ''),
    )
    t.same(commands, [
      'PORT=4000 npm run dev',
      'ssh pi@box',
      'docker exec -it dev claude',
      'TEAM=red worker',
      "ssh --password '<secret>'",
    ])
    await eventually(t, () => [read('server.log')], [`${home.path}/a||4000||\n`.repeat(2)])
    await eventually(t, () => [read('worker.log')], [`${home.path}/d|||${home.path}/d/env|red\n`.repeat(2)])
    t.same(['the login', 'hunter2', 'unlisted'].flatMap(filesWith), [])
  },
)

t.test('half a pipeline is never run', needs('bash'), async (t) => {
  const { write, start, cycle } = await createShellScene(t, { hook: false })
  write('b/app.log', '')
  await start('w2:p1', `tail -f app.log | grep -E 'a|b'`)
  t.match(await cycle(), { action: 'type', reason: /pipeline/ })
})

for (const shell of ['dash', 'nu']) {
  t.test(
    `${shell}: a viewer returns, in a new pane and in one that is there`,
    needs(shell, 'less'),
    async (t) => {
      const { write, start, cycle, shows, restart, restore, prompt, pane } = await createShellScene(t, {
        shell,
        hook: false,
      })
      write('b/my notes.txt', 'first line\n')
      await start('w2:p1', `less 'my notes.txt'`)
      const { action, herdrId } = await cycle()
      t.equal(action, 'run')
      await shows(herdrId, /first line/)
      await until(async () => (await pane(herdrId)).program?.name === 'less')
      await restart()
      await prompt(herdrId)
      t.has((await restore()).items, [{ action: 'run' }])
      t.ok(await shows(herdrId, /first line/))
    },
  )
}

for (const [shell, hook] of [
  ['bash', false],
  ['bash', true],
  ['zsh', true],
  ['fish', false],
  ['fish', true],
]) {
  t.test(
    `${shell} ${hook ? 'with' : 'without'} the hook: none of our lines is in the history`,
    needs(shell),
    async (t) => {
      const config = '[session]\nresume_agents_on_restore = false'
      const scene = await createShellScene(t, { shell, hook, config })
      const {
        herdr,
        retrace,
        base,
        standIn,
        start,
        cycle,
        restart,
        restore,
        press,
        enter,
        prompt,
        read,
        runs,
      } = scene
      const historyAfterQuitting = async (paneId, count) => {
        await until(() => runs().length === count)
        await press(paneId, '\x03')
        await enter(paneId, 'history >~/history')
        return read('history')
      }
      standIn('claude')
      await start('w2:p1', 'claude')
      await until(() => runs().length === 1)
      await retrace.post(`${base}/conversations`, {
        agent: 'claude',
        sessionId: 'first-talk',
        herdrPaneId: 'w2:p1',
      })
      const { herdrId } = await cycle()
      t.notMatch(await historyAfterQuitting(herdrId, 2), /first-talk|launch/)
      t.same(runs()[1].argv.slice(1), ['--resume', 'first-talk'])

      // The record must have lost the first agent, or that passes for the second.
      await scene.observed()
      await start(herdrId, 'claude')
      await until(() => runs().length === 3)
      await retrace.post(`${base}/conversations`, {
        agent: 'claude',
        sessionId: 'second-talk',
        herdrPaneId: herdrId,
      })
      await restart(() => herdr.stop())
      await prompt(herdrId)
      await restore()
      t.notMatch(await historyAfterQuitting(herdrId, 4), /second-talk|launch/)
    },
  )
}

t.test("a save's copy runs its programs in the new folder", needs('bash'), async (t) => {
  const { home, retrace, start, logging, read } = await createShellScene(t, { hook: false })
  await start('w2:p1', `${logging('vim')} notes`)
  await until(() => read('vim.log'))
  await retrace.cli(['save', 'project', '--only', 'b'])
  const [old, copy] = ['b', 'copy'].map(home.directory)
  await retrace.cli(['restore', '--from-save', 'project', '--copy', '--map', `${old}=${copy}`])
  await eventually(t, async () => read('vim.log'), `${old}|notes\n${copy}|notes\n`)
})
