// Reads a zstd file. It can only be unpacked from its start, so the newest part of what has been unpacked is held.
import { Decompress } from 'fzstd'
import { bytesAt, type Bytes } from './bytes.js'

const mostHeldBytes = 20 * 1024 * 1024
const packedBytesPerRead = 256 * 1024
/** Repeated text unpacks to a thousand times its size, and a long step would run past what is held. */
const packedBytesPerStep = 512
/** Every opening reads the start, which must not begin the unpacking again. */
const startBytes = 2 * 1020 * 1024

class Unpacking {
  /** The unpacked pieces that are held, the oldest first. */
  readonly pieces: { at: number; content: Uint8Array }[] = []
  end = 0
  #packedAt = 0
  #unread: Buffer = Buffer.alloc(0)
  readonly #stream = new Decompress((content) => {
    this.pieces.push({ at: this.end, content })
    this.end += content.length
    this.onPiece?.(this.end - content.length, content)
    while (this.end - (this.pieces[0]?.at ?? this.end) > mostHeldBytes) this.pieces.shift()
  })
  onPiece?: (at: number, content: Uint8Array) => void

  constructor(private readonly packed: Bytes) {}

  goOnTo(position: number): void {
    while (this.end < position && this.#packedAt < this.packed.size) {
      if (this.#unread.length === 0) this.#unread = bytesAt(this.packed, this.#packedAt, packedBytesPerRead)
      const step = this.#unread.subarray(0, packedBytesPerStep)
      this.#unread = this.#unread.subarray(packedBytesPerStep)
      this.#packedAt += packedBytesPerStep
      this.#stream.push(step, this.#packedAt >= this.packed.size)
    }
  }
}

function copy(into: Buffer, position: number, at: number, content: Uint8Array): void {
  const [from, to] = [Math.max(position, at), Math.min(position + into.length, at + content.length)]
  if (from < to) into.set(content.subarray(from - at, to - at), from - position)
}

/** `stamp` changes whenever the file does. */
export function unpacked(packed: Bytes, stamp: string): Bytes {
  let unpacking = new Unpacking(packed)
  const start = Buffer.allocUnsafe(startBytes)
  unpacking.onPiece = (at, content) => copy(start, 0, at, content)
  unpacking.goOnTo(Infinity)
  const size = unpacking.end
  return {
    size,
    fingerprint: () => stamp,
    read(buffer, position) {
      const into = buffer.subarray(0, Math.max(0, size - position))
      if (position + into.length <= startBytes) return into.subarray(0, start.copy(into, 0, position))
      if (position < (unpacking.pieces[0]?.at ?? 0)) unpacking = new Unpacking(packed)
      for (const { at, content } of unpacking.pieces) copy(into, position, at, content)
      unpacking.onPiece = (at, content) => copy(into, position, at, content)
      unpacking.goOnTo(position + into.length)
      return into
    },
  }
}
