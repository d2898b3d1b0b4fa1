// What can happen to one agent. Each step says when it is possible, and leaves in `agent` what the oracle needs.
import { delay } from '../../bench/support.js'
import { until } from '../../test/support/until.js'

export const home = 'w1:p1'
export const stayMs = 3000

async function during(work) {
  const before = Date.now()
  await work()
  return [before, Date.now()]
}

/** Goes to the agent's pane, does `work` there, and goes home. */
async function within(agent, work) {
  const stay = { entered: await during(() => agent.desk.focus(agent.paneId)) }
  agent.stays.push(stay)
  await work()
  stay.left = await during(() => agent.desk.focus(home))
}

/** Waits for the reply to show, and for herdr to have seen the turn end. */
async function replied({ desk, paneId, turn }) {
  await desk.shows(paneId, new RegExp(`Heard ${turn.words.length} words`))
  await desk.reaches(paneId, /idle|done/)
}

async function begin(agent, command?) {
  const { desk, paneId } = agent
  const held = new Promise((resolve) => (agent.release = resolve))
  agent.turn = await desk.say(paneId, { until: held, command })
  await desk.reaches(paneId, /working/)
  Object.assign(agent, { phase: 'working', asks: Boolean(command) })
}

const beginQuestion = (agent) => begin(agent, `touch asked-${agent.turn.words.length}`)

async function release(agent) {
  agent.release()
  await (agent.asks ? agent.desk.reaches(agent.paneId, /blocked/) : replied(agent))
  agent.phase = agent.asks ? 'waiting' : 'idle'
}

export function noteEnd(agent, phase) {
  agent.stops.push({ at: Date.now() })
  agent.phase = phase
}

/** herdr draws nothing and tells of nothing while it ends a pane's processes, which can take it most of a second. */
async function standingStill({ standstills }, work) {
  const standstill = [Date.now(), Infinity]
  standstills.push(standstill)
  await work().finally(() => (standstill[1] = Date.now()))
}

async function close(agent) {
  noteEnd(agent, 'ended')
  await standingStill(agent, () => agent.desk.herdr.call('pane.close', { pane_id: agent.paneId }))
  agent.paneId = undefined
}

async function stop(agent) {
  agent.stops.push({ at: Date.now(), isByUser: true })
  await agent.desk.press(agent.paneId, '\x1b')
  await agent.desk.reaches(agent.paneId, /idle|done/)
  agent.stops.at(-1).seenAt = Date.now()
  agent.phase = 'idle'
}

/** On a crowded machine a request may run out of time, and the user asks again. */
const on = ({ desk, id }, action) =>
  until(() => desk.retrace.post(`${desk.base}/conversations/${id}/${action}`), `the ${action}`, 60_000)

/** A resume takes the focus, and the user goes straight home. */
async function resume(agent) {
  const { desk } = agent
  let homeAt = Date.now()
  const resumed = on(agent, 'resume')
  const hasMoved = async () => {
    const askedAt = Date.now()
    if ((await desk.focused()).pane_id !== home) return true
    homeAt = askedAt
  }
  await Promise.all([
    resumed,
    until(hasMoved, 'the resume to take the focus', 90_000).then(async () => {
      agent.stays.push({ entered: [homeAt, Date.now()], left: await during(() => desk.focus(home)) })
    }),
  ])
  agent.paneId = (await resumed).herdrPaneId
  await desk.known(agent.paneId)
  agent.id = (await desk.conversationIn(agent.paneId)).id
  agent.phase = 'idle'
}

const isIn =
  (...phases) =>
  ({ phase }) =>
    phases.includes(phase)
const mayAsk = ({ phase, desk }) => phase === 'idle' && !desk.traits.neverAsks
const hasPane = ({ paneId }) => paneId !== undefined
const willReply = ({ phase, asks }) => phase === 'working' && !asks

/** Each is `[weight, when it is possible, what it does]`. These happen while the user is elsewhere. */
export const unwatchedSteps = {
  'quick turn': [
    3,
    isIn('idle'),
    async (agent) => replied(Object.assign(agent, { turn: await agent.desk.say(agent.paneId) })),
  ],
  work: [5, isIn('idle'), begin],
  'work towards a question': [3, mayAsk, beginQuestion],
  question: [3, mayAsk, (agent) => beginQuestion(agent).then(() => release(agent))],
  'end of work': [6, isIn('working'), release],
  approval: [
    2,
    isIn('waiting'),
    async (agent) => {
      // A question that has only just been drawn may drop its answer.
      await delay(agent.desk.isReal ? 1000 : 0)
      await agent.desk.press(agent.paneId, '\r')
      await replied(agent)
      agent.phase = 'idle'
    },
  ],
  close: [1, isIn('idle', 'working', 'waiting'), close],
  kill: [
    1,
    isIn('working', 'waiting'),
    async (agent) => {
      const pids = await agent.desk.jobIn(agent.paneId)
      noteEnd(agent, 'ended')
      for (const pid of pids) process.kill(pid, 'SIGKILL')
      await until(async () => !(await agent.desk.jobIn(agent.paneId)).includes(pids[0]), 'the agent to die')
    },
  ],
}

/** These ask the server. */
export const requestSteps = {
  park: [1, isIn('idle'), (agent) => on(agent, 'park').then(() => (agent.phase = 'ended'))],
  reader: [
    1,
    ({ phase, isChecked, readAt = 0, stops }) =>
      phase === 'ended' && isChecked && readAt <= (stops.at(-1)?.at ?? 0),
    async (agent) => {
      await agent.desk.retrace.post(`${agent.desk.base}/records/${agent.id}/seen`)
      agent.readAt = Date.now()
    },
  ],
}

export const glance = [4, hasPane, (agent) => within(agent, () => delay(agent.dice.below(300)))]

/** These take the focus. Nothing can know of a stay while no server runs. */
export const focusSteps = {
  glance,
  stay: [4, hasPane, (agent) => within(agent, () => delay(stayMs))],
  'watch a reply': [3, willReply, (agent) => within(agent, () => release(agent).then(() => delay(stayMs)))],
  'leave as it replies': [
    3,
    willReply,
    (agent) => within(agent, () => delay(stayMs).then(agent.release)).then(() => release(agent)),
  ],
  'watch a reply and close': [
    2,
    willReply,
    async (agent) => {
      const stay = { entered: await during(() => agent.desk.focus(agent.paneId)) }
      await release(agent).then(() => delay(stayMs))
      agent.stays.push({ ...stay, left: await during(() => close(agent)) })
      await agent.desk.focus(home)
    },
  ],
  // The real agents each need other keys to stop in mid-turn.
  interruption: [
    3,
    ({ phase, desk }) => phase === 'waiting' || (phase === 'working' && !desk.isReal),
    (agent) => within(agent, () => stop(agent)),
  ],
  resume: [12, isIn('ended'), resume],
}
