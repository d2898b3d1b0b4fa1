// The hook as a guest: beside other tools, under strict options, in nested and wrapped shells, and with no server.
import { existsSync } from 'node:fs'
import t from 'tap'
import { createShellScene, hookedShells, needs } from '../support/real-shells.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { eventually, until } from '../support/until.js'

serveInProcess(t)

/** The line comes back as typed, the shell prints nothing of ours, and a failure's status reaches the next command. */
async function worksIn(t, scene, paneId = 'w2:p1') {
  const { standIn, enter, start, cycle, restore, runs, screenOf, read } = scene
  standIn('deploy')
  await enter(paneId, 'sh -c "exit 7"')
  await enter(paneId, `echo ${scene.isFish ? '$status' : '$?'} >~/status`)
  t.equal(read('status'), '7\n')
  await start(paneId, 'X=1 deploy prod | cat')
  await until(() => runs().length === 1)
  t.notMatch(await screenOf(paneId), /retrace|unbound|not set/)
  const { command, herdrId } = await cycle()
  t.equal(command, 'X=1 deploy prod | cat')
  await scene.shows(herdrId, /Not run/)
  t.has((await restore({ run: ['all'] })).items, [{ action: 'run' }])
  t.same(await until(() => runs()[1]), runs()[0])
  return herdrId
}

const preexec = process.env.BASH_PREEXEC ?? '/usr/share/bash-preexec/bash-preexec.sh'
const initOf = (shell, command) => (shell === 'fish' ? `${command} | source` : `eval "$(${command})"`)
const tools = {
  starship: (shell) => initOf(shell, `starship init ${shell}`),
  direnv: (shell) => initOf(shell, `direnv hook ${shell}`),
  atuin: (shell) => `${shell === 'bash' ? `source ${preexec}; ` : ''}${initOf(shell, `atuin init ${shell}`)}`,
}

for (const shell of ['bash', 'zsh', 'fish']) {
  for (const [tool, init] of Object.entries(tools)) {
    for (const place of ['profile', 'after']) {
      t.test(
        `${shell}: ${tool} ${place === 'after' ? 'after' : 'before'} the hook`,
        needs(shell, tool),
        async (t) => {
          const scene = await createShellScene(t, { shell, names: [], [place]: init(shell) })
          scene.write(
            '.config/starship.toml',
            'format = "$status\\\\$ "\nadd_newline = false\n[status]\ndisabled = false\nformat = "[$status]()"',
          )
          scene.write('.config/atuin/config.toml', 'update_check = false\nauto_sync = false')
          for (const name of ['a', 'b']) await scene.open(name)
          if (tool === 'starship') {
            await scene.enter('w1:p1', 'sh -c "exit 5"')
            t.ok(await scene.shows('w1:p1', /5[$#]\s*$/), 'starship still sees the exit status')
          }
          await worksIn(t, { ...scene, isFish: shell === 'fish' })
          if (tool !== 'atuin') return
          await scene.enter('w1:p1', 'atuin history list --cmd-only >~/atuin')
          t.match(scene.read('atuin'), /exit 7/, 'atuin still records')
        },
      )
    }
  }
}

for (const place of ['profile', 'after']) {
  t.test(
    `bash-preexec ${place === 'after' ? 'after' : 'before'} the hook`,
    { skip: !existsSync(preexec) && 'set BASH_PREEXEC' },
    async (t) => {
      const scene = await createShellScene(t, {
        [place]: `source ${preexec}; preexec() { echo "$1" >>~/seen; }`,
      })
      await worksIn(t, scene)
      t.match(scene.read('seen'), /^sh -c "exit 7"\necho \$\? >~\/status\nX=1 deploy prod \| cat\n/)
    },
  )
}

t.test(
  "direnv's variables are those of the folder when the launch runs",
  needs('bash', 'direnv'),
  async (t) => {
    const { home, write, logging, enter, start, cycle, restore, read } = await createShellScene(t, {
      after: tools.direnv('bash'),
    })
    logging('server', ['FLAVOUR'])
    write('b/.envrc', 'export FLAVOUR=mint')
    await enter('w2:p1', 'direnv allow')
    await start('w2:p1', 'server')
    await until(() => read('server.log'))
    await cycle()
    await restore({ run: ['all'] })
    await eventually(t, () => [read('server.log')], [`${home.path}/b||mint\n`.repeat(2)])
  },
)

for (const [shell, options] of [
  ...hookedShells
    .filter((shell) => shell.endsWith('bash'))
    .map((shell) => [shell, 'set -u -o noclobber -o vi; HISTTIMEFORMAT="%F " IFS=:']),
  ['zsh', 'setopt nounset noclobber ksh_arrays; bindkey -v'],
  ['fish', 'fish_vi_key_bindings; function fish_mode_prompt; end'],
]) {
  t.test(`${shell}: ${options}`, needs(shell), async (t) =>
    worksIn(t, { ...(await createShellScene(t, { shell, profile: options })), isFish: shell === 'fish' }),
  )
}

t.test('a nested shell reports its own lines, and a profile may be read twice', needs('bash'), async (t) => {
  const scene = await createShellScene(t)
  await scene.enter('w2:p1', 'bash')
  await scene.enter('w2:p1', 'source ~/.bashrc')
  await worksIn(t, scene)
})

t.test('a shell that a tool wraps in a terminal of its own', needs('bash', 'less', 'script'), async (t) => {
  const after = '[ -z "$W" ] && W=1 exec script -qc bash /dev/null'
  const { write, start, prompt, wipe, restart, restore, shows, pane, observed } = await createShellScene(t, {
    after,
  })
  write('b/notes', 'first line\n')
  await prompt('w1:p1')
  await start('w2:p1', 'less notes')
  for (const lose of [restart, wipe]) {
    await until(async () => (await pane('w2:p1')).program?.name === 'less' && !(await pane('w1:p1')).program)
    await lose()
    if (lose === restart) await prompt('w2:p1').then(observed)
    const { items } = await restore()
    t.same(
      items.flatMap(({ action, command }) => (action === 'shell' ? [] : [[action, command]])),
      [['run', 'less notes']],
    )
    t.ok(await shows('w2:p1', /first line\n[^]*END/))
  }
})

for (const shell of hookedShells) {
  t.test(`${shell}: a line typed while the server is down is not lost`, needs(shell), async (t) => {
    const { herdr, retrace, standIn, prompt, runs, pane, cycle, screenOf, inStep } = await createShellScene(
      t,
      {
        shell,
      },
    )
    standIn('deploy')
    await prompt('w2:p1')
    await retrace.stop()
    await herdr.type('w2:p1', 'X=1 deploy prod | cat')
    await until(() => runs().length === 1)
    t.notMatch(await screenOf('w2:p1'), /retrace/)
    await retrace.serve().then(inStep)
    await until(async () => (await pane('w2:p1')).program)
    await retrace.stop()
    await retrace.serve().then(inStep)
    await until(async () => (await pane('w2:p1')).program)
    t.has(await cycle(), { command: 'X=1 deploy prod | cat' })
  })
}
