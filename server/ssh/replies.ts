import { faultOfShape } from '../../common/json-shape.js'
import { BadReply } from './failures.js'

export const largestReplyBytes = 128 * 1024 * 1024

const storedShape = { depth: 512, values: 5_000_000 }

export function textOf(content: Buffer | undefined): string {
  const fault = content ? faultOfShape(content, storedShape) : 'is missing'
  if (fault) throw new BadReply(fault)
  return String(content)
}

export function parse(content: Buffer | undefined): unknown {
  const text = textOf(content)
  try {
    return JSON.parse(text)
  } catch {
    throw new BadReply('is not JSON')
  }
}
