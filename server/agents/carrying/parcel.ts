// A conversation as one file, on its way between two hosts: a line of JSON that lists its parts, and then those.
import { Type } from 'typebox'
import { Check } from 'typebox/schema'
import { jsonIn } from '../parsing.js'
import { bytesAt, bytesOfBuffer, bytesOfFile } from '../reading/bytes.js'
import type { ConversationParts, Part } from '../reading/parts.js'
import { writeDraft } from './drafts.js'

const longestListBytes = 8 * 1024 * 1024

const ListSchema = Type.Object({
  parts: Type.Array(
    Type.Object({
      name: Type.String({ maxLength: 1024 }),
      role: Type.Enum(['transcript', 'base', 'side']),
      size: Type.Integer({ minimum: 0 }),
    }),
  ),
})

/** Returns the new file in `folder`. */
export function writeParcel(folder: string, { parts }: ConversationParts): string {
  const list = { parts: parts.map(({ name, role, size }) => ({ name, role, size })) }
  return writeDraft(folder, [bytesOfBuffer(Buffer.from(`${JSON.stringify(list)}\n`)), ...parts])
}

export function partsInParcel(path: string): Part[] {
  const bytes = bytesOfFile(path)
  const start = bytesAt(bytes, 0, Math.min(bytes.size, longestListBytes))
  let end = start.indexOf('\n') + 1
  const list = jsonIn(String(start.subarray(0, end)))
  if (!Check(ListSchema, list)) throw new Error('What came is no conversation.')
  const parts = list.parts.map(({ name, role, size }): Part => {
    const from = (end += size) - size
    const read = (into: Buffer, at: number) => bytes.read(into.subarray(0, Math.max(0, size - at)), from + at)
    return { name, role, size, read, changedAt: Date.now() }
  })
  if (end !== bytes.size) throw new Error('It did not come whole.')
  return parts
}
