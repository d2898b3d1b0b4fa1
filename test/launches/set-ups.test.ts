// Shells as people set them up. After setup a new pane's commands are kept, or setup and doctor say why not.
import { spawn } from 'node:child_process'
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { packageRoot } from '../../common/release.js'
import { untilGone } from '../support/herdr/processes.js'
import { createShellScene, needs, pathOf } from '../support/real-shells.js'
import { keysConfig } from '../support/scene.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { eventually, until } from '../support/until.js'

serveInProcess(t)

const prompt = "PS1='$ '\n"
const fishProfile = "set fish_greeting; function fish_prompt; echo -n '$ '; end\n"
const [fish, login] = ['.config/fish/config.fish', 'shell_mode = "login"']

const working = {
  'bash with no profile': { files: {}, edits: ['.bashrc'] },
  'a .bashrc that returns early': {
    files: { '.bashrc': `${prompt}[ "$TERM_PROGRAM" = iTerm.app ] || return\nalias x=y\n` },
    edits: ['.bashrc'],
  },
  'a .bashrc that ends in exec fish': {
    needs: 'fish',
    files: { '.bashrc': '[[ -t 1 && -z $BASH_EXECUTION_STRING ]] && exec fish\n', [fish]: fishProfile },
    edits: [fish],
  },
  'a .bashrc that moves ZDOTDIR and runs zsh as its child': {
    needs: 'zsh',
    files: { '.bashrc': 'export ZDOTDIR=~/z\nzsh\n', 'z/.zshrc': prompt },
    edits: ['z/.zshrc'],
  },
  'a login bash whose profile skips .bashrc': {
    terminal: login,
    files: { '.bash_profile': prompt, '.profile': '', '.bashrc': '' },
    edits: ['.bash_profile', '.bashrc'],
  },
  'a login bash whose .profile sets PROMPT_COMMAND after .bashrc': {
    terminal: login,
    files: { '.profile': ". ~/.bashrc\nPROMPT_COMMAND='history -a'\n", '.bashrc': prompt },
    edits: ['.profile', '.bashrc'],
  },
  'a ZDOTDIR that .zshenv does not export': {
    shell: 'zsh',
    files: { '.zshenv': 'ZDOTDIR=~/.config/zsh\n', '.config/zsh/.zshrc': prompt, '.zshrc': '' },
    edits: ['.config/zsh/.zshrc'],
  },
  'a ZDOTDIR from .zprofile': {
    shell: 'zsh',
    terminal: login,
    files: { '.zprofile': 'ZDOTDIR=~/z\n', 'z/.zshrc': prompt, '.zshrc': '' },
    edits: ['z/.zshrc'],
  },
  'fish as default_shell, while SHELL is bash': {
    needs: 'fish',
    terminal: 'default_shell = "fish"',
    files: { [fish]: fishProfile, '.bashrc': '' },
    edits: [fish],
  },
  'an XDG_CONFIG_HOME that only the profile sets': {
    needs: 'fish',
    files: { '.bashrc': 'XDG_CONFIG_HOME=~/c exec fish\n', 'c/fish/config.fish': fishProfile },
    edits: ['c/fish/config.fish'],
  },
}

const silent = {
  'a profile that moves the data folder': {
    files: { '.bashrc': `${prompt}export XDG_STATE_HOME=~/state\n` },
    why: /The hook reports to .*\/state\/herdr.*, and retrace reads[^]*export RETRACE_HOME=/,
  },
  'a profile that returns early and sets PROMPT_COMMAND': {
    files: { '.bashrc': `${prompt}PROMPT_COMMAND=true\nreturn\n` },
    why: /never gets to the hook's line in ~\/.bashrc, as after an early return/,
  },
  'a .zlogin that sets precmd_functions': {
    shell: 'zsh',
    terminal: login,
    files: { '.zshrc': prompt, '.zlogin': 'precmd_functions=()\n' },
    why: /zsh loads the hook, and a later line of its start-up sets precmd_functions anew/,
  },
}

async function userWith(t, { shell = 'bash', terminal = '', files }) {
  const config = `${keysConfig}\n[terminal]\n${terminal}`
  const scene = await createShellScene(t, { shell, hook: false, names: [], config })
  const { home, herdr, retrace, write } = scene
  rmSync(join(home.path, shell === 'bash' ? '.bashrc' : '.zshrc'))
  for (const [name, text] of Object.entries(files)) write(name, text)
  await scene.link()
  const env = { ...herdr.paneEnv, SHELL: pathOf(shell), skip_global_compinit: '1' }
  const cli = (...args) => retrace.cli(args, env)
  return {
    ...scene,
    cli,
    aboutShell: async () =>
      JSON.parse((await cli('doctor', '--json')).stdout).items.find(({ check }) => check === 'shell'),
    async openPane(name) {
      const paneId = `${await scene.open(name)}:p1`
      await scene.prompt(paneId)
      await scene.inStep()
      await scene.observed()
      return paneId
    },
    kept: (word) =>
      until(
        async () => (await retrace.get(`/v1/search?q=${word}&kind=command`)).items[0],
        `${word} to be kept`,
      ),
  }
}

for (const [name, setUp] of Object.entries(working)) {
  t.test(name, needs('script', setUp.needs ?? setUp.shell ?? 'bash'), async (t) => {
    const { home, cli, read, openPane, enter, kept } = await userWith(t, setUp)
    t.match(await cli('setup', '--yes', '--shell'), { code: 0, stdout: 'has reported' })
    const names = [...new Set([...Object.keys(setUp.files), ...setUp.edits, '.bashrc', '.zshrc', fish])]
    t.same(names.filter((each) => read(each).includes('retrace')).sort(), setUp.edits.toSorted())
    await enter(await openPane('a'), 'echo kumquat | cat')
    t.match(await kept('kumquat'), { snippet: 'echo kumquat | cat' })

    await cli('setup', '--yes', '--undo')
    const left = names.filter(
      (each) => existsSync(join(home.path, each)) && (each in setUp.files || each !== fish),
    )
    t.same(Object.fromEntries(left.map((each) => [each, read(each)])), setUp.files)
  })
}

for (const [name, setUp] of Object.entries(silent)) {
  t.test(name, needs('script', setUp.shell ?? 'bash'), async (t) => {
    const { cli, openPane, aboutShell } = await userWith(t, setUp)
    t.match(await cli('setup', '--yes', '--shell'), { code: 1, stderr: setUp.why })
    await openPane('a')
    const { level, detail, fix } = await aboutShell()
    t.match([level, `${detail} ${fix}`], ['warning', setUp.why])
  })
}

t.test(
  'status and doctor follow the open panes, and setup mends a hook that was thrown away',
  needs('script'),
  async (t) => {
    const { cli, read, write, openPane, aboutShell } = await userWith(t, { files: { '.bashrc': prompt } })
    const shells = async () => /^Shells +([^]*)/m.exec((await cli('status')).stdout)?.[1]
    await openPane('older')
    t.equal(await shells(), undefined, 'doing without the hook is a choice')
    await cli('setup', '--yes', '--shell')
    await openPane('newer')
    const older = 'Commands in w1:p1 are not kept: opened without the hook.'
    await eventually(t, async () => [await shells()], [`${older}\n`])
    t.same(await aboutShell(), {
      check: 'shell',
      level: 'ok',
      detail: `1 open pane reporting, and a new bash reports. ${older}`,
    })

    write('.bashrc', `${read('.bashrc')}PROMPT_COMMAND='history -a'\n`)
    await openPane('broken')
    await eventually(
      t,
      shells,
      /w3:p1 are not kept: bash has not reported.\n +"retrace doctor" finds out why/,
    )
    t.match(await aboutShell(), {
      level: 'warning',
      detail: 'sets PROMPT_COMMAND anew',
      fix: 'retrace setup',
    })
    t.match(await cli('setup', '--yes', '--shell'), { code: 0, stdout: 'has reported' })
    t.match(read('.bashrc'), /^PS1.*\nPROMPT_COMMAND.*\n\n# Added by .*\nif .*\n$/)
  },
)

t.test('a profile that asks something is not answered', needs('script'), async (t) => {
  const files = { '.bashrc': 'read -rp "Update? > " && touch ~/answered\n' }
  const { home, cli } = await userWith(t, { files })
  t.match(await cli('setup', '--dry-run', '--all'), { code: 0, stdout: 'Add the shell hook to ~/.bashrc' })
  t.notOk(existsSync(join(home.path, 'answered')))
})

t.test('nor does it get Ctrl+D when setup is killed meanwhile', needs('script'), async (t) => {
  const files = { '.bashrc': 'echo $$ >~/pid; read -rn1 && touch ~/answered\n' }
  const { home, retrace, read } = await userWith(t, { files })
  const args = [join(packageRoot, 'dist/retrace.js'), 'setup', '--dry-run', '--shell']
  const setup = spawn(process.execPath, args, { env: retrace.env, stdio: 'ignore' })
  const pid = await until(() => Number(read('pid')), 'the shell to start')
  setup.kill('SIGKILL')
  await untilGone([pid])
  t.notOk(existsSync(join(home.path, 'answered')))
})

t.test('a shell that has no hook is named', needs('script', 'dash'), async (t) => {
  const { cli, read } = await userWith(t, { files: { '.bashrc': 'exec dash\n' } })
  t.match(await cli('setup', '--yes', '--all'), { code: 0, stdout: "herdr's panes run dash" })
  t.equal(read('.bashrc'), 'exec dash\n')
})
