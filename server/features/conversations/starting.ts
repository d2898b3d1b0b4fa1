// What resuming and forking on request have in common.
import { Problem } from '../../http/problem.js'
import type { Conversation } from '../../model/conversation.js'
import type { AgentStart } from '../../panes/agent-start.js'
import type { Delivery } from '../../panes/launcher.js'
import { reasonFor } from '../../panes/reasons.js'
import type { Failure } from '../../panes/resumer.js'
import { files } from '../../platform/outside/files.js'

const slowestShellMs = 20_000

/** What `plan` gives for the conversation's directory or the chosen one. Throws if that is sure to fail. */
export async function usableStart(
  { agent, cwd: recorded = '' }: Conversation,
  chosen: string | undefined,
  plan: (cwd: string) => Promise<AgentStart | undefined>,
): Promise<AgentStart> {
  const wanted = chosen ?? recorded
  const cwd = wanted && (await files.usableDirectory(wanted))
  const start = await plan(cwd ?? '')
  if (!start)
    throw new Problem('not_resumable', `Add [agents.${agent}] with a "resume" list to the settings.`)
  if (start.refusal)
    throw new Problem(start.refusal.code, `${agent} was not started: ${start.refusal.reason}.`)
  if (!cwd)
    throw new Problem('directory_missing', `The directory ${wanted} is missing. Give another with --cwd.`)
  return start
}

export const deliveryOf = ({ launch }: AgentStart): Delivery => ({
  order: { launch, runs: true, isOurs: true },
  isAskedFor: true,
  patienceMs: slowestShellMs,
})

export function problemOf(failure: Failure, { conversation: { agent }, launch }: AgentStart): Problem {
  if (failure.result === 'ended')
    return new Problem('resume_failed', `${agent} ended at once: ${failure.said}`)
  const code = failure.result === 'missing' ? 'program_not_found' : 'resume_failed'
  return new Problem(code, `${agent} was not started: ${reasonFor(failure.result, launch)}.`)
}
