import { faultOfData, largestDraftBytes } from '../model/limits.js'
import { Problem } from './problem.js'

export function requireSmallData(owner: string, data: unknown): void {
  const fault = faultOfData(data)
  if (fault) throw new Problem('data_too_large', `The data of the ${owner} ${fault}.`)
}

export function requireSmallDraft(key: string, text: string): string {
  if (Buffer.byteLength(text) <= largestDraftBytes) return text
  throw new Problem(
    'draft_too_large',
    `The draft of ${JSON.stringify(key)} is larger than ${largestDraftBytes} bytes.`,
  )
}
