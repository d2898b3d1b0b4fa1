// Which names a conversation's parts may have. They may come from another host, so nothing else decides where one is written.
import { basename } from 'node:path'
import { adapters, formsOf } from '../adapters.js'
import { namePattern } from '../parsing.js'
import type { ConversationParts, Part } from '../reading/parts.js'

const isPlain = (name: string) => name.split('/').every((step) => !/^\.{0,2}$|\p{Cc}/u.test(step))

function fits(pattern: string, name: string): boolean {
  const [wanted, steps] = [pattern.split('/'), name.split('/')]
  return (
    wanted.length === steps.length &&
    wanted.every((each, index) => namePattern(each).test(steps[index] ?? ''))
  )
}

/** Returns the transcript. Throws unless each part is one of this very conversation, among the account's transcripts. */
export function requireOwnNames({ agent, sessionId, parts }: ConversationParts): Part {
  const [transcript] = parts
  if (!transcript) throw new Error('It has no transcript.')
  const sideFolder = adapters.get(agent)?.carrying?.sideFolderOf?.(transcript.name)
  const isTranscript = (name: string) =>
    formsOf(agent).some(({ files }) => files.some((pattern) => fits(pattern, name)))
  const isOwn = (part: Part) => {
    if (part === transcript)
      return (
        part.role === 'transcript' &&
        isTranscript(part.name) &&
        basename(part.name).includes(basename(sessionId))
      )
    if (part.role === 'side') return sideFolder !== undefined && part.name.startsWith(`${sideFolder}/`)
    return part.role === 'base' && isTranscript(part.name)
  }
  const stray = parts.find((part) => !isPlain(part.name) || !isOwn(part))
  if (stray) throw new Error(`${JSON.stringify(stray.name)} is no file of this conversation of ${agent}.`)
  return transcript
}
