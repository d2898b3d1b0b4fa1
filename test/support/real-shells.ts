import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { packageRoot } from '../../common/release.js'
import { filesHolding } from '../../trials/usage.js'
import { isReal } from './herdr/index.js'
import { createRecoveryScene } from './recovery.js'
import { until } from './until.js'

/** `MORE_HOOKED_SHELLS` adds other builds of them, by their paths. */
export const hookedShells = ['bash', 'zsh', 'fish', ...(process.env.MORE_HOOKED_SHELLS?.split(':') ?? [])]

export const pathOf = (program) =>
  spawnSync('sh', ['-c', 'command -v "$0"', program], { encoding: 'utf8' }).stdout.trim()

/** tap's options for a test of real shells that needs these programs. */
export function needs(...programs) {
  const missing = [...programs, ...(isReal ? [] : ['tmux'])].find((program) => !pathOf(program))
  if (!isReal && process.platform !== 'linux') return { skip: 'needs Linux or a real herdr: set HERDR_BIN' }
  return { skip: missing && `${missing} is not installed` }
}

export const profiles = {
  bash: { file: '.bashrc', start: `PS1='$ ' PATH=~/bin:$PATH` },
  zsh: { file: '.zshrc', start: `PS1='$ ' PATH=~/bin:$PATH; HISTFILE=~/.zsh_history SAVEHIST=100` },
  nu: {
    file: '.config/nushell/config.nu',
    start: `$env.config.show_banner = false; $env.PROMPT_COMMAND_RIGHT = ''`,
  },
  fish: {
    file: '.config/fish/config.fish',
    start: `set fish_greeting; set -gx PATH ~/bin $PATH; function fish_prompt; echo -n '$ '; end`,
  },
}

/** A recovery scene whose panes have real shells, on the simulator too. `profile` comes before the hook, and `after` behind it. */
export async function createShellScene(
  t,
  { shell = 'bash', hook = true, profile = '', after = '', names = ['a', 'b'], ...options } = {},
) {
  const env = { SHELL: pathOf(shell), skip_global_compinit: '1', ...options.env }
  const scene = await createRecoveryScene(t, [], { ...options, realShells: true, env })
  const { home, herdr, retrace, base, screenOf } = scene
  const kind = /^[a-z]+/.exec(basename(shell))[0]

  function write(name, text, mode?) {
    mkdirSync(dirname(join(home.path, name)), { recursive: true })
    writeFileSync(join(home.path, name), text, { mode })
    return join(home.path, name)
  }

  function setProfile(before = '', behind = '') {
    const { file, start } = profiles[kind] ?? {}
    const source = hook ? `source ${packageRoot}/shell/hook.${kind}` : ''
    if (file) write(file, [start, before, source, behind, ''].join('\n'))
  }

  const shows = (paneId, pattern) =>
    until(async () => pattern.test(await screenOf(paneId))).catch(async () => {
      throw new Error(`${pattern} never showed. The screen:\n${(await screenOf(paneId)).trimEnd()}`)
    })
  const prompt = (paneId) => shows(paneId, /[$#%>❯]\s*$/)

  // Otherwise fish starts by making completions from every manual page.
  home.directory('.local/share/fish/generated_completions')
  setProfile(profile, after)
  for (const [index, name] of names.entries()) await scene.open(name, { focus: index === 0 })
  await scene.inStep()

  return {
    ...scene,
    write,
    setProfile,
    prompt,
    offers: async () => (await retrace.get(`${base}/offers`)).items,
    read: (name) => (existsSync(join(home.path, name)) ? readFileSync(join(home.path, name), 'utf8') : ''),
    press: (pane_id, text) => herdr.call('pane.send_text', { pane_id, text }),

    shows,

    /** Enters a line that ends by itself, and waits for the next prompt. */
    async enter(paneId, line) {
      const prompts = async () => (await screenOf(paneId)).split(/[$#%>❯](?: |$)/m).length
      await prompt(paneId)
      const before = await prompts()
      await herdr.type(paneId, line)
      await until(async () => (await prompts()) > before && prompt(paneId), `${line} to end`)
    },

    /** Enters a line that goes on running, and waits until retrace has stored it. */
    async start(paneId, line) {
      await prompt(paneId)
      await scene.launch(paneId, line)
      await scene.observed()
    },

    /** A program that appends `$PWD` and the given variables to the file `~/NAME.log`, and waits. */
    logging(name, variables = []) {
      const fields = ['$PWD', '$*', ...variables.map((variable) => `$${variable}`)].join('|')
      return write(
        `bin/${name}`,
        `#!/bin/sh\necho "${fields}" >>~/${name}.log\necho ${name} is up\nsleep 1000\n`,
        0o755,
      )
    },

    virtualenv: (name) => execFileSync('python3', ['-m', 'venv', '--without-pip', join(home.path, name)]),

    /** Closes a workspace and reopens it. Returns the reply's first item. */
    async cycle(workspace_id = 'w2') {
      await herdr.call('workspace.close', { workspace_id })
      return (await scene.reopen()).items[0]
    },

    /** The files of the data folder that hold this text. */
    filesWith: (text) => filesHolding(retrace.locations.home, text),
  }
}
