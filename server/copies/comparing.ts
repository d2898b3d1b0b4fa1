// Compares a kept part with its original.
import { framesOf, type KeptPart } from '../agents/reading/manifest.js'
import { checksumOf, DamagedCopy, unpackFrame } from '../agents/reading/frames.js'
import type { Part } from '../agents/reading/parts.js'

/** Long work pauses often, so that its worker can answer. */
export type Steps<Result = void> = Generator<undefined, Result>

/** `ends` looks at the first frame and the last ones, `all` at every one, and `verified` also unpacks them. */
export type Thoroughness = 'ends' | 'all' | 'verified'

export function contentAt(part: Part, position: number, size: number): Buffer {
  const content = part.read(Buffer.allocUnsafe(size), position)
  if (content.length < size) throw new Error(`${part.name} changed while it was read.`)
  return content
}

/** What the original is to the kept part. One that `continues` it may be just the same, and one that is `cut` is its start. */
export function* compare(
  folder: string,
  kept: KeptPart,
  original: Part,
  thoroughness: Thoroughness,
): Steps<'continues' | 'cut' | 'diverged' | 'damaged'> {
  try {
    const frames = framesOf(folder, kept)
    for (const frame of thoroughness === 'verified' ? frames : []) yield void unpackFrame(frame)
    const lastOfBody = frames.findLastIndex(({ path }) => path === frames[0]?.path && kept.body)
    for (const [index, frame] of frames.entries()) {
      if (thoroughness === 'ends' && index > 0 && index < lastOfBody) continue
      const { position, size, checksum } = frame
      if (original.size < position + size) {
        const rest = contentAt(original, position, original.size - position)
        return unpackFrame(frame).subarray(0, rest.length).equals(rest) ? 'cut' : 'diverged'
      }
      if (checksumOf(contentAt(original, position, size), position) !== checksum) {
        // The checksum may be what is damaged.
        unpackFrame(frame)
        return 'diverged'
      }
      yield
    }
    return 'continues'
  } catch (error) {
    if (error instanceof DamagedCopy) return 'damaged'
    throw error
  }
}

const fileNameOf = ({ name }: Pick<Part, 'name'>) => name.slice(name.lastIndexOf('/') + 1)

/** Each original's kept part. An agent moves its files between folders. */
export function pairsOf(kept: KeptPart[], originals: Part[]): Map<Part, KeptPart | undefined> {
  const free = new Map(kept.map((part) => [part.name, part]))
  const take = (part?: KeptPart) => (part && free.delete(part.name) ? part : undefined)
  const pairs = new Map(originals.map((original) => [original, take(free.get(original.name))]))
  for (const original of originals) {
    const isMoved = (part: KeptPart) => fileNameOf(part) === fileNameOf(original)
    if (!pairs.get(original)) pairs.set(original, take([...free.values()].find(isMoved)))
  }
  return pairs
}

/** Whether the originals have all that was said in the copy, so that it is not the last of anything. */
export function* isCovered(folder: string, kept: KeptPart[], originals: Part[]): Steps<boolean> {
  const pairs = [...pairsOf(kept, originals)]
  for (const part of kept.filter(({ role }) => role !== 'side')) {
    const [original] = pairs.find(([, each]) => each === part) ?? []
    if (!original || original.size < part.size) return false
    const relation = yield* compare(folder, part, original, 'all')
    if (relation !== 'continues' && relation !== 'damaged') return false
  }
  return true
}
