import { shutdownWindowMs } from '../model/exits.js'
import type { Program } from '../model/program.js'
import type { HerdrPane } from '../model/workspace.js'

/** The program that a shutdown at `at` took from the pane, though it was seen to end first. */
export function programCutShort(pane: HerdrPane, at: number): Program | undefined {
  const { signalled, conversations: [current] = [] } = pane
  if (signalled && at - signalled.at <= shutdownWindowMs) return signalled.program
  const wasCutShort = current?.endedAt !== undefined && at - current.endedAt <= shutdownWindowMs
  return wasCutShort ? { name: current.agent, agent: current.agent, pid: current.pid } : undefined
}
