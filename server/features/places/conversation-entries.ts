import { basename } from 'node:path'
import { isoTime } from '../../http/schemas.js'
import { partitionConversations, validConversations } from '../../model/bindings.js'
import type { Conversation } from '../../model/conversation.js'
import { pathLabel } from '../../model/labels.js'
import type { Records } from '../../model/records.js'
import { isParked } from '../../model/to-run.js'
import { panesIn, type PanePlace } from '../../model/tree.js'
import type { ConversationRows } from './conversation-rows.js'
import type { Folders } from './folders.js'
import type { UnplacedEntry } from './schemas.js'

const lastUse = ({ endedAt, boundAt }: Conversation) => endedAt ?? boundAt

/** The conversations that no place stands for, newest first. */
export function conversationEntries(
  records: Records,
  rows: ConversationRows,
  folders?: Folders,
): UnplacedEntry[] {
  const places = panesIn(records.workspaces).filter(({ pane }) => pane.conversations)
  const held: { conversation: Conversation; place?: PanePlace }[] = [
    ...places.flatMap((place) =>
      validConversations(place.pane.conversations).map((conversation) => ({ conversation, place })),
    ),
    ...partitionConversations(records),
  ]
  return held
    .sort((a, b) => lastUse(b.conversation) - lastUse(a.conversation))
    .flatMap(({ conversation, place }) => {
      const own = rows.take(conversation)
      if (!own) return []
      const parked = isParked(place?.pane, conversation) || undefined
      const entry: UnplacedEntry = {
        id: conversation.id,
        kind: 'conversation',
        section: 'conversations',
        action: 'resume',
        label: place ? pathLabel(place, 'pane') : basename(conversation.cwd ?? '') || conversation.agent,
        detail: rows.textOf(conversation),
        cwd: conversation.cwd,
        branch: place?.workspace.worktree?.branch,
        at: isoTime(lastUse(conversation)),
        ...own,
        paneId: place?.pane.id,
        agent: true,
        forgettable: true,
        note: parked && 'parked',
        parked,
      }
      folders?.wantTranscript(entry, conversation)
      return entry
    })
}
