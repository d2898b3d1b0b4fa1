import type { TranscriptAddress } from '../messages.js'
import { bytesAt } from './bytes.js'
import { contentOf, linksOf } from './chain.js'
import { bytesOfFrames, unpackFrame } from './frames.js'
import { framesOf, readCopy } from './manifest.js'
import { formOf } from './open.js'
import type { ConversationParts, Part } from './parts.js'

/** A kept copy, for putting it back. Throws unless all of it has the right checksums. */
export function openCopy(folder: string): ConversationParts {
  const { origin, parts } = readCopy(folder)
  const opened = parts.map((part): Part => {
    const { name, role, size, changedAt } = part
    const frames = framesOf(folder, part)
    for (const frame of frames) unpackFrame(frame)
    const bytes = bytesOfFrames(frames)
    return { name, role, size, changedAt, read: (into, position) => bytes.read(into, position) }
  })
  return { agent: origin.agent, sessionId: origin.sessionId, parts: opened }
}

/** Whether the account has only a start of what the copy has: a transcript that was cut, or a fork without its parent. */
export function isBehindCopy({ agent, account, path }: TranscriptAddress, folder: string): boolean {
  const [form, { parts }] = [formOf(agent, path), readCopy(folder)]
  const [kept] = parts
  if (form.kind !== 'lines' || !kept) return false
  const there = contentOf(path)
  const lacksBase = linksOf(form, account, path).length <= parts.filter(({ role }) => role === 'base').length
  if (there.size > kept.size || (there.size === kept.size && !lacksBase)) return false
  return framesOf(folder, kept).every((frame) => {
    const piece = bytesAt(
      there,
      frame.position,
      Math.max(0, Math.min(frame.size, there.size - frame.position)),
    )
    return piece.length === 0 || piece.equals(unpackFrame(frame).subarray(0, piece.length))
  })
}
