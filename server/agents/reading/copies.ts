import { bytesOfFrames, unpackFrame } from './frames.js'
import { framesOf, readCopy } from './manifest.js'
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
