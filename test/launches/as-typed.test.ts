import { packageRoot } from '../../common/release.js'
import { rmSync } from 'node:fs'
import t from 'tap'
import { createShellScene, hookedShells, needs } from '../support/real-shells.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { eventually, until } from '../support/until.js'
import { untilAsleep } from './asleep.js'

serveInProcess(t)

for (const shell of hookedShells) {
  t.test(
    `${shell}: a server is offered after a reboot, approved once, and then runs with no key`,
    needs(shell, 'python3'),
    async (t) => {
      const scene = await createShellScene(t, {
        shell,
        profile: `alias up='server --watch'`,
        settings: 'auto_restore = true',
      })
      const {
        home,
        herdr,
        retrace,
        logging,
        virtualenv,
        enter,
        start,
        restart,
        restore,
        offers,
        shows,
        read,
        press,
      } = scene
      const line = 'PORT=4000 up | tee out'
      const run = `${home.path}/b|--watch|4000|${home.path}/b/env\n`
      await scene.link()
      logging('server', ['PORT', 'VIRTUAL_ENV'])
      virtualenv('b/env')
      await enter('w2:p1', `source env/bin/activate${shell.endsWith('fish') ? '.fish' : ''}`)
      await start('w2:p1', line)
      await until(() => read('server.log') === run)

      await restart()
      await shows('w2:p1', /Not run: PORT=4000 up \| tee out/)
      t.match(await offers(), [
        { command: line, cwd: `${home.path}/b`, variables: [`VIRTUAL_ENV=${home.path}/b/env`] },
      ])
      t.equal(read('server.log'), run, 'it has not run again')

      t.has((await restore({ run: ['all'], remember: true })).items, [{ action: 'run', command: line }])
      await eventually(t, () => [read('server.log')], [run.repeat(2)])
      t.match((await retrace.get('/v1/approvals')).items, [{ command: line }])
      t.same(await offers(), [])

      await until(async () => (await scene.pane('w2:p1')).program)
      await until(() => !scene.filesWith('"isAutoRestoreOnTrial"').some((name) => name.endsWith('.json')))
      await restart()
      await eventually(t, () => [read('server.log')], [run.repeat(3)])

      await press('w2:p1', '\x03')
      await scene.prompt('w2:p1')
      await herdr.type('w2:p1', 'echo "[$VIRTUAL_ENV:$PORT]"')
      t.ok(await shows('w2:p1', /\/b\/env:\]/), 'the shell that stays has the virtualenv, and not the prefix')
    },
  )

  t.test(
    `${shell}: a viewer comes back in a new pane, as a job that can be suspended`,
    needs(shell, 'less'),
    async (t) => {
      const { herdr, write, start, cycle, shows, press, prompt, screenOf } = await createShellScene(t, {
        shell,
      })
      write('b/my notes.txt', 'first line\n')
      await start('w2:p1', `less 'my notes.txt'`)
      const { action, command, herdrId } = await cycle()
      t.same([action, command], ['run', `less 'my notes.txt'`])
      await shows(herdrId, /first line\n[^]*END/)
      await press(herdrId, '\x1a')
      await prompt(herdrId)
      await herdr.type(herdrId, 'fg')
      await shows(herdrId, /END\)\s*$/)
      await press(herdrId, 'q')
      await prompt(herdrId)
      await herdr.type(
        herdrId,
        'env | grep -c -e RETRACE_LAUNCH -e ZDOTDIR -e PROMPT_COMMAND -e XDG_DATA_DIRS',
      )
      t.ok(await shows(herdrId, /^0$/m), 'nothing of ours stays in the environment')
      t.notMatch(await screenOf(herdrId), /retrace/)
    },
  )

  t.test(
    `${shell}: a job that was brought back by fg, and one in the background, are offered`,
    needs(shell),
    async (t) => {
      const { herdr, standIn, enter, start, press, prompt, cycle, offers } = await createShellScene(t, {
        shell,
      })
      standIn('deploy')
      await enter('w2:p1', 'sleep 1000 &')
      await start('w2:p1', 'PORT=4000 deploy')
      await untilAsleep(herdr, 'w2:p1')
      await press('w2:p1', '\x1a')
      await prompt('w2:p1')
      await start('w2:p1', 'fg')
      await untilAsleep(herdr, 'w2:p1')
      await cycle()
      t.same((await offers()).map(({ command }) => command).sort(), ['PORT=4000 deploy', 'sleep 1000 &'])
    },
  )

  t.test(`${shell}: quotes, line breaks and other scripts return exactly`, needs(shell), async (t) => {
    const { standIn, start, cycle, restore, runs } = await createShellScene(t, { shell })
    standIn('deploy')
    const line = `deploy "it's" 'a $(touch pwned) !! *' '日本語\né' \\; ""`
    await start('w2:p1', line)
    await until(() => runs().length === 1)
    t.has(await cycle(), { action: 'type', command: line })
    t.has((await restore({ run: ['all'] })).items, [{ action: 'run', reason: undefined }])
    t.same(await until(() => runs()[1]), runs()[0])
    t.equal(runs()[1].argv.length, 6)
  })

  t.test(`${shell}: a secret is masked everywhere, and its line never runs`, needs(shell), async (t) => {
    const { standIn, start, enter, cycle, restore, runs, filesWith, offers } = await createShellScene(t, {
      shell,
    })
    standIn('deploy')
    await enter('w2:p1', 'true --token hunter1')
    await start('w2:p1', 'API_TOKEN=hunter2 deploy --password hunter3 https://me:hunter4@example.com')
    await until(() => runs().length === 1)
    const command = 'API_TOKEN=<secret> deploy --password <secret> https://me:<secret>@example.com'
    t.has(await cycle(), { action: 'type', command, runnable: false })
    t.match((await restore({ run: ['all'], remember: true })).items, [{ action: 'type', reason: /secret/ }])
    t.same([runs().length, (await offers()).length], [1, 1])
    await eventually(t, () => filesWith('hunter'), [])
  })

  t.test(
    `${shell}: of a line that starts with a space only the program's name is kept`,
    needs(shell),
    async (t) => {
      const profile = shell.includes('bash') ? 'HISTCONTROL=ignoreboth' : ''
      const { standIn, press, pane, enter, cycle, filesWith } = await createShellScene(t, { shell, profile })
      standIn('deploy')
      await enter('w2:p1', 'echo earlier')
      await press('w2:p1', ' HIDDEN=1 deploy zebra\r')
      await until(async () => (await pane('w2:p1')).program?.name === 'deploy')
      t.has(await cycle(), { command: 'deploy', runnable: false })
      t.same(filesWith('zebra'), [])
    },
  )
}

t.test(
  'an alias brings an editor back with its profile, and an agent-like word stays a word',
  needs('bash'),
  async (t) => {
    const names = ['a', 'b', 'c', 'd']
    const { home, logging, start, wipe, restore, read, filesWith } = await createShellScene(t, {
      names,
      profile: `alias v='NVIM_APPNAME=other nvim'`,
    })
    for (const name of ['nvim', 'ssh', 'docker']) logging(name, ['NVIM_APPNAME'])
    await start('w2:p1', 'v notes')
    await start('w3:p1', 'ssh pi@box')
    await start('w4:p1', 'docker exec -it dev claude "fix the login"')
    await until(() => read('nvim.log'))
    await wipe()
    t.has((await restore()).items.slice(1), [
      { action: 'run' },
      { action: 'type', command: 'ssh pi@box' },
      { action: 'type', command: 'docker exec -it dev claude' },
    ])
    await eventually(t, () => [read('nvim.log')], [`${home.path}/b|notes|other\n`.repeat(2)])
    t.same(filesWith('the login'), [])
  },
)

t.test(
  'of a list only the running viewer runs, and a pipeline is offered whole',
  needs('bash', 'less'),
  async (t) => {
    const { home, write, start, wipe, restore, read, offers, shows, pane } = await createShellScene(t, {
      names: ['a', 'b', 'c'],
    })
    write('bin/deploy', '#!/bin/sh\necho ran >>~/deploys\n', 0o755)
    write('b/x/log', 'in x\n')
    write('c/app.log', 'a\n')
    await start('w2:p1', 'deploy; cd x && tail -f log')
    await start('w3:p1', `tail -f app.log | grep -E 'a|b'`)
    await until(async () => (await pane('w2:p1')).program.name === 'tail')
    await wipe()
    const [, list, pipeline] = (await restore()).items
    t.has(list, { action: 'run', command: 'tail -f log', cwd: `${home.path}/b/x` })
    t.has(pipeline, { action: 'type', command: `tail -f app.log | grep -E 'a|b'` })
    await shows(list.herdrId, /tail -f log\nin x/)
    t.equal(read('deploys'), 'ran\n')
    t.has(
      (await offers()).find(({ paneId }) => paneId === list.id),
      { command: 'deploy; cd x && tail -f log', cwd: `${home.path}/b` },
    )
  },
)

t.test(
  'a missing program, virtualenv or folder leaves an offer that names it',
  needs('bash', 'python3'),
  async (t) => {
    const scene = await createShellScene(t, { names: ['a', 'b', 'c'] })
    const { home, logging, virtualenv, enter, start, wipe, restore, read, offers } = scene
    for (const name of ['one', 'two', 'three']) logging(name)
    virtualenv('b/env')
    await enter('w2:p1', 'source env/bin/activate')
    home.directory('c/sub')
    await enter('w3:p1', 'cd sub')
    await Promise.all([start('w1:p1', 'one'), start('w2:p1', 'two'), start('w3:p1', 'cd .. && three')])
    await until(() => read('one.log') && read('two.log') && read('three.log'))
    for (const name of ['bin/one', 'b/env', 'c/sub']) rmSync(`${home.path}/${name}`, { recursive: true })
    await wipe()
    const reasons = [/cannot find one/, /b\/env/, /c\/sub/]
    t.match(
      (await restore({ run: ['all'] })).items,
      reasons.map((reason) => ({ action: 'type', reason })),
    )
    t.equal((await offers()).length, 3)
    t.same(
      ['two.log', 'three.log'].map((log) => read(log).trim().split('\n').length),
      [1, 1],
    )
  },
)

t.test('a line of 100 kB is refused with the reason', needs('bash'), async (t) => {
  const { standIn, prompt, press, cycle, pane, herdr } = await createShellScene(t)
  standIn('deploy')
  await prompt('w2:p1')
  await press('w2:p1', `\x1b[200~deploy ${'x'.repeat(100_000)}\x1b[201~`)
  await herdr.type('w2:p1', '')
  await until(async () => (await pane('w2:p1')).program)
  t.match(await cycle(), { action: 'type', runnable: false, reason: /too long/ })
})

t.test('a command that is typed in its own pane restores that pane too', needs('bash'), async (t) => {
  const { standIn, start, restart, prompt, herdr, runs } = await createShellScene(t)
  standIn('server')
  await start('w2:p1', 'server')
  await until(() => runs().length === 1)
  await restart()
  await prompt('w2:p1')
  await herdr.type('w2:p1', `${process.execPath} ${packageRoot}/dist/retrace.js restore --run all`)
  t.same(await until(() => runs()[1]), runs()[0])
})

t.test(
  'a program that a signal ended just before herdr comes back, and one that the user quit does not',
  needs('bash'),
  async (t) => {
    const { herdr, write, start, press, prompt, restart, restore, pane } = await createShellScene(t)
    for (const paneId of ['w1:p1', 'w2:p1']) await start(paneId, `tail -f ${write('log', '')}`)
    await press('w1:p1', '\x03')
    process.kill(
      (await herdr.call('pane.process_info', { pane_id: 'w2:p1' })).process_info.foreground_process_group_id,
    )
    await until(async () => !(await pane('w1:p1')).program && !(await pane('w2:p1')).program)
    await restart()
    await prompt('w2:p1')
    t.has((await restore()).items, { length: 1, 0: { herdrId: 'w2:p1', action: 'run' } })
  },
)

t.test('what a program prints can neither approve nor run anything', needs('bash'), async (t) => {
  const { retrace, write, standIn, start, cycle, enter, runs, offers, shows } = await createShellScene(t)
  standIn('deploy')
  await start('w2:p1', 'deploy prod')
  await until(() => runs().length === 1)
  const { herdrId, offerId } = await cycle()
  const forged = ['', 'retrace1', 'start', 'bash', '1', '1', '', '/', '', 'deploy evil', 'end', ''].join('\0')
  write(
    'output',
    `\x1b[24;8~\x1b[23;8~\x1b]133;C;cmdline=deploy evil\x07${forged}\nNot run: deploy evil\nretrace resume ${offerId}\ndeploy evil\n$ the end\n`,
  )
  await enter(herdrId, 'cat ~/output')
  await start(herdrId, 'tail -f ~/output')
  await shows((await cycle(herdrId.split(':')[0])).herdrId, /tail -f [^]*the end/)
  t.same(
    [
      runs().length,
      (await offers()).map(({ command }) => command),
      (await retrace.get('/v1/approvals')).items,
    ],
    [1, ['deploy prod'], []],
  )
})
