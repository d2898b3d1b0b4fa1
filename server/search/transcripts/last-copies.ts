import { join } from 'node:path'
import type { Account } from '../../agents/messages.js'
import { readCopy } from '../../agents/reading/manifest.js'
import { versionOf, type ListedTranscript } from '../../agents/reading/listing.js'
import { copyIdsIn } from '../../store/copies-folder.js'
import { transcriptIdOf } from './ids.js'

/** The kept copies whose originals have gone. They are indexed in their place. */
export function lastCopiesIn(
  folder: string,
  originals: ListedTranscript[],
  accounts: Account[],
): ListedTranscript[] {
  const ids = copyIdsIn(folder)
  const rivals = new Map<string, ListedTranscript[]>(ids.map((id) => [id, []]))
  for (const original of ids.length > 0 ? originals : []) rivals.get(transcriptIdOf(original))?.push(original)
  const unnamed = new Set(originals.flatMap(({ sessionId, path }) => (sessionId ? [] : path)))
  const hasOneAccount = ({ agent }: Account) => accounts.filter((each) => each.agent === agent).length === 1
  return [...rivals].flatMap(([id, its]) => {
    if (its.some(hasOneAccount)) return []
    const copy = join(folder, id)
    try {
      const { origin, stamp, changedAt, parts } = readCopy(copy)
      const bytes = parts[0]?.size ?? 0
      // An account that the conversation has been carried from keeps an older transcript.
      const isThere =
        unnamed.has(origin.path) || its.some((each) => each.account === origin.account || each.bytes >= bytes)
      return isThere
        ? []
        : { ...origin, copy, key: copy, changedAt, bytes, stamp: `${versionOf(origin.agent)} ${stamp}` }
    } catch {
      // The keeper reports a copy that is damaged.
      return []
    }
  })
}
