// Puts a conversation's files in an account. It creates them, or lengthens one that is the start of ours, and does nothing else.
import { existsSync, realpathSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { adapters } from '../adapters.js'
import type { LinesForm } from '../forms.js'
import { jsonIn } from '../parsing.js'
import { bytesAt, bytesOfBuffer, joined } from '../reading/bytes.js'
import { contentOf } from '../reading/chain.js'
import { pathsLike, stampOf, statsOf } from '../reading/disk.js'
import { listTranscripts } from '../reading/listing.js'
import type { ConversationParts, Part } from '../reading/parts.js'
import { addsTo, partingOf } from './comparing.js'
import { publish, writeDraft, type Content } from './drafts.js'
import type { Landing } from './courier.js'

const longestHeaderBytes = 1024 * 1024

const plain = (path: string) => path.replace(/\.zst$/, '')

function headerOf(content: Content): Buffer {
  const start = bytesAt(content, 0, Math.min(content.size, longestHeaderBytes))
  return start.subarray(0, Math.max(0, start.indexOf('\n')))
}

/** With the folder that the header names changed, for an agent that would go back there. */
function inFolder(transcript: Content, field: string, cwd: unknown): Content {
  const header = headerOf(transcript)
  const fields = jsonIn(String(header))
  if (!cwd || !fields[field] || fields[field] === cwd) return transcript
  const rest = {
    size: transcript.size - header.length,
    read: (into: Buffer, at: number) => transcript.read(into, at + header.length),
    fingerprint: () => '',
  }
  return joined([bytesOfBuffer(Buffer.from(JSON.stringify({ ...fields, [field]: cwd }))), rest])
}

/** Where a file would really be, with the links among the folders that exist followed. */
const realPathOf = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(realPathOf(dirname(path)), basename(path))

interface Placement {
  part: Part
  content: Content
  /** Where it is, or is to be. */
  path: string
  /** How much of it the conversation needs. */
  neededBytes: number
}

/** Where the transcript goes, and what it is to hold. `twin` is the account's own file of it. */
function transcriptAt(agent: string, transcript: Part, form: LinesForm, to: Landing, twin?: string) {
  const { folderFor, folderField } = adapters.get(agent)?.carrying ?? {}
  const cwd = realPathOf(to.cwd)
  const fresh = join(
    to.account,
    (to.isNewFolder && folderFor?.(cwd)) || dirname(transcript.name),
    basename(transcript.name),
  )
  const path = to.path ?? twin ?? fresh
  if (!folderField) return { path, content: transcript }
  // Two files can be compared only with the same header.
  const asIn = (content: Content, path: string, otherwise?: string) =>
    inFolder(
      content,
      folderField,
      statsOf(path) ? jsonIn(String(headerOf(contentOf(path))))[folderField] : otherwise,
    )
  if (!to.isNewFolder) return { path, content: asIn(transcript, path) }

  // The header of the twin cannot be changed, so another folder gets a file of its own.
  const [ours, theirs] = [transcript, twin ? contentOf(twin) : transcript].map((each) =>
    asIn(each, fresh, cwd),
  ) as [Content, Content]
  return { path: fresh, content: addsTo(path, ours, theirs, form) ? ours : theirs }
}

function placementsOf(
  { agent, sessionId, parts }: ConversationParts,
  transcript: Part,
  form: LinesForm,
  to: Landing,
): Placement[] {
  const known = form.files.flatMap((pattern) => pathsLike(to.account, pattern))
  const found = ({ name }: Part) =>
    known
      .filter((path) => basename(plain(path)) === basename(name))
      .sort((a, b) => (statsOf(b)?.mtimeMs ?? 0) - (statsOf(a)?.mtimeMs ?? 0))[0]

  const [resumed] = form.baseOf
    ? listTranscripts({ agent, account: to.account }, sessionId).filter(
        (each) => each.sessionId === sessionId,
      )
    : []
  if (resumed && !parts.some(({ name }) => basename(name) === basename(plain(resumed.path))))
    throw new Error(`It has gone on in ${resumed.path}, so nothing was written.`)

  const { path, content } = transcriptAt(agent, transcript, form, to, found(transcript))
  return parts.map((part, index): Placement => {
    if (part === transcript) return { part, content, path, neededBytes: content.size }
    if (part.role === 'side') {
      const beside = join(dirname(path), relative(dirname(transcript.name), part.name))
      return { part, content: part, path: beside, neededBytes: part.size }
    }
    const base = form.baseOf?.(jsonIn(String(headerOf(parts[index - 1] ?? part))))
    if (!base?.isAt(part.name)) throw new Error(`It does not go on from ${JSON.stringify(part.name)}.`)
    const neededBytes = Math.min(base.bytes, part.size)
    return { part, content: part, path: found(part) ?? join(to.account, part.name), neededBytes }
  })
}

/** Throws if the two have diverged. A side file that differs is one that its agent rewrites, and stays. */
function isWanted({ part, content, path, neededBytes }: Placement, form: LinesForm): boolean {
  if (!existsSync(path)) return true
  const there = contentOf(path)
  if (part.role === 'transcript') return addsTo(path, content, there, form)
  if (partingOf(content, there, neededBytes) === undefined) return there.size < neededBytes
  if (part.role === 'side') return false
  throw new Error(`Its parent has gone on differently in ${path}, so nothing was written.`)
}

/** Returns the transcript's path. `drafts` is a folder of our own. */
export function putFiles(
  conversation: ConversationParts,
  transcript: Part,
  form: LinesForm,
  to: Landing,
  drafts: string,
): string {
  const placements = placementsOf(conversation, transcript, form, to)
  const stamps = new Map(placements.map(({ path }) => [plain(path), stampOf(statsOf(plain(path)))]))
  const wanted = placements
    .filter((each) => isWanted(each, form))
    .map((each) => ({ ...each, path: plain(each.path) }))
  for (const { path } of to.isFromElsewhere ? wanted : []) {
    const [store = ''] = relative(to.account, path).split('/')
    if (!realPathOf(path).startsWith(`${realPathOf(join(to.account, store))}/`))
      throw new Error(`A link leads ${path} out of the account's transcripts, so nothing was written.`)
  }
  // The transcript comes last: while it is missing, the next resume does all this again.
  const ready = wanted.reverse().map(({ path, content }) => ({ path, draft: writeDraft(drafts, [content]) }))
  for (const { path, draft } of ready) {
    const there = statsOf(path)
    if (stampOf(there) !== stamps.get(path))
      throw new Error(`Something is writing to ${path}, so it was left alone.`)
    publish(draft, there ? realpathSync(path) : path, there !== undefined)
  }
  const path = placements[0]?.path ?? ''
  return existsSync(plain(path)) ? plain(path) : path
}
