// Which agent is asking. Agents tell their servers little, and each something else.
import { join } from 'node:path'
import { adapters } from '../../agents/adapters.js'
import { jsonIn, textIn } from '../../agents/parsing.js'
import { callersHerdr, type Context } from '../../http/context.js'
import { conversationOf } from '../../model/bindings.js'
import { locatePane, openPanes } from '../../model/tree.js'
import type { Pane } from '../../model/workspace.js'
import { filesAtAGlance, orIfUnknown } from '../../platform/outside/files.js'
import { processOf } from '../../platform/processes.js'
import { transcriptIdOf } from '../../search/transcripts/ids.js'
import type { HerdrPartition } from '../../store/partition.js'
import type { AskedByAgent } from './schemas.js'
import { scopeAround, type FolderScope } from './scope.js'

export interface AskingAgent {
  scope: FolderScope
  herdr?: HerdrPartition
  /** Of the pane that the agent fills. */
  paneId?: string
  isOwn: (conversation: { agent?: string; sessionId?: string }) => boolean
}

/** This needs no pane, so it also knows an agent outside herdr, or one that another has started. */
async function sessionInProcessFile({ transcripts, indexing }: Context, pid: number) {
  const paths = [...adapters].flatMap(([agent, { processFile }]) => {
    const seen = indexing.data.accounts.flatMap((each) => (each.agent === agent ? each.account : []))
    const accounts = new Set([transcripts.accountOf({ agent }) ?? [], seen].flat())
    return processFile ? [...accounts].map((account) => join(account, processFile(pid))) : []
  })
  const texts = await Promise.all(
    paths.map((path) => filesAtAGlance.smallText(path).catch(orIfUnknown(undefined))),
  )
  return texts.map((text) => textIn(jsonIn(text).sessionId)).find(Boolean)
}

const runningIn = (pane?: Pane) => pane && conversationOf(pane, pane.program)

/** A pane's id in the environment is the last resort, since it stays as it was when the pane moves. */
async function placeOf(context: Context, { sessionId, agentPid, herdrSocket, herdrPaneId }: AskedByAgent) {
  const open = context.sessions
    .live()
    .flatMap(({ partition }) => openPanes(partition.records.data).map(({ pane }) => ({ partition, pane })))
  const runningAs = (pid?: number) =>
    pid ? open.find(({ pane: { program } }) => [program?.pid, program?.innerPid].includes(pid)) : undefined
  const holder = sessionId ? open.find(({ pane }) => runningIn(pane)?.sessionId === sessionId) : undefined
  const pid = Number(agentPid)
  const found =
    holder ??
    runningAs(pid) ??
    (pid ? runningAs((await processOf(pid).catch(() => undefined))?.group) : undefined)
  if (found) return found
  const partition = callersHerdr(context, herdrSocket)
  const named = partition && herdrPaneId ? locatePane(partition.records.data, herdrPaneId) : undefined
  return { partition, pane: named?.pane }
}

export async function askerOf(context: Context, asked: AskedByAgent): Promise<AskingAgent> {
  const [scope, { partition, pane }, stated] = await Promise.all([
    scopeAround(context, asked.cwd),
    placeOf(context, asked),
    asked.sessionId ?? (asked.agentPid ? sessionInProcessFile(context, Number(asked.agentPid)) : undefined),
  ])
  const inPane = runningIn(pane)?.sessionId
  const own = stated ?? inPane
  return {
    scope,
    herdr: partition,
    // A daemon, or an agent that another has started, runs under a pane that is not its own.
    paneId: pane?.program?.agent && (inPane ?? own) === own ? pane.id : undefined,
    isOwn: ({ agent = '', sessionId = '' }) =>
      own !== undefined && transcriptIdOf({ agent, sessionId }) === transcriptIdOf({ agent, sessionId: own }),
  }
}
