import { basename, dirname } from 'node:path'
import type { Warning } from '../../../common/internal.js'
import { counted } from '../../../common/text.js'

const mostNamed = 3

/** An agent may change its form at any update, and search would then lose its conversations in silence. */
export function unreadableWarnings(all: string[], copiesFolder: string): Warning[] {
  const paths = all.filter((path) => dirname(path) !== copiesFolder)
  const aboutCopies = all
    .filter((path) => dirname(path) === copiesFolder)
    .slice(0, mostNamed)
    .map((copy): Warning => ({
      kind: 'copies',
      text: `The kept copy ${copy} is damaged, and its transcript has gone.`,
      about: `Put that folder back from a backup, or: retrace forget ${basename(copy)}`,
    }))
  if (paths.length === 0) return aboutCopies
  const files = [...new Set(paths)].sort()
  const more = files.length > mostNamed ? ` and ${files.length - mostNamed} more` : ''
  const text = `No message could be read from ${counted(paths.length, 'transcript')}: ${files.slice(0, mostNamed).join(', ')}${more}`
  return [{ kind: 'unreadableTranscripts', text }, ...aboutCopies]
}
