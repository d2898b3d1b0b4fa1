// Six agents and a long test run are left at work. The user comes back, and presses the next key again and again.
import { deepEqual } from 'node:assert/strict'
import { delay } from '../../bench/support.js'
import { until } from '../../test/support/until.js'
import { createUnreadDesk } from '../agents/unread-desk.js'
import { stayMs } from './steps.js'

/** In the order in which their turns end. With a reboot the last one's does not. */
const jobs = [
  { name: 'docs', line: 'pi' },
  { name: 'api', line: 'claude', command: 'touch approved' },
  { name: 'web', line: 'codex' },
  { name: 'infra', line: 'opencode', command: 'touch approved' },
  { name: 'cli', line: 'claude' },
  { name: 'sdk', line: 'codex --no-daemon' },
]

export async function comingBack(t, { reboots, ...options }) {
  const names = ['home', ...jobs.map(({ name }) => name), 'tests']
  const desk = await createUnreadDesk(t, { names, simulated: false, herdrResumes: true, ...options })
  const { herdr, retrace, states } = desk
  const desks = {
    claude: desk,
    ...Object.fromEntries(['codex', 'pi', 'opencode'].map((kind) => [kind, desk.beside(kind)])),
  }
  const agents = jobs.map((job, index) => ({
    ...job,
    desk: desks[job.line.split(' ')[0]],
    paneId: `w${index + 2}:p1`,
  }))
  await desk.link()
  let client = await herdr.attach()

  await desk.start('w8:p1', `sh -c 'sleep 11; echo 2 tests failed; exit 1'`)
  for (const agent of agents) {
    const { desk, paneId, line, command } = agent
    await desk.begin(paneId, line)
    await desk.say(paneId, { command, until: new Promise((resolve) => (agent.release = resolve)) })
    await desk.reaches(paneId, /working/)
  }
  for (const { desk, name, paneId, command, release } of reboots ? agents.slice(0, -1) : agents) {
    release()
    const wanted = `${name} ${command ? 'waiting' : 'finished'}`
    await desk.waitFor(paneId, async () => (await states()).includes(wanted), wanted)
  }
  await until(async () => (await states()).includes('tests failed'), 'the test run to fail', 30_000)

  const finished = ['docs finished', 'web finished', 'cli finished']
  let wanted = ['api waiting', 'infra waiting', ...finished, 'sdk finished', 'tests failed']
  if (reboots) {
    await desk.observed()
    await herdr.saved()
    await retrace.kill()
    await herdr.crash()
    await client.detach()
    await herdr.start()
    client = await herdr.attach()
    const toast = until(
      async () => (await client.screen()).includes('3 agents finished unseen, 3 were cut off'),
      'the toast',
      90_000,
    )
    await desk.inStep()
    await Promise.all([toast, desk.restore({ run: ['all'] })])
    for (const { desk, paneId } of agents) await desk.known(paneId)
    await herdr.call('popup.close').catch(() => undefined)
    // They were cut off at once, so any order is right.
    const cutOff = (await states()).slice(0, 3)
    deepEqual(cutOff.toSorted(), ['api cut_off', 'infra cut_off', 'sdk cut_off'])
    wanted = [...cutOff, ...finished, 'tests failed']
  }
  await delay(stayMs)
  deepEqual(await states(), wanted)

  for (const entry of wanted) {
    const workspace = `w${names.indexOf(entry.split(' ')[0]) + 1}`
    await client.press('shift+f')
    await until(async () => (await desk.focused()).workspace_id === workspace, `the key to go to ${entry}`)
    await delay(stayMs)
  }
  await desk.listed(...wanted.filter((entry) => entry.endsWith('waiting')))
}
