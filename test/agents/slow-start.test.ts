// opencode draws nothing while another process holds its lock.
import { existsSync, rmSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import t from 'tap'
import { createDesk } from '../../trials/agents/desk.js'
import { needs } from '../support/real-shells.js'
import { eventually } from '../support/until.js'

const locks = '.local/state/opencode/locks'
const notUpYet = 'Started in w2:p1, but it is not up yet and may still fail. Look at that pane.\n'
const heldBy = (pid, createdAt, host = hostname()) => JSON.stringify({ pid, hostname: host, createdAt })

t.test(
  "parking removes the lock that its export has left, and no other process's",
  needs('bash'),
  async (t) => {
    const desk = await createDesk(t, 'opencode')
    await desk.converse('w2:p1')
    const [noPid, later] = [2 ** 30, new Date(Date.now() + 3_600_000)]
    const others = {
      live: heldBy(process.pid, later),
      older: heldBy(noPid, new Date(0)),
      elsewhere: heldBy(noPid, later, 'a-container'),
      unwritten: '',
    }
    for (const [name, holder] of Object.entries(others)) desk.write(`${locks}/${name}.lock/meta.json`, holder)
    t.has(await desk.on('w2:p1', 'park'), { code: 0 })
    const isThere = (name) => existsSync(join(desk.home.path, locks, `${name}.lock`))
    t.same(['install', ...Object.keys(others)].filter(isThere), Object.keys(others))
  },
)

// These wait out the 30 s for which a start is watched, so they do that together.
t.jobs = 2

t.test('an agent that has drawn nothing is not said to be resumed', needs('bash'), async (t) => {
  const desk = await createDesk(t, 'opencode')
  const words = await desk.converse('w2:p1')
  await desk.on('w2:p1', 'park')
  desk.write(`${locks}/install.lock/meta.json`, heldBy(process.pid, new Date()))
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
  t.has(await desk.on('w2:p1', 'resume'), { code: 0, stdout: 'focused in w2:p1.\n' })
  await desk.press('w2:p1', 'n\r')
  await desk.ended('w2:p1')
  t.has(await desk.conversationIn('w2:p1'), { parked: true })
  wrapper('')
  t.has(await desk.on('w2:p1', 'resume'), { code: 0, stdout: 'resumed in w2:p1.\n' })
  t.match(await desk.remembers('w2:p1', words, 'at the next try'), words)
})
