// The keyboard is the user's: what they type is never erased, joined to a command of ours, or answered for them.
import { spawnSync } from 'node:child_process'
import t from 'tap'
import { createShellScene, hookedShells, needs } from '../support/real-shells.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { eventually, until } from '../support/until.js'

serveInProcess(t)

const question = {
  bash: `read -n1 -p 'Update? ' answer`,
  zsh: `read -k1 'answer?Update? '`,
  fish: `read -n1 -P 'Update? ' answer`,
}

for (const shell of ['bash', 'zsh', 'fish']) {
  for (const hook of [true, false]) {
    const name = `${shell} ${hook ? 'with' : 'without'} the hook`

    t.test(
      `${name}: a question at the start waits for the user, and the program comes after it`,
      needs(shell),
      async (t) => {
        const scene = await createShellScene(t, { shell, hook })
        const { herdr, standIn, start, setProfile, reopen, paneIds, shows, press, runs, read } = scene
        standIn('vim')
        await start('w2:p1', 'vim notes')
        await until(() => runs().length === 1)
        setProfile(`${question[shell]}; echo "[$answer]" >~/answer`)
        await herdr.call('workspace.close', { workspace_id: 'w2' })
        const reopening = reopen()
        const pane = await until(async () => (await paneIds())[1])
        await shows(pane, /Update\?/)
        await scene.observed()
        t.same([read('answer'), runs().length], ['', 1])
        await press(pane, 'n')
        t.has((await reopening).items, [{ action: 'run' }])
        t.same(await until(() => runs()[1]), runs()[0])
        t.equal(read('answer'), '[n]\n')
      },
    )

    t.test(
      `${name}: what is typed while a shell starts runs whole, and the viewer is only offered`,
      needs(shell),
      async (t) => {
        const scene = await createShellScene(t, { shell, hook })
        const { herdr, standIn, start, setProfile, reopen, paneIds, shows, press, runs, read, write } = scene
        standIn('vim')
        await start('w2:p1', 'vim notes')
        await until(() => runs().length === 1)
        setProfile(`sh -c 'until test -e ~/go; do sleep 0.02; done'`)
        await herdr.call('workspace.close', { workspace_id: 'w2' })
        const reopening = reopen()
        const pane = await until(async () => (await paneIds())[1])
        await press(pane, 'echo mi')
        await shows(pane, /echo mi/)
        write('go', '')
        t.match((await reopening).items, [{ action: 'type', reason: /typed/ }])
        await press(pane, 'ne >~/typed\r')
        await eventually(t, () => [read('typed')], ['mine\n'])
        await shows(pane, /Not run: \S*vim notes/)
        t.equal(runs().length, 1)
      },
    )

    t.test(
      `${name}: a half-typed line in a pane that is there stays, and the offer runs once it is cleared`,
      needs(shell),
      async (t) => {
        const { standIn, start, restart, restore, prompt, press, shows, runs, read, screenOf } =
          await createShellScene(t, { shell, hook })
        standIn('vim')
        await start('w2:p1', 'vim notes')
        await until(() => runs().length === 1)
        await restart()
        await prompt('w2:p1')
        await press('w2:p1', 'echo mi')
        await shows('w2:p1', /echo mi/)
        // Only the hook can tell what is in the input line, and a dry run does not ask it.
        if (!hook) t.match((await restore({ dryRun: true })).items, [{ action: 'type', reason: /typed/ }])
        const { items } = await restore()
        t.match(items, [{ action: 'type', reason: /typed/ }])
        await press('w2:p1', 'ne >~/typed\r')
        await eventually(t, () => [read('typed')], ['mine\n'])
        t.equal(runs().length, 1)

        await prompt('w2:p1')
        if (hook) t.same((await restore({ run: ['all'] })).items, [], 'the user has moved on from it')
        t.has((await restore({ run: [items[0].offerId] })).items, [{ action: 'run' }])
        t.same(await until(() => runs()[1]), runs()[0])
        t.notMatch(await screenOf('w2:p1'), /;8~/)
      },
    )
  }
}

for (const [shell, hook] of [
  ['bash', true],
  ['zsh', true],
  ['fish', true],
  ['bash', false],
  ['dash', false],
]) {
  t.test(
    `${shell}${hook ? '' : ' without the hook'}: an unfinished command is not finished for the user`,
    needs(shell),
    async (t) => {
      const { standIn, start, restart, restore, prompt, press, shows, runs, read } = await createShellScene(
        t,
        { shell, hook },
      )
      await start('w2:p1', `${standIn('vim')} notes`)
      await until(() => runs().length === 1)
      await restart()
      await prompt('w2:p1')
      await press('w2:p1', 'echo one \\\r')
      await shows('w2:p1', shell === 'fish' ? /one \\/ : /^>/m)
      t.has((await restore()).items, [{ action: 'type' }])
      await press('w2:p1', 'two >~/typed\r')
      await eventually(t, () => [read('typed')], ['one two\n'])
      t.equal(runs().length, 1)
    },
  )
}

for (const shell of hookedShells) {
  t.test(`${shell}: Enter does not run an offer, and the Up arrow recalls it`, needs(shell), async (t) => {
    const { standIn, start, cycle, shows, prompt, press, enter, runs, offers } = await createShellScene(t, {
      shell,
    })
    standIn('deploy')
    await start('w2:p1', 'deploy prod')
    await until(() => runs().length === 1)
    const { herdrId } = await cycle()
    await shows(
      herdrId,
      /Not run: deploy prod\n.*needs your approval.*\nprefix\+d runs it, prefix\+y always runs it/,
    )
    await enter(herdrId, '')
    t.equal(runs().length, 1)
    await prompt(herdrId)
    // fish 3 cannot add to its history.
    const canRecall = !/^fish, version 3/.test(spawnSync(shell, ['--version'], { encoding: 'utf8' }).stdout)
    await press(herdrId, canRecall ? '\x1b[A' : 'deploy prod')
    await shows(herdrId, /\$ deploy prod\s*$/)
    await press(herdrId, '\r')
    t.same(await until(() => runs()[1]), runs()[0])
    await eventually(t, offers, [], 'running it by hand ends the offer')
  })
}

t.test('a shell whose startup file changes directory is taken back', needs('bash'), async (t) => {
  const { home, prompt, setProfile, cycle, enter, read } = await createShellScene(t, { hook: false })
  await prompt('w2:p1')
  setProfile('cd ~')
  const { herdrId } = await cycle()
  await enter(herdrId, 'pwd >~/where')
  t.equal(read('where'), `${home.path}/b\n`)
})
