// Parking and restarting are the only things that end a user's process, and both do it here.
import { setTimeout as delay } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import { adapters } from '../../agents/adapters.js'
import { ownProcesses, taskOf } from '../../agents/tasks.js'
import type { Context } from '../../http/context.js'
import { Problem } from '../../http/problem.js'
import { conversationOf } from '../../model/bindings.js'
import type { Conversation } from '../../model/conversation.js'
import type { HerdrPane } from '../../model/workspace.js'
import { inputOf, styledScreenOf } from '../../panes/agents/watch-agent.js'
import { ProcessTree } from '../../platform/process-tree.js'
import { isAlive } from '../../platform/processes.js'
import type { Session } from '../../sessions/session.js'
import { pollUntil } from '../../timing/poll.js'

const slowestEndMs = 10_000
const slowestEchoMs = 3000
const slowestDetectionMs = 5000
/** An agent takes an Enter that follows text at once for part of a paste. */
const pasteMs = 200
/** A process's start is known only to the second. */
const startStepMs = 2000

interface EndingOptions {
  /** Nobody has asked, so any doubt spares the agent. */
  isByClock?: boolean
  /** Runs once every check has passed. They are all made again after it. */
  prepare?: () => Promise<void>
}

const statusReasons: Record<string, string> = {
  working: 'it is working',
  blocked: 'it is waiting for an answer',
}

/** The pids to end, or why the agent must be left alone. What changes fastest is read last. */
async function inspect(
  { agents, transcripts }: Context,
  { herdr }: Session,
  pane: HerdrPane,
  conversation: Conversation,
  { isByClock }: EndingOptions,
): Promise<number[] | string> {
  const { agent, sessionId } = conversation
  const { pid, innerPid = pid, isFollowed } = pane.program ?? {}
  if (isFollowed) return 'its line would go on with another command'
  const transcript = await transcripts.find(conversation)
  if (typeof transcript === 'string') return 'no transcript of it was found'

  const tree = await ProcessTree.read()
  const own = ownProcesses(tree, agents, agent, innerPid)
  const task = await taskOf(tree, own, agent, sessionId)
  if (task) return `it is running ${task.name} (pid ${task.pid})`
  const live = await transcripts.liveTask(transcript, (own[0]?.startedAt ?? 0) - startStepMs)
  if (live !== 'none')
    return live === 'unknown' ? 'its transcript could not be read' : `it has a ${live} task`

  const { program, isPaneCommand } = (await herdr.foreground(pane)) ?? {}
  if (own.length === 0 || program?.agent !== agent || program.pid !== pid)
    return 'it is not in the foreground'
  if (isPaneCommand) return 'its pane would close with it'

  const { inputIn, whileWorking } = adapters.get(agent) ?? {}
  const screen = await styledScreenOf(herdr, pane.herdrId)
  const input = inputIn?.(screen)
  if (input) return 'it holds text that has not been sent'
  if (whileWorking?.test(stripVTControlCharacters(screen))) return 'it is working'
  const { agentStatus = '', isFocused } = (await herdr.pane(pane.herdrId)) ?? {}
  if (statusReasons[agentStatus]) return statusReasons[agentStatus]
  // herdr calls an agent idle at some questions, and those hide the box.
  if (input === undefined && (isByClock || inputIn)) return 'its input box is not showing'
  if (isByClock && (isFocused || !['idle', 'done'].includes(agentStatus))) return 'it may be in use'
  return own.map(({ pid }) => pid)
}

/** Ends the idle agent that runs in the pane, and resolves once its shell is back. */
export async function endAgent(
  context: Context,
  session: Session,
  pane: HerdrPane,
  manner: EndingOptions = {},
): Promise<void> {
  const { herdr, recorder } = session
  const conversation = conversationOf(pane, pane.program)
  const refusal = (reason: string) =>
    new Problem(
      'agent_not_idle',
      `${pane.program?.agent ?? 'The agent'} in ${pane.herdrId} was left running: ${reason}.`,
    )
  if (!conversation) throw refusal('it is suspended, or has not started yet')
  const check = async () => {
    const found = await inspect(context, session, pane, conversation, manner)
    if (typeof found === 'string') throw refusal(found)
    return found
  }
  await check()
  await manner.prepare?.()
  const pids = await check()

  const { quitCommand, quitKeys } = adapters.get(conversation.agent) ?? {}
  if (quitCommand) {
    await herdr.commands.sendKeys(pane.herdrId, quitCommand)
    await delay(pasteMs)
    const holdsIt = async () =>
      (await inputOf(herdr, pane.herdrId, conversation.agent)) === quitCommand.trim()
    if (!(await pollUntil(slowestEchoMs, holdsIt, Boolean)))
      throw refusal(`something was typed beside ${quitCommand.trim()}`)
    await herdr.commands.sendKeys(pane.herdrId, '\r')
    // An agent that is busy drawing may drop an Enter.
    const isWaiting = async () => (await holdsIt()) && pids.every(isAlive)
    if (await pollUntil(slowestEchoMs, isWaiting, (waits) => !waits))
      await herdr.commands.sendKeys(pane.herdrId, '\r')
  } else if (quitKeys) {
    for (const key of quitKeys) await herdr.commands.sendKeys(pane.herdrId, key).then(() => delay(pasteMs))
  } else for (const pid of pids.filter(isAlive)) process.kill(pid, 'SIGTERM')

  const read = () => recorder.foregrounds.read(pane)
  const after = await pollUntil(slowestEndMs, read, (foreground) => !foreground?.program, 50)
  // Until herdr has noticed, it holds the conversation and would seem about to resume it.
  if (!after?.program)
    await pollUntil(
      slowestDetectionMs,
      () => herdr.pane(pane.herdrId),
      (seen) => !seen?.agent,
      50,
    )
  await recorder.refresh()
  if (after?.program) throw refusal(`${after.program.name} did not end within ${slowestEndMs / 1000} s`)
}
