// opencode draws nothing while another process holds its lock.
import { existsSync, rmSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import t from 'tap'
import { createDesk } from '../../trials/agents/desk.js'
import { needs } from '../support/real-shells.js'

const locks = '.local/state/opencode/locks'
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

t.test('an agent that has drawn nothing is not said to be resumed', needs('bash'), async (t) => {
  const desk = await createDesk(t, 'opencode')
  const words = await desk.converse('w2:p1')
  await desk.on('w2:p1', 'park')
  desk.write(`${locks}/install.lock/meta.json`, heldBy(process.pid, new Date()))
  t.has(await desk.on('w2:p1', 'resume'), {
    code: 0,
    stdout: 'Started in w2:p1, but it has drawn nothing yet and may still fail.\n',
  })
  rmSync(join(desk.home.path, locks), { recursive: true })
  t.match(await desk.remembers('w2:p1', words, 'once the lock is free'), words)
})
