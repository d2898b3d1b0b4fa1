import { deepEqual, equal, match } from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { median, timed } from '../../bench/support.js'
import { residentMb } from '../usage.js'
import { createDesk } from './desk.js'

export async function parkingGuards(t, program) {
  const desk = await createDesk(t, program)
  const refuses = async (reason) => {
    for (const command of [['park'], ['resume', '--restart']]) {
      const { code, stderr } = await desk.on('w2:p1', ...command)
      equal(code, 1, `${command} of ${desk.agent}, though ${reason}`)
      match(stderr, reason)
    }
    equal(await desk.isRunning('w2:p1'), true)
  }
  await desk.begin('w2:p1')
  if (desk.traits.namesSessionFirst) {
    await desk.waitFor('w2:p1', () => desk.conversationIn('w2:p1'), 'its session')
    await refuses(/no transcript/)
  }
  await desk.say('w2:p1')
  await desk.known('w2:p1')

  const unsent = await desk.draft('w2:p1')
  await refuses(/has not been sent/)
  let answer
  await desk.send('w2:p1', unsent, { until: new Promise((resolve) => (answer = resolve)) })
  await (desk.traits.whileWorking ? desk.shows('w2:p1', /Working/) : desk.reaches('w2:p1', /working/))
  await refuses(/is working/)
  answer()

  if (desk.traits.neverAsks) return
  await desk.say('w2:p1', { command: 'touch approved && sleep 600' })
  await desk.reaches('w2:p1', /blocked/)
  await refuses(/waiting for an answer/)
  if (!desk.traits.leavesTasks) return
  await desk.press('w2:p1', '\r')
  await desk.waitFor('w2:p1', () => existsSync(`${desk.home.path}/b/approved`), 'the command to start')
  await desk.waitFor('w2:p1', async () => (await desk.input('w2:p1')) === '', 'the input box')
  await refuses(/is running \S+ \(pid/)
}

const residentOf = (pids) =>
  pids.reduce((sum, pid) => sum + (existsSync(`/proc/${pid}/exe`) ? residentMb(pid) : 0), 0)

/** Returns the share of memory freed, and the time to wake beside that of typing the same command. */
export async function parking(t, program, rounds = 1) {
  const desk = await createDesk(t, program, { herdrResumes: true })
  let words = await desk.converse('w2:p1')
  await desk.link()
  await desk.visit('w2:p1')
  const client = await desk.herdr.attach()
  const park = async () => {
    await desk.loaded('w2:p1', words)
    await desk.known('w2:p1')
    const { code, stderr } = await desk.on('w2:p1', 'park')
    equal(code, 0, stderr)
    await desk.shows('w2:p1', /Parked: .*\n.*wakes? it.*\s+\$\s*$/)
  }
  const untilUp = (start) =>
    timed(async () => {
      await start()
      await desk.waitFor('w2:p1', async () => (await desk.input('w2:p1')) === '', 'the input box')
    })

  const job = await desk.jobIn('w2:p1')
  const heldMb = residentOf(job)
  await park()
  const freed = 1 - residentOf(job) / heldMb
  const [{ command }] = await desk.offers()
  const times = { woken: [], typed: [] }
  for (let round = 0; round < rounds; round++) {
    times.typed.push(await untilUp(() => desk.herdr.type('w2:p1', command)))
    await park()
    times.woken.push(await untilUp(() => client.press('d')))
    words = await desk.remembers('w2:p1', words, 'after waking')
    await park()
  }

  for (const reboot of [1, 2]) {
    await desk.reboot()
    await desk.herdr.attach()
    deepEqual((await desk.restore({ run: ['all'] })).items, [], `reboot ${reboot}`)
    await desk.shows('w2:p1', /Parked: /)
    equal((await desk.conversationIn('w2:p1')).parked, true)
  }
  equal((await desk.on('w2:p1', 'resume')).code, 0)
  await desk.remembers('w2:p1', words, 'after two reboots')
  deepEqual(await desk.offers(), [])
  return { heldMb, freed, wokenMs: median(times.woken), typedMs: median(times.typed) }
}
