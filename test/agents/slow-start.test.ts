// opencode draws nothing while another process holds its lock.
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { createDesk } from '../../trials/agents/desk.js'
import { needs } from '../support/real-shells.js'
import { eventually } from '../support/until.js'

const locks = '.local/state/opencode/locks'
const notUpYet = 'It is starting in w2:p1, but is not up yet and may still fail. Look at that pane.\n'

t.test(
  "parking leaves no lock of opencode's, and its launcher has its own state",
  needs('bash'),
  async (t) => {
    const desk = await createDesk(t, 'opencode')
    await desk.converse('w2:p1')
    desk.write('.local/state/launcher/trusted', 'yes\n')
    desk.write('real/opencode', desk.read('bin/opencode'), 0o755)
    const notesTrust = 'cat "${XDG_STATE_HOME:-$HOME/.local/state}/launcher/trusted" >~/"$1.log"'
    desk.write('bin/opencode', `#!/bin/sh\n${notesTrust}\nexec ~/real/opencode "$@"\n`, 0o755)
    t.has(await desk.on('w2:p1', 'park'), { code: 0 })
    t.equal(desk.read('export.log'), 'yes\n')
    t.equal(desk.read('.local/state/launcher/trusted'), 'yes\n')
    t.notOk(existsSync(join(desk.home.path, locks)))
  },
)

t.test('a conversation that wakes in another pane is parked no more', needs('bash'), async (t) => {
  const desk = await createDesk(t, 'claude')
  await desk.converse('w2:p1')
  await desk.on('w2:p1', 'park')
  await desk.start('w2:p1', 'sleep 999')
  t.match((await desk.on('w2:p1', 'resume')).stdout, /^resumed in w2:p2/)
  t.same(await desk.offers(), [])
})

// These wait out the 30 s for which a start is watched, so they do that together.
t.jobs = 2

t.test('an agent that has drawn nothing is not said to be resumed', needs('bash'), async (t) => {
  const desk = await createDesk(t, 'opencode')
  const words = await desk.converse('w2:p1')
  await desk.on('w2:p1', 'park')
  desk.write(`${locks}/install.lock/meta.json`, '{}')
  t.has(await desk.on('w2:p1', 'resume'), { code: 0, stdout: notUpYet })
  rmSync(join(desk.home.path, locks), { recursive: true })
  t.match(await desk.remembers('w2:p1', words, 'once the lock is free'), words)
  await eventually(t, desk.offers, [])
})

t.test('behind a wrapper that asks, it is started once and stays parked', needs('bash'), async (t) => {
  const desk = await createDesk(t, 'opencode')
  const wrapper = (first) => desk.write('bin/router', `#!/bin/sh\n${first}\nexec opencode "$@"\n`, 0o755)
  wrapper('')
  const words = await desk.converse('w2:p1', 'router')
  await desk.on('w2:p1', 'park')
  wrapper('echo Go on?; read answer; exit 7')
  t.has(await desk.on('w2:p1', 'resume'), { code: 0, stdout: notUpYet })
  const isOnlyFocused = async (when) =>
    t.has(
      JSON.parse((await desk.on('w2:p1', 'resume', '--json')).stdout),
      { outcome: 'focused', starting: true },
      when,
    )
  await isOnlyFocused('while it asks')
  await desk.retrace.stop()
  await desk.retrace.serve().then(desk.inStep)
  await isOnlyFocused('under the next server')
  await desk.press('w2:p1', '\x1a').then(() => desk.ended('w2:p1'))
  await isOnlyFocused('while it is suspended')
  await desk.start('w2:p1', 'fg')
  await desk.press('w2:p1', 'n\r')
  await desk.ended('w2:p1')
  t.has(await desk.conversationIn('w2:p1'), { parked: true })
  wrapper('')
  t.has(await desk.on('w2:p1', 'resume'), { code: 0, stdout: 'resumed in w2:p1.\n' })
  t.match(await desk.remembers('w2:p1', words, 'at the next try'), words)
})
