import { readFileSync, symlinkSync } from 'node:fs'
import t from 'tap'
import { packageRoot } from '../../../common/release.js'
import { createHookedTerminal, needsTerminal } from '../../support/hooked-terminal.js'
import { hookedShells } from '../../support/real-shells.js'
import { eventually } from '../../support/until.js'

const zshHooks = `zshaddhistory() { print -n a >>~/calls; [[ $1 != *private* ]] }
more() { print -n b >>~/calls }; zshaddhistory_functions+=(more)`

/** A profile, and lines that are typed first. */
const ways = {
  bash: [
    ['', ''],
    ['HISTIGNORE="*private*"'],
    ['', 'set +o history'],
    ['', 'unset HISTFILE'],
    ['', 'HISTFILE=/dev/null'],
  ],
  zsh: [
    ['setopt hist_reduce_blanks', ''],
    ['HISTORY_IGNORE="(ls|*private*)"'],
    [zshHooks],
    ['', 'unset HISTFILE'],
    ['', 'fc -p'],
    ['', 'HISTSIZE=0'],
  ],
  fish: [
    ['', ''],
    ['', 'set fish_private_mode 1'],
    ['', `set fish_history ''`],
  ],
}

for (const shell of hookedShells) {
  for (const [profile, turnOff] of ways[/(bash|zsh|fish)$/.exec(shell)[0]]) {
    const way = turnOff === '' ? 'a leading space' : (turnOff ?? profile.split('\n')[0])
    t.test(`${shell}: ${way} leaves only the program's name`, needsTerminal(shell), async (t) => {
      const { home, enter, start, read, runs, stored, startServer } = await createHookedTerminal(t, {
        shell,
        profile,
      })
      await enter('true first')
      if (turnOff) await enter(turnOff)
      const program = await start(`${turnOff === '' ? ' ' : ''}PORT=1 serve private`)
      const { pid, startId } = program
      t.strictSame(program, { name: 'serve', pid, startId, argv: ['serve'], kept: 'hidden' })
      t.equal((await read()).hook.isHistoryOff, !!turnOff)
      startServer()
      t.strictSame((await read()).program, program)
      t.match(await runs(), [{ line: 'true first' }])
      t.notMatch(JSON.stringify(await runs()) + stored(), 'serve private')
      if (profile === zshHooks) t.equal(readFileSync(`${home.path}/calls`, 'utf8'), 'abab')
    })
  }

  t.test(
    `${shell}: a hidden agent keeps its account and flags, but no wrapper`,
    needsTerminal(shell),
    async (t) => {
      const { start, press } = await createHookedTerminal(t, {
        shell,
        profile: shell.endsWith('bash') ? 'HISTCONTROL=ignoreboth' : '',
      })
      t.has(await start(' CLAUDE_CONFIG_DIR=/work claude --model opus private'), {
        agent: 'claude',
        account: '/work',
        flags: ['--model', 'opus'],
        wrapper: undefined,
      })
      await press('\x03')
      t.strictSame((await start(' cd . && ANTHROPIC_BASE_URL=private claude')).wrapper, { kept: 'hidden' })
    },
  )
}

for (const [shell, setting] of [
  ['bash', 'HISTFILE=/dev/null'],
  ['bash', 'HISTSIZE=0'],
  ['zsh', 'HISTFILE= ZDOTDIR=~/stock'],
])
  t.test(`${setting} ${shell} starts a shell whose history is off`, needsTerminal(shell), async (t) => {
    const { enter, start, read, write } = await createHookedTerminal(t, { shell })
    write('stock/.zshrc', `PS1='$ '; source ${packageRoot}/shell/hook.zsh`)
    await enter(`${setting} ${shell}`)
    t.has(await start('serve private'), { argv: { length: 1 }, kept: 'hidden' })
    t.ok((await read()).hook.isHistoryOff)
  })

t.test('a zsh that never had a history file is recorded', needsTerminal('zsh'), async (t) => {
  const { start } = await createHookedTerminal(t, { shell: 'zsh', profile: 'unset HISTFILE' })
  t.has(await start('serve a'), { typed: { line: 'serve a' } })
})

for (const hook of [true, false])
  t.test(
    `ignore_commands hides a job ${hook ? 'with' : 'without'} the hook`,
    needsTerminal('bash'),
    async (t) => {
      const { start, runs } = await createHookedTerminal(t, { hook, ignore_commands: ['serve *'] })
      t.has(await start('serve private'), { argv: { length: 1 }, kept: 'hidden', typed: undefined })
      t.same(await runs(), [])
    },
  )

t.test(
  'ignore_folders hides lines in a folder that is reached through a link',
  needsTerminal('bash'),
  async (t) => {
    const { home, enter, runs } = await createHookedTerminal(t, { ignore_folders: ['~/vault'] })
    symlinkSync(home.directory('vault'), `${home.path}/link`)
    for (const line of ['cd link', 'echo private', 'cd', 'true']) await enter(line)
    // A line is passed on only once the links in its folder have been followed.
    await eventually(t, async () => (await runs()).map(({ line }) => line), ['cd link', 'true'])
  },
)
