// The files that make up one conversation: all that its agent needs in order to resume it. Only a worker opens them.
import { lstatSync, statSync } from 'node:fs'
import { basename, join, relative } from 'node:path'
import { adapters } from '../adapters.js'
import type { TranscriptAddress } from '../messages.js'
import { bytesOfFile, type Bytes } from './bytes.js'
import { contentOf, linksOf } from './chain.js'
import { side } from './disk.js'
import { formOf } from './open.js'

/** One file of a conversation, as it was when it was opened. It holds nothing that needs closing. */
export interface Part extends Pick<Bytes, 'size' | 'read'> {
  /** Its path below the account. The folders change when its agent moves it. A file that its agent has packed is unpacked. */
  name: string
  /** `base` is another conversation, which this one goes on from. */
  role: 'transcript' | 'base' | 'side'
  changedAt: number
}

/** Wherever they are read from: an account, a kept copy or another host. The transcript is the first part. */
export interface ConversationParts {
  agent: string
  sessionId: string
  parts: Part[]
}

/** A link is left out, since it may lead to anything. */
function filesIn(path: string): string[] {
  const stats = lstatSync(path, { throwIfNoEntry: false })
  if (stats?.isDirectory()) return side.names(path).flatMap((name) => filesIn(join(path, name)))
  return stats?.isFile() ? [path] : []
}

/** Throws if the transcript cannot be read. */
export function partsOf({ agent, account, path, sessionId }: TranscriptAddress): ConversationParts {
  const form = formOf(agent, path)
  if (form.kind !== 'lines') throw new Error(`retrace knows no way to copy this conversation of ${agent}.`)
  const nameOf = (file: string) => {
    const name = relative(account, file)
    // A setting may have put it outside the account.
    return name.startsWith('../')
      ? join(form.files[0]?.replace(/\/[^/]*$/, '').replaceAll('*', '-') ?? '', basename(file))
      : name
  }
  const partOf = (file: string, role: Part['role']): Part => {
    const bytes = role === 'side' ? bytesOfFile(file) : contentOf(file)
    const name = role === 'side' ? nameOf(file) : nameOf(file).replace(/\.zst$/, '')
    return {
      name,
      role,
      size: bytes.size,
      read: (into, at) => bytes.read(into, at),
      changedAt: statSync(file).mtimeMs,
    }
  }
  const sideFolder = adapters.get(agent)?.carrying?.sideFolderOf?.(path)
  const parts = [
    ...linksOf(form, account, path).map((link, index) => partOf(link.path, index ? 'base' : 'transcript')),
    ...(sideFolder ? filesIn(sideFolder) : []).map((file) => partOf(file, 'side')),
  ]
  return { agent, sessionId, parts }
}
