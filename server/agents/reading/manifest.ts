// Reads a kept copy: a folder with a manifest, and the frames of each part. `copies/` writes them.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf } from '../../../common/errors.js'
import { shortHash } from '../../../common/hash.js'
import type { ParsedFacts } from '../forms.js'
import type { TranscriptAddress } from '../messages.js'
import { jsonIn } from '../parsing.js'
import type { Bytes } from './bytes.js'
import { bytesOfFrames, DamagedCopy, framesIn, type CopyFrame } from './frames.js'

/** A file in the copy's folder, and how much of it counts. */
export interface CopyFile {
  file: string
  bytes: number
}

/** One file of the conversation. */
export interface KeptPart {
  name: string
  role: 'transcript' | 'base' | 'side'
  size: number
  changedAt: number
  /** Its large frames, which are never written again, and the small ones that follow them. */
  body?: CopyFile
  tail?: CopyFile
  /** How much has been appended to the tail since it was last compressed as one. */
  looseBytes?: number
  /** Its original is shorter, so it has stayed as it was. */
  isAhead?: boolean
}

export interface CopyManifest {
  origin: TranscriptAddress
  /** The original's, as it was listed. */
  stamp: string
  changedAt: number
  cwd?: string
  /** What the original's path and side files said. */
  beside?: ParsedFacts
  /** The transcript is the first. */
  parts: KeptPart[]
  /** What a part was before its original was rewritten, in gzip. */
  earlier?: CopyFile[]
}

const formatVersion = 1

export class NewerCopy extends Error {}

export const manifestIn = (folder: string) => join(folder, 'copy.json')

export const encodeManifest = (copy: CopyManifest) =>
  JSON.stringify({ formatVersion, checksum: shortHash(JSON.stringify(copy)), copy })

export function readCopy(folder: string): CopyManifest {
  const stored = jsonIn(readFileSync(manifestIn(folder), 'utf8'))
  if (Number(stored.formatVersion) > formatVersion) throw new NewerCopy(`A newer retrace wrote ${folder}.`)
  if (stored.checksum !== shortHash(JSON.stringify(stored.copy ?? '')))
    throw new DamagedCopy(manifestIn(folder))
  return stored.copy as CopyManifest
}

export function framesOf(folder: string, { body, tail, size }: KeptPart): CopyFrame[] {
  const files = [body ?? [], tail ?? []]
    .flat()
    .map(({ file, bytes }) => ({ path: join(folder, file), bytes }))
  try {
    const frames = framesIn(files)
    if (frames.reduce((sum, frame) => sum + frame.size, 0) === size) return frames
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error
  }
  throw new DamagedCopy(folder)
}

/** Each read checks the frames that it touches. */
export const bytesOfPart = (folder: string, part: KeptPart): Bytes => bytesOfFrames(framesOf(folder, part))
