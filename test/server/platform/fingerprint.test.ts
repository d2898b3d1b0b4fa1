import { spawn } from 'node:child_process'
import { once } from 'node:events'
import t from 'tap'
import { procFingerprint, usesProc } from '../../../server/platform/proc.js'
import { until } from '../../support/until.js'

t.test(
  "a pane's fingerprint stays while it sleeps, and changes with what it runs",
  { skip: !usesProc && 'needs /proc' },
  async (t) => {
    const shell = spawn('sh', { detached: true })
    t.teardown(() => process.kill(-shell.pid, 'SIGKILL'))
    const read = () => procFingerprint(shell.pid)
    const atRest = () =>
      until(async () => {
        const first = await read()
        return first === (await read()) && first
      })
    const run = (line) => Promise.all([once(shell.stdout, 'data'), shell.stdin.write(`${line}\n`)])

    const idle = await atRest()
    await run('cd /; echo')
    const moved = await atRest()
    t.not(moved, idle)
    await run('sleep 100 & echo')
    t.not(await atRest(), moved)
    await run(`sh -c 'sleep 100 & echo; wait' &`)
    t.equal(await read(), undefined, 'a grandchild could change unseen')
  },
)
