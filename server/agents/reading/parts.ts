// The files that make up one conversation: all that its agent needs in order to resume it. Only a worker opens them.
import { lstatSync, statSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { adapters, formsOf } from '../adapters.js'
import type { DatabaseForm, Form } from '../forms.js'
import type { TranscriptAddress } from '../messages.js'
import { bytesOfBuffer, bytesOfFile, type Bytes } from './bytes.js'
import { contentOf, linksOf } from './chain.js'
import { databaseAt } from './database.js'
import { side } from './disk.js'
import { Exporter } from './exporting.js'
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

function exportOf(
  { agent, account, path, sessionId }: TranscriptAddress,
  form: DatabaseForm,
  program?: string,
): Part {
  const [session] = form.sessions(databaseAt(path), sessionId)
  const content = new Exporter({ agent, account, path }, session?.generation, program).export(sessionId)
  return {
    ...bytesOfBuffer(content),
    name: adapters.get(agent)?.carrying?.exporting?.nameOf(sessionId) ?? '',
    role: 'transcript',
    changedAt: session?.changedAt ?? Date.now(),
  }
}

function partsInFiles({ agent, account, path }: TranscriptAddress, form: Form): Part[] {
  // A setting may have put it outside the account.
  const usualFolder = dirname(form.files[0] ?? '').replaceAll('*', '-')
  const partOf = (file: string, role: Part['role']): Part => {
    const within = relative(account, file)
    const name = within.startsWith('../') ? join(usualFolder, basename(file)) : within
    const bytes = role === 'side' ? bytesOfFile(file) : contentOf(file)
    return {
      name: role === 'side' ? name : name.replace(/\.zst$/, ''),
      role,
      size: bytes.size,
      read: (into, at) => bytes.read(into, at),
      changedAt: statSync(file).mtimeMs,
    }
  }
  const bases = form.kind === 'lines' ? linksOf(form, account, path).slice(1) : []
  const sideFolder = adapters.get(agent)?.carrying?.sideFolderOf?.(path)
  return [
    partOf(path, 'transcript'),
    ...bases.map((base) => partOf(base.path, 'base')),
    ...(sideFolder ? filesIn(sideFolder) : []).map((file) => partOf(file, 'side')),
  ]
}

/** Throws with the reason. For a database it runs the agent, as `program` if that will do, which takes seconds. */
export function partsOf(address: TranscriptAddress, program?: string): ConversationParts {
  const { agent, path, sessionId } = address
  const form = formOf(agent, path)
  const hasDatabase = formsOf(agent).some(({ kind }) => kind === 'database')
  if (form.kind === 'document' && hasDatabase)
    throw new Error(`This conversation of ${agent} is spread over files that retrace does not copy.`)
  const parts = form.kind === 'database' ? [exportOf(address, form, program)] : partsInFiles(address, form)
  return { agent, sessionId, parts }
}
