// Whether two files of one conversation have gone separate ways.
import { shellWord } from '../../../common/text.js'
import type { LinesForm } from '../forms.js'
import { isMessage } from '../reading/masking.js'
import { recordsOfLines } from '../reading/records.js'
import { piecesOf, type Content } from './drafts.js'

/** The start of the line in which they first differ. Nothing if they agree up to `end`, or to the end of one. */
export function partingOf(ours: Content, theirs: Content, end = Infinity): number | undefined {
  const length = Math.min(end, ours.size, theirs.size)
  const others = piecesOf(theirs, length)
  let [at, lineStart] = [0, 0]
  for (const piece of piecesOf(ours, length)) {
    const other = others.next().value as Buffer
    const same = piece.equals(other)
      ? piece
      : piece.subarray(
          0,
          piece.findIndex((byte, index) => byte !== other[index]),
        )
    if (same.includes('\n')) lineStart = at + same.lastIndexOf('\n') + 1
    if (same !== piece) return lineStart
    at += piece.length
  }
  return undefined
}

function hasMessagesFrom(position: number, content: Content, form: LinesForm): boolean {
  for (const { parsed } of recordsOfLines(form, { ...content, fingerprint: () => '' }).from(position))
    if (isMessage(parsed)) return true
  return false
}

/**
 * Whether our transcript has anything to add to the one at `path`. Throws if it has, and cannot. An agent writes notes
 * whenever it is opened, so two files can differ though only one has been spoken in.
 */
export function addsTo(path: string, ours: Content, theirs: Content, form: LinesForm): boolean {
  const parting = partingOf(ours, theirs)
  if (parting === undefined) return theirs.size < ours.size
  if (parting > 0 && !hasMessagesFrom(parting, ours, form)) return false
  const cure = `mv ${shellWord(path)} ${shellWord(`${path}.old`)}`
  if (parting > 0 && !hasMessagesFrom(parting, theirs, form))
    throw new Error(
      `It has been opened here since, and retrace replaces no file of an agent. Nothing was said, so no message is lost if you first run: ${cure}`,
    )
  throw new Error(
    `It has gone on differently in ${path}, so nothing was written. To give up what was said there, first run: ${cure}`,
  )
}
