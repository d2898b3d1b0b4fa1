// Ties a state's subject to the records.
import type { Agents } from '../../agents/agents.js'
import { agentIn } from '../../model/agent-position.js'
import { conversationOf, validConversations } from '../../model/bindings.js'
import type { Conversation } from '../../model/conversation.js'
import type { Launch } from '../../model/launch.js'
import type { Records } from '../../model/records.js'
import { findRecord } from '../../model/tree.js'
import type { Subject } from '../../model/unread.js'
import type { Pane } from '../../model/workspace.js'
import { transcriptIdOf } from '../../search/transcripts/ids.js'
import { mainCommandIn } from '../../shells/main-command.js'

export function paneOf(records: Records, { paneId }: Subject): Pane | undefined {
  const place = findRecord(records, paneId)
  return place?.kind === 'pane' ? place.record : undefined
}

export const conversationIn = (pane: Pane | undefined, { transcriptId }: Subject): Conversation | undefined =>
  validConversations(pane?.conversations).find((each) => transcriptIdOf(each) === transcriptId)

export const startsAgent = (launch: Launch | undefined, { names }: Agents) =>
  agentIn(launch?.argv ?? mainCommandIn(launch?.line ?? '', launch?.shell), names) !== undefined

/** What is running in the pane. */
export function subjectIn(pane: Pane): Subject & { paneId: string } {
  const conversation = pane.program && conversationOf(pane, pane.program)
  return { paneId: pane.id, transcriptId: conversation && transcriptIdOf(conversation) }
}

/** Whether someone who looks at the pane sees it, and not a later conversation. */
export function isShownIn(pane: Pane | undefined, subject: Subject): boolean {
  if (!pane || pane.id !== subject.paneId) return false
  return !subject.transcriptId || conversationIn(pane, subject) === pane.conversations?.[0]
}
