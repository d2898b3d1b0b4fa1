import {
  chmodSync,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  lstatSync,
  writeFileSync,
} from 'node:fs'
import t from 'tap'
import { whyNotOurs } from '../../../plugin/setup/paths.js'
import { createHome } from '../../support/home.js'
import { createShellScene, needs } from '../../support/real-shells.js'
import { retraceIn, run } from '../../support/retrace.js'
import { serveInProcess } from '../../support/serve-in-process.js'
import { createNewUser } from '../../support/setup.js'

serveInProcess(t)

const profiles = { bash: '.bashrc', zsh: '.zshrc', fish: '.config/fish/config.fish' }

for (const [shell, profile] of Object.entries(profiles)) {
  t.test(
    `${shell}: setup --shell gives new shells the hook, and --undo leaves the profile as it was`,
    needs(shell),
    async (t) => {
      const { herdr, retrace, home, read, open, standIn, start, cycle, nudgesDone } = await createShellScene(
        t,
        { shell, hook: false, names: ['a'] },
      )
      home.onTeardown(() => herdr.call('plugin.disable', { plugin_id: 'retrace' }).then(nudgesDone, () => {}))
      const cli = (...args) => retrace.cli(args, { ...herdr.paneEnv, SHELL: shell })
      const before = read(profile)
      t.match((await cli('doctor')).stdout, /ok +shell .* has no hook.*retrace setup/)
      await cli('setup', '--yes')
      t.equal(read(profile), before, '--yes alone edits no profile')
      for (let round = 0; round < 2; round++) t.has(await cli('setup', '--yes', '--shell'), { code: 0 })
      t.equal(read(profile).match(/Added by/g).length, 1)
      t.match((await cli('doctor')).stdout, `a new ${shell} reports`)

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

t.test('a profile keeps its bytes and what the user added after the hook', async (t) => {
  const { home, cli } = await createNewUser(t)
  const [file, own] = [`${home.path}/.bashrc`, Buffer.from('# caf\xe9\r\nalias x=y', 'latin1')]
  writeFileSync(file, own)
  t.has(await cli(['setup', '--yes', '--shell']), { code: 0 })
  writeFileSync(file, 'alias later=z\n', { flag: 'a' })
  await cli(['setup', '--yes', '--undo'])
  t.same(readFileSync(file), Buffer.concat([own, Buffer.from('\nalias later=z\n')]))
})

const readOnly = (file, target) => (renameSync(target, file), chmodSync(file, 0o444))
const linked = (file, target) => symlinkSync(target, file)

for (const [shell, why, make] of [
  ['bash', 'is read-only', readOnly],
  ['zsh', 'is a link', linked],
  ['fish', 'is a link', linked],
]) {
  t.test(
    `${shell}: a profile that ${why} gets lines that work, and all else is set up`,
    needs('script', shell),
    async (t) => {
      const { home, cli, config } = await createNewUser(t)
      const env = { SHELL: shell, skip_global_compinit: '1' }
      for (const folder of ['.config/fish', '.local/share/fish/generated_completions']) home.directory(folder)
      const [file, target] = [`${home.path}/${profiles[shell]}`, `${home.directory('dotfiles')}/profile`]
      writeFileSync(target, '# mine\n')
      make(file, target)
      const { code, stdout } = await cli(['setup', '--yes', '--all'], env)
      const lines = stdout.split(
        `~/${profiles[shell]} ${why}, so setup has left it alone. Add this to its end:\n\n`,
      )[1]
      t.same([code, readFileSync(file, 'utf8'), /retrace.picker/.test(config())], [0, '# mine\n', true])
      t.notMatch(lines, /.{52}/, 'they fit the popup at 80 columns')
      t.match(
        (await cli(['doctor'], env)).stdout.replace(/^ {27}/gm, ''),
        `fix: Add this to its end:\n${lines}`,
      )
      const left = await run(shell, ['-c', `${lines}echo "[$__retrace]"`], { env: home.env })
      if (shell !== 'fish') t.equal(left.stdout, '[]\n', 'they leave no variable')

      chmodSync(file, 0o644)
      writeFileSync(file, lines, { flag: 'a' })
      t.match((await cli(['doctor'], env)).stdout, `a new ${shell} reports`)
    },
  )
}

t.test('a profile in a linked folder is left alone too', async (t) => {
  const home = createHome(t)
  const { locations } = retraceIn(home)
  symlinkSync(home.directory('dotfiles/fish'), `${home.directory('.config')}/fish`)
  t.equal(whyNotOurs(locations, `${home.path}/.config/fish/config.fish`), 'is in a linked folder')
  t.equal(whyNotOurs(locations, `${home.path}/.config/zsh/.zshrc`), undefined)
})

t.test('undo finds the lines of retrace 0.3, also behind a link', async (t) => {
  const { home, cli } = await createNewUser(t)
  const [link, file] = [`${home.path}/.bashrc`, `${home.directory('dotfiles')}/bashrc`]
  const marker = '# Added by "retrace setup --shell", and removed by "retrace setup --undo".'
  writeFileSync(file, `# mine\n\n${marker}\nif [ -r /h/hook.bash ]; then . /h/hook.bash; fi\n`)
  symlinkSync(file, link)
  await cli(['setup', '--yes', '--undo'])
  t.same([readFileSync(file, 'utf8'), lstatSync(link).isSymbolicLink()], ['# mine\n', true])
})

t.test(
  'doctor names a hook whose file has gone, and an unknown shell is refused',
  needs('script'),
  async (t) => {
    const { retrace, cli } = await createNewUser(t)
    await cli(['setup', '--yes', '--shell'])
    rmSync(retrace.locations.shellHooks, { recursive: true })
    t.match((await cli(['doctor'])).stdout, /warning +shell .* reads a hook that is gone/)
    t.match(await cli(['setup', '--yes', '--shell'], { SHELL: '/bin/sh' }), {
      code: 1,
      stderr: "is for bash, zsh and fish, and herdr's panes run sh.",
    })
    t.match(await cli(['shell-init', 'tcsh']), { code: 2, stderr: 'bash, zsh, fish' })
  },
)
