// What the hook adds to a command and to a shell's start, beside atuin's hook and the last release's.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { packageRoot } from '../common/release.js'
import { buildRelease, release } from '../test/compatibility/earlier-build.js'
import { createHome } from '../test/support/home.js'
import { pathOf } from '../test/support/real-shells.js'
import { retraceIn } from '../test/support/retrace.js'
import { median, ms, withTeardown } from './support.js'

const [starts, commands] = [40, 10]
const profiles = { bash: '.bashrc', zsh: '.zshrc', fish: '.config/fish/config.fish' }
const prompts = {
  bash: `PS1='ready> '`,
  zsh: `PS1='ready> '`,
  fish: `set fish_greeting; function fish_prompt; echo -n 'ready> '; end`,
}

/** With `ignoreboth`, Debian's default, bash has to tell a repeat from a hidden line. */
const ignoreBoth = 'HISTCONTROL=ignoreboth'
const cases = [
  ...Object.keys(profiles).map((shell) => ({ shell, title: shell })),
  { shell: 'bash', title: 'bash with ignoreboth', setting: ignoreBoth },
  { shell: 'bash', title: 'bash with ignoreboth, for a repeat', setting: ignoreBoth, repeats: true },
]

const atuinIn = (shell) =>
  shell === 'fish'
    ? 'atuin init fish | source'
    : `${shell === 'bash' ? `source ${process.env.BASH_PREEXEC}; ` : ''}eval "$(atuin init ${shell})"`

/** The times to the first prompt, and from each Enter to the next prompt, in a terminal that `script` provides. */
async function timeShell(shell, env, repeats) {
  const startedAt = performance.now()
  const terminal = spawn('script', ['-qefc', `exec ${shell}`, '/dev/null'], {
    env: { ...env, SHELL: '/bin/sh' },
    cwd: env.HOME,
  })
  let output = ''
  terminal.stdout.on('data', (chunk) => (output += chunk))
  async function seen(pattern) {
    const signal = AbortSignal.timeout(20_000)
    while (!pattern.test(output))
      await once(terminal.stdout, 'data', { signal }).catch(() => {
        terminal.kill()
        throw new Error(`${shell} never showed ${pattern}, only ${JSON.stringify(output)}`)
      })
    output = ''
    return performance.now()
  }
  const start = (await seen(/ready> /)) - startedAt
  const times = []
  for (let index = 0; index < commands; index++) {
    const count = repeats ? 0 : index
    terminal.stdin.write(`printf 'out%s\\n' ${count}`)
    await seen(new RegExp(`' (\\S*)?${count}|${count}[\r\x1b]|${count}$`))
    const enteredAt = performance.now()
    terminal.stdin.write('\r')
    times.push((await seen(new RegExp(`out${count}[^]*ready> `))) - enteredAt)
  }
  terminal.stdin.write('exit\r')
  await once(terminal, 'close')
  return { start, times }
}

export const shellHook = () =>
  withTeardown(async (t) => {
    const home = createHome(t)
    const previous = buildRelease(home.directory('release'))
    // Each hook reads the names of its variables from a file that its own server writes.
    const earlier = retraceIn(home, { root: previous })
    await earlier.serve()
    await earlier.stop()
    await retraceIn(home).serve()
    for (const folder of ['.config/fish', '.config/atuin', '.local/share/fish/generated_completions'])
      home.directory(folder)
    writeFileSync(`${home.path}/.config/atuin/config.toml`, 'update_check = false\nauto_sync = false')
    const env = { ...home.env, HERDR_PANE_ID: 'w1:p1', skip_global_compinit: '1' }
    const hasAtuin = pathOf('atuin') && process.env.BASH_PREEXEC
    const rows = []

    for (const { shell, title, setting = '', repeats } of cases) {
      const hooks = {
        none: '',
        ours: `source ${packageRoot}/shell/hook.${shell}`,
        previous: `source ${previous}/shell/hook.${shell}`,
        ...(hasAtuin && { atuin: atuinIn(shell) }),
      }
      const samples = Object.fromEntries(Object.keys(hooks).map((name) => [name, { start: [], command: [] }]))
      for (let round = 0; round < starts; round++) {
        for (const [name, line] of Object.entries(hooks)) {
          if (name === 'atuin' && round % 8 !== 0) continue
          writeFileSync(`${home.path}/${profiles[shell]}`, `${prompts[shell]}\n${setting}\n${line}\n`)
          const { start, times } = await timeShell(shell, env, repeats)
          samples[name].start.push(start)
          samples[name].command.push(...times)
        }
      }
      for (const [what, limit] of [
        ['command', 1],
        ['start', 2],
      ]) {
        const added = (name) => median(samples[name][what]) - median(samples.none[what])
        rows.push({
          measure: `What the hook adds to a ${what} in ${title}`,
          result: `${added('ours').toFixed(2)} ms${hasAtuin ? `; atuin ${ms(added('atuin'))}` : ''}`,
          target: `at most ${limit} ms, and less than atuin`,
          met: added('ours') <= limit && (!hasAtuin || added('ours') < added('atuin')),
        })
        rows.push({
          measure: `The same, against retrace ${release.version}`,
          result: `${(added('ours') / added('previous')).toFixed(2)}× (${added('previous').toFixed(2)} ms)`,
          target: 'at most 1×',
          met: added('ours') <= added('previous'),
        })
      }
    }
    return rows
  })
