import { join } from 'node:path'
import { readCopy } from '../../agents/reading/manifest.js'
import { versionOf, type ListedTranscript } from '../../agents/reading/listing.js'
import { copyIdsIn } from '../../store/copies-folder.js'
import { transcriptIdOf } from './ids.js'

/** The kept copies whose originals have gone. They are indexed in their place. */
export function lastCopiesIn(folder: string, originals: ListedTranscript[]): ListedTranscript[] {
  const ids = new Set(copyIdsIn(folder))
  for (const original of ids.size > 0 ? originals : []) ids.delete(transcriptIdOf(original))
  const unnamed = new Set(originals.flatMap(({ sessionId, path }) => (sessionId ? [] : path)))
  return [...ids].flatMap((id) => {
    const copy = join(folder, id)
    try {
      const { origin, stamp, changedAt, parts } = readCopy(copy)
      const listed = { ...origin, copy, key: copy, changedAt, bytes: parts[0]?.size ?? 0 }
      return unnamed.has(origin.path) ? [] : { ...listed, stamp: `${versionOf(origin.agent)} ${stamp}` }
    } catch {
      // The keeper reports a copy that is damaged.
      return []
    }
  })
}
