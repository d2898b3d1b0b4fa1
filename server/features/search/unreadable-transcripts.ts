import type { Warning } from '../../../common/internal.js'
import { counted } from '../../../common/text.js'

const mostNamed = 3

/** An agent may change its form at any update, and search would then lose its conversations in silence. */
export function unreadableWarnings(paths: string[]): Warning[] {
  if (paths.length === 0) return []
  const files = [...new Set(paths)].sort()
  const more = files.length > mostNamed ? ` and ${files.length - mostNamed} more` : ''
  const text = `No message could be read from ${counted(paths.length, 'transcript')}: ${files.slice(0, mostNamed).join(', ')}${more}`
  return [{ kind: 'unreadableTranscripts', text }]
}
