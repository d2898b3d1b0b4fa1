import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'smol-toml'
import t from 'tap'
import { packageRoot } from '../../../common/release.js'
import { serveInProcess } from '../../support/serve-in-process.js'
import { createNewUser } from '../../support/setup.js'
import { inTerminal, withoutTmux } from '../../support/tmux.js'
import { transcriptOf } from '../../support/transcripts.js'

serveInProcess(t)

const options = { skip: withoutTmux }

async function userAtTerminal(t) {
  const user = await createNewUser(t)
  const { home, herdr, retrace } = user
  await user.link()
  return {
    ...user,
    settings: () => parse(readFileSync(retrace.locations.settings, 'utf8')),
    has: (name) => existsSync(join(home.path, name)),
    async setUp({ early = [], ...size } = {}) {
      const setup = [process.execPath, join(packageRoot, 'dist/retrace.js'), 'setup']
      // The terminal types these itself, so that they are there before setup starts.
      const typeEarly = early.map((key) => `tmux send-keys ${key}; `).join('')
      // tmux's notice of a dead pane would push the first line off the screen.
      const command = ['sh', '-c', `${typeEarly}"$@"; cat`, 'sh', ...setup]
      const terminal = await inTerminal(home, command, { env: herdr.paneEnv, height: 40, ...size })
      await terminal.shows(/Enter sets up/)
      return terminal
    },
  }
}

t.test(
  'Enter takes every row, a second run shows them as done, and undo takes all back',
  options,
  async (t) => {
    const { home, retrace, cli, config, settings, has, setUp } = await userAtTerminal(t)
    home.directory('.codex')
    const [before, own] = [config(), '[agents.mine]\nprogram = "mine"\n']
    retrace.configure(own)
    const changed = () => ['.bashrc', '.codex/herdr-agent-state.sh', '.local/bin/retrace'].map(has)

    const terminal = await setUp()
    t.same((await terminal.rows()).slice(2, 10), [
      "> [x] Go back and reopen by key      herdr's config",
      '  [x] Keep commands as typed         ~/.bashrc',
      "  [x] Resume agents as launched      herdr's config and retrace's",
      '  [x] Bring Codex back               ~/.codex',
      "  [x] Search past conversations      retrace's index",
      "  [x] Keep output through reboots    retrace's config",
      "  [ ] Keep every conversation        retrace's data",
      '  [x] Use retrace from a shell       ~/.local/bin',
    ])
    t.same(changed(), [false, false, false])
    await terminal.press('Enter')
    await terminal.shows(/A new bash has reported/, /Done\./)
    t.same(changed(), [true, true, true])
    t.has(parse(config()), { session: { resume_agents_on_restore: false } })
    t.same(settings(), { auto_restore: true, keep_last_lines: 'disk', ...parse(own) })

    const again = await setUp()
    t.equal((await again.rows()).join('\n').match(/✓/g).length, 6)
    await again.press('Enter')
    await again.shows(/There is nothing to change/)

    const undone = await cli(['setup', '--undo', '--yes'])
    t.has(undone, { code: 0, stderr: '' })
    t.match(undone.stdout, /before the undo, still with retrace's lines, is in .*\.bak/)
    t.same(changed(), [false, false, false])
    t.same([config(), readFileSync(retrace.locations.settings, 'utf8')], [before, own])
  },
)

t.test('Space leaves a row out, Esc leaves all, and an early Enter does nothing', options, async (t) => {
  const { config, settings, has, setUp } = await userAtTerminal(t)
  const before = config()
  const declined = await setUp({ early: ['Enter'] })
  await declined.press('Escape')
  await declined.shows(/Nothing was changed/)
  t.equal(config(), before)

  const terminal = await setUp()
  await terminal.press('Down', 'Space', 'Down', 'Space', 'Down', 'Space')
  await terminal.shows(/> \[ \] Search past conversations/, /Indexes your agents' transcripts/)
  await terminal.press('Enter')
  await terminal.shows(/Done\./)
  t.same([has('.bashrc'), parse(config()).session], [false, undefined])
  t.match(config(), 'retrace.picker')
  t.same(settings(), { search_transcripts: false, keep_last_lines: 'disk' })

  const again = await setUp()
  await again.press('Down', 'Down', 'Space', 'Enter')
  await again.shows(/Done\./)
  t.same(settings(), { auto_restore: true, keep_last_lines: 'disk' }, 'the index can be had again')
})

t.test('keeping every conversation is offered with its space, and can be undone', options, async (t) => {
  const { home, cli, settings, setUp } = await userAtTerminal(t)
  transcriptOf(home, 'pi').tool(randomBytes(1e6).toString('hex'))
  const terminal = await setUp()
  const rows = await terminal.rows()
  const row = rows.findIndex((each) =>
    /\[ \] Keep every conversation +retrace's data, about 1(\.\d)? MB/.test(each),
  )
  await terminal.press(...Array(row - 2).fill('Down'), 'Space', 'Enter')
  await terminal.shows(/Done\./)
  t.equal(settings().keep_transcripts, 'all')
  await cli(['setup', '--undo', '--yes'])
  t.same(settings(), {})
})

t.test('a narrow screen cuts no word, and names no file that setup will not edit', options, async (t) => {
  const { home, setUp } = await userAtTerminal(t)
  home.directory('.config/opencode')
  symlinkSync(join(home.path, 'elsewhere'), join(home.path, '.bashrc'))
  writeFileSync(join(home.path, 'elsewhere'), '')
  const screen = (await (await setUp({ width: 52 })).rows()).join('\n')
  t.match(screen, /as typed +you add the lines\n.*as launched +herdr and retrace\n.*back +…\/opencode\n/)
})

t.test("in a small popup each row can be reached, and the user's own settings stay", options, async (t) => {
  const { home, retrace, settings, setUp } = await userAtTerminal(t)
  for (const name of ['a', 'b', 'c', 'd', 'e', 'account-with-a-long-name-日本語'])
    home.directory(`.claude-${name}/projects`)
  retrace.configure('keep_last_lines = "never"\nauto_restore = false')
  const terminal = await setUp({ width: 50, height: 18 })
  await terminal.shows(/Set up retrace/, /── \d more ↓/, /Bring Claude Code back +….*name-日本語/)
  await terminal.press('PageDown', 'Space')
  await terminal.shows(
    /Set up retrace/,
    /> {2}- {2}Keep output through reboots/,
    /as you set it/,
    /Esc cancels/,
  )
  await terminal.resize(100, 50)
  await terminal.press('Enter')
  await terminal.shows(/Done\./)
  t.same(settings(), { keep_last_lines: 'never', auto_restore: false })
})
