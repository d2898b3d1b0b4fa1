import type { Referent } from '../../http/ids.js'
import { Problem } from '../../http/problem.js'
import { panesAt } from '../../model/tree.js'
import { endsByReading, isSameSubject, withItem, withoutItems } from '../../model/unread.js'
import type { Subject, UnreadItem } from '../../model/unread.js'
import { transcriptIdOf } from '../../search/transcripts/ids.js'
import type { Partition } from '../../store/partition.js'

/** A tab or a workspace stands for its panes, and a command for the pane that it ran in. */
export function subjectsOf({ kind, place, conversation }: Referent): Subject[] {
  const paneId = place?.kind === 'pane' ? place.record.id : undefined
  if (conversation) return [{ paneId, transcriptId: transcriptIdOf(conversation) }]
  if (!place) throw new Problem('record_not_found', `That ${kind} has no pane any more.`)
  return panesAt(place).map(({ pane }) => ({ paneId: pane.id }))
}

const isOf = (subjects: Subject[], item: UnreadItem) =>
  subjects.some((subject) => isSameSubject(subject, item))

export const isMarked = ({ unread }: Partition, subjects: Subject[]) =>
  unread.data.items.some((item) => item.state === 'marked' && isOf(subjects, item))

export const mark = ({ unread }: Partition, subject: Subject) =>
  unread.commit((stored) => withItem(stored, { ...subject, state: 'marked', since: Date.now() }))

/** A question stays until it is answered. */
export const markAsRead = ({ unread }: Partition, subjects: Subject[], keepsMark = false) =>
  unread.commit((stored) =>
    withoutItems(
      stored,
      (item) => isOf(subjects, item) && (endsByReading(item) || (item.state === 'marked' && !keepsMark)),
    ),
  )
