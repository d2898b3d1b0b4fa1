import { readForeground } from '../../../server/herdr/foreground.js'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { Agents } from '../../../server/agents/agents.js'
import { Herdr } from '../../../server/herdr/herdr.js'
import { isReal } from '../../support/herdr/index.js'
import { createScene } from '../../support/scene.js'
import { serveInProcess } from '../../support/serve-in-process.js'
import { until } from '../../support/until.js'

serveInProcess(t)

t.test(
  'reading a screen sends an idle agent no input',
  { skip: !isReal && 'needs real herdr' },
  async (t) => {
    const { home, herdr } = await createScene(t, ['a'], { serve: false })
    const [agent, input] = ['claude', 'input'].map((name) => join(home.path, name))
    // The alternate screen, with mouse reports on.
    const script = `stty raw -echo; printf '\\033[?1049h\\033[?1000h\\033[?1006h\\033[1mready\\033[0m\\r\\n> '; cat >'${input}'`
    writeFileSync(agent, `#!/bin/sh\n${script}\n`, { mode: 0o755 })
    await herdr.type('w1:p1', agent)
    await until(async () => {
      const { pane } = await herdr.call('pane.get', { pane_id: 'w1:p1' })
      return pane.agent === 'claude' && pane.agent_status === 'idle'
    }, 'an idle agent')
    t.match(
      await new Herdr(herdr.socket, async (job) => readForeground(job, new Agents()), '/nonexistent').screen(
        'w1:p1',
      ),
      /^\n*ready\n>\s*$/,
    )
    await herdr.call('pane.send_text', { pane_id: 'w1:p1', text: 'end' })
    t.equal(await until(() => /.*end/s.exec(readFileSync(input, 'utf8'))?.[0]), 'end')
  },
)

t.test('a message that a toast would cut is left for a popup', async (t) => {
  const config = '[ui.toast]\ndelivery = "herdr"'
  const { herdr } = await createScene(t, ['a'], { serve: false, config })
  await herdr.attach()
  const ours = new Herdr(herdr.socket, async (job) => readForeground(job, new Agents()), '/nonexistent')
  t.same([await ours.toast('t', 'x'.repeat(241)), await ours.toast('t', 'x'.repeat(240))], [false, true])
})
