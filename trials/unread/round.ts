// One round: a herdr with agents of four kinds. Things happen to all of them at once, and then the list is checked.
import { existsSync, readFileSync } from 'node:fs'
import { delay } from '../../bench/support.js'
import { until } from '../../test/support/until.js'
import { createUnreadDesk } from '../agents/unread-desk.js'
import { diceOf } from '../proven/set-up.js'
import { hasUnheardStop, newsOf, noteBlindness, statesOf } from './oracle.js'
import { focusSteps, glance, home, noteEnd, requestSteps, stayMs, unwatchedSteps } from './steps.js'

const kinds = ['claude', 'codex', 'pi', 'opencode']
const sampleMs = 700
const lastSteps = 8
/** Some agents date a reply from just before they ask the model. */
const datingMs = 1000

class Violation extends Error {}

const logOf = ({ retrace: { locations } }) =>
  existsSync(locations.log) ? readFileSync(locations.log, 'utf8').slice(-1500) : ''

async function seat(desk, name, index, seed) {
  const paneId = `w${index + 2}:p1`
  // Real Codex's daemon would go on with a turn that the trial has cut off.
  const words = await desk.converse(
    paneId,
    desk.isReal && desk.agent === 'codex' ? 'codex --no-daemon' : desk.agent,
  )
  const { id, sessionId } = await desk.conversationIn(paneId)
  return {
    desk,
    name,
    paneId,
    id,
    sessionId,
    firstWord: words[0],
    turn: { words },
    dice: diceOf(seed),
    phase: 'idle',
    stops: [],
    stays: [],
    story: [],
    justified: new Set(),
  }
}

/** Takes one of the steps that are possible for any of these agents. Returns that agent, and the step's promise. */
function takeStep({ counts }, dice, steps, agents) {
  const choices = Object.entries(steps).flatMap(([name, [weight, isPossible, take]]) =>
    agents.filter(isPossible).flatMap((agent) => Array(weight).fill({ name, agent, take })),
  )
  if (choices.length === 0) return {}
  const { name, agent, take } = dice.oneOf(choices)
  counts.steps += 1
  counts[name] = (counts[name] ?? 0) + 1
  note(agent, name)
  return { agent, done: take(agent).finally(() => (agent.isChecked = false)) }
}

const note = (agent, what) => agent.story.push(`${new Date().toISOString().slice(14, 23)} ${what}`)

function violation(kind, agent, item, wanted) {
  const found = item ? JSON.stringify(item) : 'not listed'
  const story = agent?.story.slice(-lastSteps).join('\n    ') ?? ''
  return new Violation(
    `${kind}: ${agent?.desk.agent} ${agent?.name} in ${agent?.desk.home.path} is ${found}, and not ${wanted}.\n    ${story}`,
  )
}

/** A conversation has an id for each pane that it has been in, so its session tells whose an item is. */
async function listOf({ desk, sessionIds }) {
  const items = await desk.unread()
  if (items.some(({ id }) => !sessionIds.has(id)))
    for (const { id, paneId, sessionId } of await desk.conversations())
      sessionIds.set(id, sessionId).set(paneId, sessionId)
  return items.map((item) => ({ ...item, sessionId: sessionIds.get(item.id) }))
}

/** Whatever is listed, at any moment, must have been unread at the last check or have happened since. */
async function sample(round) {
  const { desk, agents, checkedAt } = round
  const justify = () => {
    for (const agent of agents) {
      const news = newsOf(agent, desk.model.turns)
      if (news?.at >= checkedAt) agent.justified.add(news.state)
    }
  }
  justify()
  const items = await listOf(round).catch(() => undefined)
  justify()
  for (const item of checkedAt === round.checkedAt ? (items ?? []) : []) {
    const agent = agents.find(({ sessionId }) => sessionId === item.sessionId)
    if (!agent?.justified.has(item.state)) throw violation('Unread with nothing new', agent, item, 'absent')
  }
  return items
}

/** Waits until the list is what the oracle says. */
async function check(round) {
  const { desk, agents, counts } = round
  const log = desk.model.turns
  const itemOf = (agent, items) => items.find(({ sessionId }) => sessionId === agent.sessionId)
  const faultIn = (items) =>
    agents.flatMap((agent) => {
      const [item, wanted, { line = '', askedAt = 0 } = {}] = [
        itemOf(agent, items),
        statesOf(agent, log),
        newsOf(agent, log),
      ]
      if (!wanted.includes(item?.state)) {
        const kind = !item ? 'Missed' : wanted[0] ? 'Wrong state' : 'Unread with nothing new'
        return violation(kind, agent, item, wanted[0] ?? 'absent')
      }
      // A line is read when the list is asked for, so the item of an earlier turn would pass for this one's.
      if (item && Date.parse(item.since) < askedAt - datingMs)
        return violation('Missed', agent, item, 'of its last turn')
      return item && !(item.line ?? '').includes(line) ? violation('Wrong line', agent, item, line) : []
    })[0]
  const deadline = Date.now() + 20_000
  for (;;) {
    const items = await sample(round)
    const fault = items ? faultIn(items) : new Error('The server does not answer.')
    if (!fault) {
      for (const agent of agents)
        if (hasUnheardStop(agent, log) && itemOf(agent, items)) round.wronglyListed.add(agent.turn)
      counts.unheard = round.wronglyListed.size
      break
    }
    if (Date.now() > deadline) throw fault
    await delay(sampleMs / 2)
  }
  for (const agent of agents) {
    const wanted = statesOf(agent, log)
    counts[wanted.length > 1 ? 'unsure' : (wanted[0] ?? 'nothing')] += 1
    Object.assign(agent, { justified: new Set(wanted), isChecked: true })
  }
  round.checkedAt = Date.now()
}

async function startServer({ retrace, inStep }) {
  if (retrace.isStopped()) await retrace.serve()
  await inStep()
}

/** The focus is left in an agent's pane, so that herdr's start puts it there again. */
async function reboot(round, { isPowerCut, endsServer }) {
  const { desk, agents, dice } = round
  const { herdr, retrace } = desk
  const running = agents.filter(({ phase }) => phase !== 'ended')
  const inFront = running.length > 0 && !retrace.isStopped() ? dice.oneOf(running) : undefined
  const before = Date.now()
  if (inFront) await desk.focus(inFront.paneId)
  const entered = [before, Date.now()]
  if (isPowerCut) await herdr.saved()
  const stoppingAt = Date.now()
  agents.forEach(noteBlindness)
  if (endsServer && !retrace.isStopped()) await retrace.kill()
  for (const agent of running) noteEnd(agent, 'idle')
  for (const agent of agents)
    note(agent, `${isPowerCut ? 'power cut' : 'shutdown'}${agent === inFront ? ', in front' : ''}`)
  await (isPowerCut ? herdr.crash() : herdr.stop())
  inFront?.stays.push({ entered, left: [stoppingAt, Date.now()], isEndedByReboot: true })
  if (!retrace.isStopped()) await until(async () => (await desk.summary()).status === 'offline')

  await herdr.start()
  await startServer(desk)
  await desk.restore({ run: ['all'] })
  await Promise.all(
    agents.map(async (agent) => {
      const find = async () =>
        (await desk.conversations()).find(({ sessionId }) => sessionId === agent.sessionId)
      if (running.includes(agent))
        await until(async () => (await find()).running, `${agent.name} to be resumed`, 90_000)
      const { id, running: isRunning, herdrPaneId } = await find()
      Object.assign(agent, { id, paneId: herdrPaneId, phase: isRunning ? 'idle' : 'ended' })
      if (isRunning) await agent.desk.known(herdrPaneId)
    }),
  )
  await delay(stayMs)
  await desk.focus(home)
  // A move within a second of a restore would pass for the restore's.
  await desk.seen()
}

async function playTurn(round, isLast = false) {
  const { desk, agents, dice, counts } = round
  const [killsServer, reboots] = [isLast || dice.oneIn(5), isLast || dice.oneIn(6)]
  const kill = () => (agents.forEach(noteBlindness), desk.retrace.kill())
  const killing = killsServer && delay(dice.below(1500)).then(kill)
  if (killsServer) for (const agent of agents) note(agent, 'the server is killed')
  const { agent: inFront, done } = takeStep(round, dice, killsServer ? { glance } : focusSteps, agents)
  const elsewhere = async (agent) => {
    const steps = killsServer ? unwatchedSteps : { ...unwatchedSteps, ...requestSteps }
    for (let left = agent.dice.below(3); left > 0; left--) {
      await takeStep(round, agent.dice, steps, [agent]).done
      // A state that is over before the next sample was there all the same.
      const news = newsOf(agent, desk.model.turns)
      if (news?.at >= round.checkedAt) agent.justified.add(news.state)
    }
  }
  await Promise.all([killing, done, ...agents.filter((agent) => agent !== inFront).map(elsewhere)])
  if (reboots) await reboot(round, { isPowerCut: dice.oneIn(2), endsServer: !dice.oneIn(3) })
  else if (killsServer) await startServer(desk)
  counts.kills += Number(killsServer)
  counts.reboots += Number(reboots)
  counts.steps += Number(killsServer) + Number(reboots)
  await check(round)
}

/** Returns what it has counted, and why it ended early if it did. */
export async function playRound(t, { size, seed, agentCount, ...options }) {
  const names = Array.from({ length: agentCount }, (_, index) => `agent${index + 1}`)
  const desk = await createUnreadDesk(t, { names: ['home', ...names], simulated: false, ...options })
  const counts = {
    steps: 0,
    kills: 0,
    reboots: 0,
    waiting: 0,
    cut_off: 0,
    finished: 0,
    nothing: 0,
    unsure: 0,
    unheard: 0,
  }
  const round = {
    desk,
    agents: [],
    dice: diceOf(seed * 100),
    counts,
    checkedAt: 0,
    sessionIds: new Map(),
    wronglyListed: new Set(),
  }
  let isPlaying = true
  const play = async () => {
    await check(round)
    while (isPlaying && counts.steps < size) await playTurn(round)
    if (isPlaying) await playTurn(round, true)
  }
  const watch = async () => {
    while (isPlaying) await sample(round).then(() => delay(sampleMs))
  }
  try {
    const desks = kinds.map((kind) => (kind === desk.agent ? desk : desk.beside(kind)))
    const standstills = []
    for (const [index, name] of names.entries()) {
      const agent = await seat(desks[(seed + index) % kinds.length], name, index, seed * 100 + index + 1)
      round.agents.push({ ...agent, standstills })
    }
    await Promise.race([play(), watch()])
    return { counts }
  } catch (error) {
    return {
      counts,
      fault: `Seed ${seed}, step ${counts.steps}. ${error instanceof Violation ? error.message : `${error.stack}\n${logOf(desk)}`}`,
    }
  } finally {
    isPlaying = false
  }
}
