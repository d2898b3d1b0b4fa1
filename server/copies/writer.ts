// Makes one copy equal to its original. Nothing counts until the manifest is renamed into place, so a kill or a full
// disk leaves the copy as it was.
import { randomBytes } from 'node:crypto'
import * as fs from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { gzipSync } from 'node:zlib'
import {
  encodeManifest,
  framesOf,
  manifestIn,
  type CopyFile,
  type CopyManifest,
  type KeptPart,
} from '../agents/reading/manifest.js'
import { DamagedCopy, fullFrameBytes, packFrame, unpackFrame } from '../agents/reading/frames.js'
import type { Part } from '../agents/reading/parts.js'
import { unfinishedSuffix } from '../store/copies-folder.js'
import { flushSync } from '../store/flush-sync.js'
import { compare, contentAt, pairsOf, type Steps } from './comparing.js'

/** Small frames compress badly. Once they are this share of a part, its tail is compressed as one. */
const mostLooseShare = 0.1

export class NoRoom extends Error {}

export class WriteFailure extends Error {}

const filesOf = ({ parts, earlier = [] }: Pick<CopyManifest, 'parts' | 'earlier'>) => [
  ...parts.flatMap(({ body, tail }) => [body ?? [], tail ?? []].flat()),
  ...earlier,
]
const sumOf = (files: CopyFile[]) => files.reduce((sum, { bytes }) => sum + bytes, 0)

/** The space that a copy takes. */
export const spaceOf = (copy: CopyManifest) => sumOf(filesOf(copy)) + Buffer.byteLength(encodeManifest(copy))

function writing<Result>(folder: string, work: () => Result): Result {
  try {
    return work()
  } catch (cause) {
    throw new WriteFailure(`Could not write a copy in ${dirname(folder)}: ${(cause as Error).message}`)
  }
}

function unlessDamaged<Result>(read: () => Result): Result | undefined {
  try {
    return read()
  } catch (error) {
    if (error instanceof DamagedCopy) return undefined
    throw error
  }
}

/** Removes all that the manifest does not count. */
export function tidy(folder: string, copy: CopyManifest): void {
  const counted = new Map(filesOf(copy).map(({ file, bytes }) => [join(folder, file), bytes]))
  for (const path of fs.readdirSync(folder).map((name) => join(folder, name))) {
    const bytes = counted.get(path)
    if (bytes === undefined && path !== manifestIn(folder)) fs.rmSync(path, { recursive: true })
    else if (bytes !== undefined && fs.statSync(path).size > bytes) fs.truncateSync(path, bytes)
  }
}

export class CopyWriter {
  readonly #earlier: CopyFile[]
  /** A first copy is made beside its place. */
  readonly #folder: string
  #growth = 0

  /** `room` is how much the copy may grow. */
  constructor(
    private readonly place: string,
    private readonly kept: CopyManifest | undefined,
    private readonly room: number,
  ) {
    this.#folder = kept ? place : place + unfinishedSuffix
    this.#earlier = [...(kept?.earlier ?? [])]
  }

  /** `isRewritten` is for a transcript that its agent writes whole each time. */
  *write(
    facts: Omit<CopyManifest, 'parts'>,
    originals: Part[],
    { isRewritten, isThorough }: { isRewritten: boolean; isThorough?: boolean },
  ): Steps<CopyManifest> {
    const folder = this.#folder
    let current = this.kept
    try {
      if (current) tidy(folder, current)
      else writing(folder, () => fs.mkdirSync(folder, { recursive: true, mode: 0o700 }))
      const pairs = pairsOf(current?.parts ?? [], originals)
      const parts: KeptPart[] = []
      for (const [original, kept] of pairs) {
        const onlyGrows = original.role === 'side' ? original.name.endsWith('.jsonl') : !isRewritten
        parts.push(yield* this.#updated(original, kept, onlyGrows, isThorough))
      }
      const paired = new Set(pairs.values())
      // What has been deleted stays. A transcript that a newer one has taken over from is that one's base.
      for (const part of current?.parts ?? [])
        if (!paired.has(part)) parts.push(part.role === 'transcript' ? { ...part, role: 'base' } : part)
      // A shorter transcript in another account is not the one that the copy was made from.
      const isOthers = parts[0]?.isAhead && current?.origin.account !== facts.origin.account
      const origin = isOthers && current ? current.origin : facts.origin
      const copy = { ...facts, origin, parts, earlier: this.#earlier.length > 0 ? this.#earlier : undefined }
      if (spaceOf(copy) - (current ? spaceOf(current) : 0) > this.room) throw new NoRoom()
      writing(folder, () => {
        const unfinished = manifestIn(folder) + unfinishedSuffix
        fs.writeFileSync(unfinished, encodeManifest(copy), { mode: 0o600, flush: true })
        fs.renameSync(unfinished, manifestIn(folder))
        if (this.kept) current = copy
        flushSync(folder)
        if (this.kept) return
        // Only a copy whose manifest is damaged can be in the way.
        fs.rmSync(this.place, { recursive: true, force: true })
        fs.renameSync(folder, this.place)
        flushSync(dirname(folder))
      })
      return copy
    } finally {
      if (current) tidy(folder, current)
      else fs.rmSync(folder, { recursive: true, force: true })
    }
  }

  *#updated(original: Part, kept: KeptPart | undefined, onlyGrows: boolean, isThorough = false) {
    const { name, role, size, changedAt } = original
    const facts = { name, role, changedAt, isAhead: undefined }
    if (!kept) return yield* this.#extended({ ...facts, size: 0 }, original)
    if (!isThorough && size === kept.size && changedAt === kept.changedAt) return { ...kept, ...facts }
    const thoroughness = isThorough ? 'verified' : onlyGrows && size > kept.size ? 'ends' : 'all'
    const relation = yield* compare(this.#folder, kept, original, thoroughness)
    if (relation === 'continues') return yield* this.#extended({ ...kept, ...facts }, original)
    const hasLost = size < kept.size && (onlyGrows || role !== 'side')
    // What the user parks is the conversation from now on, even if it is the shorter one.
    if (hasLost && (relation === 'cut' || !isThorough)) return { ...kept, role, isAhead: true }
    if (hasLost || (relation === 'diverged' && onlyGrows)) yield* this.#setAside(kept)
    this.#growth -= sumOf(filesOf({ parts: [kept] }))
    return yield* this.#extended({ ...facts, size: 0 }, original)
  }

  /** The kept part, with all that the original has beyond it. */
  *#extended(kept: KeptPart, original: Part): Steps<KeptPart> {
    const { size } = original
    if (size === kept.size) return kept
    const frameOf = (from: number, to: number) => packFrame(contentAt(original, from, to - from), from)
    let { body } = kept
    const inBody = body && framesOf(this.#folder, kept).filter(({ path }) => basename(path) === body?.file)
    let position = (inBody ?? []).reduce((sum, frame) => sum + frame.size, 0)

    if (kept.size > 0 && size - position < fullFrameBytes) {
      const frame = frameOf(kept.size, size)
      const looseBytes = (kept.looseBytes ?? 0) + frame.length
      if (looseBytes <= mostLooseShare * sumOf(filesOf({ parts: [kept] })))
        return { ...kept, size, looseBytes, tail: this.#append(kept.tail, frame) }
    }
    this.#growth -= kept.tail?.bytes ?? 0
    // A tail begins at most half full, so that many turns fit before it is written again.
    while (size - position > fullFrameBytes / 2) {
      const end = Math.min(size, position + fullFrameBytes)
      body = this.#append(body, frameOf(position, end))
      position = end
      yield
    }
    const tail = position < size ? this.#append(undefined, frameOf(position, size)) : undefined
    yield
    return { ...kept, size, body, tail, looseBytes: undefined }
  }

  /** In gzip, since only the user reads it. What is damaged is left out. */
  *#setAside(kept: KeptPart): Steps {
    let earlier = { file: `earlier-${newName()}-${basename(kept.name).slice(-100)}.gz`, bytes: 0 }
    for (const frame of unlessDamaged(() => framesOf(this.#folder, kept)) ?? []) {
      const content = unlessDamaged(() => unpackFrame(frame))
      if (content) earlier = this.#append(earlier, gzipSync(content))
      yield
    }
    if (earlier.bytes > 0) this.#earlier.push(earlier)
  }

  /** Each piece is flushed, so that the server's own flushes never wait behind many. */
  #append({ file, bytes }: CopyFile = { file: newName(), bytes: 0 }, content: Buffer): CopyFile {
    if ((this.#growth += content.length) > this.room) throw new NoRoom()
    const path = join(this.#folder, file)
    writing(this.#folder, () => fs.appendFileSync(path, content, { mode: 0o600, flush: true }))
    return { file, bytes: bytes + content.length }
  }
}

const newName = () => randomBytes(4).toString('hex')
