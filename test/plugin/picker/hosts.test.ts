import t from 'tap'
import { createLinkedHerdrs } from '../../support/linked-herdrs.js'
import { serveInProcess } from '../../support/serve-in-process.js'
import { withoutSshd } from '../../support/ssh.js'
import { withoutTmux } from '../../support/tmux.js'
import { until } from '../../support/until.js'
import { openPicker } from './scene.js'

serveInProcess(t)

const options = { skip: withoutTmux || withoutSshd }

t.test('it acts on another host and says so, and copies from one that is away', options, async (t) => {
  const { there, here, devbox, laptop } = await createLinkedHerdrs(t)
  await there.herdr.type('w2:p1', 'echo from afar')
  // The picker asks for a preview only once.
  await until(async () => (await there.retrace.cli(['show', 'w2:p1'])).stdout.includes('from afar'))

  const picker = await openPicker(here)
  await picker.shows(/^OPEN · devbox$/m)
  await picker.search('devbox billing')
  await picker.shows(/echo from afar/)
  await picker.press('Enter')
  await picker.shows(/Focused billing › 1 in devbox/)
  t.equal((await there.focused()).pane_id, 'w2:p1')

  const stale = await openPicker(here)
  await stale.search('billing')
  devbox.wire.cut()
  await laptop.sees('ssh:devbox', 'offline')
  await stale.press('Enter')
  await stale.shows(/devbox is offline, so nothing was done/, /any key goes back/)
  await stale.press('Space')
  t.notMatch(await stale.shows(/> billing.*devbox \(offline\)/, /enter copy here/), /forget/)
  await stale.press('Enter')
  await stale.ended()
  t.match(await here.focused(), { cwd: /billing$/ })
  t.equal((await here.shape()).length, 2)
})
