import { existsSync, readFileSync, rmSync, symlinkSync, lstatSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { packageRoot } from '../../../common/release.js'
import { createHome } from '../../support/home.js'
import { createShellScene, needs } from '../../support/real-shells.js'
import { retraceIn, run } from '../../support/retrace.js'
import { serveInProcess } from '../../support/serve-in-process.js'
import { createNewUser } from '../../support/setup.js'
import { inTerminal, withoutTmux } from '../../support/tmux.js'

serveInProcess(t)

const profiles = { bash: '.bashrc', zsh: '.zshrc', fish: '.config/fish/config.fish' }

for (const [shell, profile] of Object.entries(profiles)) {
  t.test(
    `${shell}: setup --shell gives new shells the hook, and --undo leaves the profile as it was`,
    needs(shell),
    async (t) => {
      const { herdr, retrace, home, read, open, standIn, start, cycle, hooksDone } = await createShellScene(
        t,
        { shell, hook: false, names: ['a'] },
      )
      home.onTeardown(() => herdr.call('plugin.disable', { plugin_id: 'retrace' }).then(hooksDone, () => {}))
      const cli = (...args) => retrace.cli(args, { ...herdr.paneEnv, SHELL: shell })
      const before = read(profile)
      t.match((await cli('doctor')).stdout, /shell .* has no hook.*retrace setup --shell/)
      await cli('setup', '--yes')
      t.equal(read(profile), before, '--yes alone edits no profile')
      for (let round = 0; round < 2; round++) t.has(await cli('setup', '--yes', '--shell'), { code: 0 })
      t.equal(read(profile).match(/Added by/g).length, 1)
      t.match((await cli('doctor')).stdout, /ok +shell .* has the hook/)

      standIn('deploy')
      await open('b')
      await start('w2:p1', 'deploy | cat')
      t.has(await cycle(), { command: 'deploy | cat' })
      await cli('setup', '--yes', '--undo')
      t.equal(read(profile), before)
    },
  )

  t.test(`${shell}: shell-init prints a hook that does nothing outside herdr`, needs(shell), async (t) => {
    const home = createHome(t)
    const retrace = retraceIn(home)
    home.directory('.local/share/fish/generated_completions')
    writeFileSync(`${home.path}/hook`, (await retrace.cli(['shell-init', shell])).stdout)
    const list = { bash: 'declare -F', zsh: 'functions +', fish: 'functions -a' }[shell]
    const functions = async (env) =>
      (await run(shell, ['-ic', `source ~/hook; ${list}`], { env: { ...home.env, ...env }, detached: true }))
        .stdout
    t.notMatch(await functions({}), 'retrace')
    t.match(await functions({ HERDR_PANE_ID: 'w1:p1' }), '__retrace_prompt')
    t.notOk(existsSync(retrace.locations.home))
  })
}

t.test('a profile keeps its link, its bytes and what the user added after the hook', async (t) => {
  const { home, cli } = await createNewUser(t)
  const [link, file] = [`${home.path}/.bashrc`, `${home.directory('dotfiles')}/bashrc`]
  const own = Buffer.from('# caf\xe9\r\nalias x=y', 'latin1')
  writeFileSync(file, own)
  symlinkSync(file, link)
  await cli(['setup', '--yes', '--shell'])
  writeFileSync(link, 'alias later=z\n', { flag: 'a' })
  await cli(['setup', '--yes', '--undo'])
  t.same(readFileSync(file), Buffer.concat([own, Buffer.from('\nalias later=z\n')]))
  t.ok(lstatSync(link).isSymbolicLink())
})

t.test('doctor names a hook whose file has gone, and an unknown shell is refused', async (t) => {
  const { retrace, cli } = await createNewUser(t)
  await cli(['setup', '--yes', '--shell'])
  rmSync(retrace.locations.shellHooks, { recursive: true })
  t.match((await cli(['doctor'])).stdout, /(warning|problem) +shell/)
  t.match(await cli(['setup', '--yes', '--shell'], { SHELL: '/bin/tcsh' }), {
    code: 1,
    stderr: 'bash, zsh and fish',
  })
  t.match(await cli(['shell-init', 'tcsh']), { code: 2, stderr: 'bash, zsh, fish' })
})

t.test('interactive setup asks about the hook apart from the rest', { skip: withoutTmux }, async (t) => {
  const { home, herdr } = await createNewUser(t)
  const terminal = await inTerminal(home, [process.execPath, join(packageRoot, 'dist/retrace.js'), 'setup'], {
    env: herdr.paneEnv,
    height: 50,
  })
  await terminal.shows(/Make these changes/)
  await terminal.press('y', 'Enter')
  await terminal.shows(/Add it\?/)
  t.notOk(existsSync(`${home.path}/.bashrc`))
  await terminal.press('y', 'Enter')
  await terminal.shows(/have the hook/)
  t.match(readFileSync(`${home.path}/.bashrc`, 'utf8'), 'hook.bash')
})
