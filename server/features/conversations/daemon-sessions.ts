// Works out which pane holds which session, for an agent whose terminals share a daemon. The daemon reports every
// session to the pane that started it, so a session is taken to be in the pane whose screen shows its last message:
//
//   session 1 ends with "fix the login"     w1:p1 shows  › fix the login     gets session 1
//   session 2 ends with "add a test"        w1:p2 shows  › add a test        gets session 2, reported to w1:p1
import { join } from 'node:path'
import { mask } from '../../../common/secrets.js'
import { adapters } from '../../agents/adapters.js'
import type { Transcript } from '../../agents/messages.js'
import { jsonLinesIn, textIn } from '../../agents/parsing.js'
import type { Transcripts } from '../../agents/transcripts.js'
import { allConversations, bind, conversationOf, type ConversationReport } from '../../model/bindings.js'
import { faultOfSessionId, isParentOf, isSameConversation } from '../../model/conversation.js'
import { openPane, openPanes } from '../../model/tree.js'
import type { HerdrPane } from '../../model/workspace.js'
import { files } from '../../platform/outside/files.js'
import type { Session } from '../../sessions/session.js'

/** A report, and the pane that it names. */
export type Reported = ConversationReport & { herdrId?: string }

type ReportedSession = Reported & { transcript?: Transcript }

const historyBytes = 128 * 1024
const mostFromHistory = 6
const comparedCharacters = 80

const squashed = (text: string) => text.replace(/\s+/g, '')

/** Where the screen last shows the session's last message, or -1. */
function placeOn(screen: string, { transcript }: ReportedSession, marker: string): number {
  const { text } = transcript?.lastExchange.user ?? {}
  // The screen shows a secret as it was typed.
  const [start] = text?.split(mask) ?? []
  return start ? screen.lastIndexOf(marker + squashed(start).slice(0, comparedCharacters)) : -1
}

/** Binds to the pane the session that its agent holds, if that can be told. */
export async function findDaemonSession(
  transcripts: Transcripts,
  session: Session,
  paneId: string,
  reported: Reported[] = [],
  isRoutine = false,
): Promise<void> {
  const { herdr, partition } = session
  const pane = openPane(partition.records.data, paneId)
  const { program } = pane ?? {}
  const { agent = '' } = program ?? {}
  const { daemon } = adapters.get(agent) ?? {}
  if (!pane || !program || !daemon) return
  const account = transcripts.accountOf({ ...program, agent }) ?? ''
  const others = openPanes(partition.records.data)
    .map(({ pane }) => pane)
    .filter((other) => other !== pane && other.program?.agent === agent)
  const current = conversationOf(pane, program)
  const boundIn = (other: HerdrPane) => conversationOf(other, other.program)

  const held = session.agents.panes.flatMap(({ herdrId, agentSession }) =>
    agentSession ? { ...agentSession, herdrId } : [],
  )
  const history = await files.readEnd(join(account, daemon.history.file), historyBytes)
  const typedIn = jsonLinesIn(history.toString()).flatMap(
    (line) => textIn(line[daemon.history.sessionField]) ?? [],
  )
  const recent = [...new Set(typedIn.reverse())]
    .slice(0, mostFromHistory)
    .map((sessionId) => ({ agent, sessionId }))
  const candidates: ReportedSession[] = []
  for (const each of [
    ...reported,
    ...held,
    ...recent,
    ...(current ? [{ agent, sessionId: current.sessionId }] : []),
  ]) {
    const isKnown = [...candidates, ...others.map(boundIn)].some((other) => isSameConversation(each, other))
    if (isKnown || each.agent !== agent || faultOfSessionId(each.sessionId) || isParentOf(each, program))
      continue
    const found = await transcripts.find({ ...each, account }, isRoutine)
    if (found !== 'unknown') candidates.push({ ...each, transcript: found === 'missing' ? undefined : found })
  }

  // The scrollback may still show what was said to an agent that has ended since.
  const known = allConversations(partition.records.data)
  const isOver = ({ transcript, ...ref }: ReportedSession) =>
    !isSameConversation(ref, current) &&
    known.some(
      (other) =>
        isSameConversation(ref, other) && (other.endedAt ?? 0) > (transcript?.lastExchange.user?.at ?? 0),
    )
  const screenOf = async ({ herdrId }: HerdrPane) => squashed(await herdr.screen(herdrId))
  const screen = await screenOf(pane)
  const usable = candidates.filter((each) => !each.transcript?.isSubagents && !isOver(each))
  const place = (each: ReportedSession) => placeOn(screen, each, daemon.marker)
  const isHere = ({ transcript }: ReportedSession) => transcript?.cwd === program.cwd
  const isCurrent = (each: ReportedSession) => isSameConversation(each, current)
  const [shown] = usable
    .filter((each) => place(each) >= 0)
    .sort((a, b) => place(b) - place(a) || +isCurrent(b) - +isCurrent(a) || +isHere(b) - +isHere(a))
  // Two new agents that were told the same thing can be told apart only by their folders, or by a later message.
  for (const other of others) {
    const isRival = shown && !boundIn(other) && (!isHere(shown) || other.program?.cwd === program.cwd)
    if (isRival && placeOn(await screenOf(other), shown, daemon.marker) >= 0) return
  }

  // With no message to go by, a report counts if no other pane can be meant.
  const isOnlyMeant = (each: ReportedSession) =>
    each.transcript?.cwd
      ? !current &&
        each.herdrId !== undefined &&
        isHere(each) &&
        others.every((other) => other.program?.cwd !== program.cwd)
      : each.herdrId === pane.herdrId &&
        (!current || others.length === 0) &&
        !pane.conversations?.slice(1).some((old) => isSameConversation(each, old))
  const chosen = shown ?? usable.find(isOnlyMeant)
  if (!chosen || isCurrent(chosen)) return
  const { sessionId, sessionKind, title, transcript, transcriptPath = transcript?.path } = chosen
  await partition.records.edit((next) => {
    const same = openPane(next, paneId)
    if (same && same.program?.pid === program.pid)
      bind(next, same, { agent, sessionId, sessionKind, title, transcriptPath }, Date.now())
  })
}
