import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'smol-toml'
import t from 'tap'
import { packageRoot } from '../../../common/release.js'
import { createNewUser } from '../../support/setup.js'
import { inTerminal, withoutTmux } from '../../support/tmux.js'

for (const own of ['', '[session]\nresume_agents_on_restore = true # mine\n']) {
  t.test(
    `only a yes to its own question hands resuming to retrace or puts output on disk, and undo takes it back${own && ', from a stated true'}`,
    { skip: withoutTmux },
    async (t) => {
      const { home, herdr, retrace, cli, config, appendConfig } = await createNewUser(t)
      appendConfig(own)
      const before = config()
      await cli(['setup', '--yes'])
      t.same([parse(config()).session, existsSync(retrace.locations.settings)], [parse(own).session, false])

      const settings = '[agents.mine]\nprogram = "mine"\n'
      retrace.configure(settings)
      const terminal = await inTerminal(
        home,
        [process.execPath, join(packageRoot, 'dist/retrace.js'), 'setup'],
        { env: herdr.paneEnv, height: 50 },
      )
      await terminal.shows(/Add it\?/)
      await terminal.press('Enter')
      await terminal.shows(/in herdr's place\?/)
      await terminal.press('y', 'Enter')
      await terminal.shows(/Keep it on disk\?/)
      await terminal.press(own ? 'y' : 'n', 'Enter')
      await terminal.shows(/retrace resumes your agents/)
      t.has(parse(config()), { session: { resume_agents_on_restore: false } })
      t.same(parse(readFileSync(retrace.locations.settings, 'utf8')), {
        auto_restore: true,
        ...(own && { keep_last_lines: 'disk' }),
        ...parse(settings),
      })

      await cli(['setup', '--undo', '--yes'])
      t.same([config(), readFileSync(retrace.locations.settings, 'utf8')], [before, settings])
    },
  )
}
