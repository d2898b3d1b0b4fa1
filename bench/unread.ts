import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { buildCommit } from '../test/compatibility/earlier-build.js'
import { createAgentScene } from '../test/server/features/conversations/scene.js'
import { retraceIn } from '../test/support/retrace.js'
import { createScene } from '../test/support/scene.js'
import { transcriptOf } from '../test/support/transcripts.js'
import { createUnreadDesk } from '../trials/agents/unread-desk.js'
import { idleCpuOf, inPercent } from './idle-cpu.js'
import { delay, median, ms, ratioRow, withTeardown } from './support.js'
import { attachTerminal } from './terminal.js'

const turns = 20
/** By then the worker that reads transcripts has ended. */
const longTurnMs = 35_000
const presses = 100
const agents = 25

async function timeOf(check) {
  while (!(await check())) await delay(10)
  return performance.now()
}

function delayRow(measure, times) {
  const slowest = Math.max(...times)
  const result = `${ms(slowest)} at worst of ${times.length}, median ${ms(median(times))}`
  return { measure, result, target: 'within 1 s', met: slowest <= 1000 }
}

async function statusToList(t) {
  const desk = await createUnreadDesk(t, { simulated: false, isReal: false })
  const pane_id = 'w2:p1'
  const lagOf = async (change, status, listed) => {
    const [inHerdr, inList] = await Promise.all([
      timeOf(async () => status.test((await desk.herdr.call('pane.get', { pane_id })).pane.agent_status)),
      timeOf(async () => String(await desk.states()) === listed),
      change(),
    ])
    return Math.max(0, inList - inHerdr)
  }
  await desk.converse(pane_id)
  await desk.listed('b finished')
  const [onto, off] = [[], []]
  for (let turn = 0; turn < turns; turn++) {
    const command = turn % 2 ? 'true' : undefined
    let release
    const plan = { command, until: new Promise((resolve) => (release = resolve)) }
    // Uneven, to meet the server's polls at every phase.
    await delay(500 + ((turn * 370) % 1000))
    off.push(await lagOf(() => desk.say(pane_id, plan), /working/, ''))
    await delay(turn < 2 ? longTurnMs : 1000 + ((turn * 170) % 1000))
    onto.push(await lagOf(release, command ? /blocked/ : /idle|done/, command ? 'b waiting' : 'b finished'))
    if (command) await desk.press(pane_id, '\r')
    await desk.listed('b finished')
  }
  return [
    delayRow("From herdr's change of status until a reply or a question is listed", onto),
    delayRow('Until an agent that has gone back to work is not', off),
  ]
}

/** Both workspaces are marked, so either key goes to the other one. */
async function nextKey(t) {
  const scene = await createScene(t, ['a', 'b'], { serve: false })
  const terminal = await attachTerminal(scene.home)
  const letters = ['X', 'Y']
  await scene.link()
  await scene.retrace.cli(['endpoint'])
  await scene.inStep()
  for (const [index, letter] of letters.entries()) {
    await scene.herdr.type(`w${index + 1}:p1`, `clear; printf '${letter}%.0s' $(seq 400); echo`)
    await scene.retrace.cli(['mark', `w${index + 1}`])
  }
  await scene.stay('w2', 'w1')
  const times = { F: [], a: [] }
  for (let count = 0; count < 2 * presses; count++) {
    const key = count % 4 < 2 ? 'F' : 'a'
    terminal.send('C-b')
    await delay(300 + ((count * 37) % 100))
    times[key].push(await terminal.press(key, letters[(count + 1) % 2].repeat(10)))
  }
  return [ratioRow('The next key to redraw, against the last key', median(times.F), median(times.a), 1.1)]
}

/** Both servers watch the same herdr, each with a data folder of its own. */
async function idleCost(t) {
  const names = Array.from({ length: agents }, (_, index) => `agent${index}`)
  const scene = await createAgentScene(t, names)
  const { home, retrace } = scene
  for (const [index, name] of names.entries()) {
    const transcript = transcriptOf(home, 'claude', { cwd: home.directory(name) })
    transcript.say('Fix the login.', { at: Date.now() - 61_000 })
    transcript.say('It is fixed.', { role: 'assistant', at: Date.now() - 60_000 })
    await scene.startAgent((await scene.paneIds())[index], transcript.id)
  }
  const root = buildCommit('HEAD', home.directory('without'), (folder) =>
    writeFileSync(join(folder, 'server/features/unread/index.ts'), 'export const addUnread = () => ({})'),
  )
  const without = retraceIn(home, { root, env: { RETRACE_HOME: home.directory('data-without') } })
  await retrace.stop()
  await Promise.all([retrace.serve(), without.serve()])
  const [ours, theirs] = await idleCpuOf([retrace, without])
  const measure = `Idle CPU with ${agents} agents, against the same build with nothing kept as unread`
  return [ratioRow(measure, ours, theirs, 1.1, inPercent)]
}

export const unreadDelay = () => withTeardown(statusToList)
export const unreadKey = () => withTeardown(nextKey)
export const unreadIdle = () => withTeardown(idleCost)
