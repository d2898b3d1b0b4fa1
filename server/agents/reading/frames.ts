// The files of a kept copy. Each is a run of frames: two lengths, a checksum, and some of the content in Brotli.
// A frame is read by itself, so reading can begin anywhere and writing only appends.
import { createHash } from 'node:crypto'
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib'
import { bytesAt, bytesOfFile, joined, type Bytes } from './bytes.js'

/** Larger frames compress hardly better, and take longer to open. */
export const fullFrameBytes = 4 * 1024 * 1024
const checksumBytes = 16
const headerBytes = 8 + checksumBytes
const mostUnpacked = 3

export interface CopyFrame {
  path: string
  /** Of its compressed content in the file. */
  offset: number
  packedSize: number
  /** Of its content in the whole. */
  position: number
  size: number
  checksum: string
}

export class DamagedCopy extends Error {
  constructor(path: string) {
    super(`The kept copy is damaged: ${path} is not as it was written.`)
  }
}

/** It covers the position, so that a frame in the wrong place is noticed. */
export const checksumOf = (content: Buffer, position: number) =>
  createHash('sha256').update(`${position} `).update(content).digest().toString('hex', 0, checksumBytes)

export function packFrame(content: Buffer, position: number): Buffer {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 5, [constants.BROTLI_PARAM_SIZE_HINT]: content.length }
  const packed = brotliCompressSync(content, { params, chunkSize: 256 * 1024 })
  const header = Buffer.alloc(headerBytes)
  header.writeUInt32BE(packed.length, 0)
  header.writeUInt32BE(content.length, 4)
  header.write(checksumOf(content, position), 8, 'hex')
  return Buffer.concat([header, packed])
}

/** Those in the first `bytes` of each file. What follows is a write that was never completed. */
export function framesIn(files: { path: string; bytes: number }[]): CopyFrame[] {
  const frames: CopyFrame[] = []
  let position = 0
  for (const { path, bytes } of files) {
    const file = bytesOfFile(path)
    for (let offset = 0; offset < bytes;) {
      const header = bytesAt(file, offset, headerBytes)
      if (header.length < headerBytes) throw new DamagedCopy(path)
      const [packedSize, size] = [header.readUInt32BE(0), header.readUInt32BE(4)]
      offset += headerBytes
      if (offset + packedSize > bytes || size > fullFrameBytes) throw new DamagedCopy(path)
      frames.push({ path, offset, packedSize, position, size, checksum: header.toString('hex', 8) })
      offset += packedSize
      position += size
    }
  }
  return frames
}

export function unpackFrame({ path, offset, packedSize, position, size, checksum }: CopyFrame): Buffer {
  const packed = bytesAt(bytesOfFile(path), offset, packedSize)
  try {
    const content = brotliDecompressSync(packed, { maxOutputLength: size, chunkSize: Math.max(64, size + 1) })
    if (content.length === size && checksumOf(content, position) === checksum) return content
  } catch {
    // What cannot be unpacked is as damaged as what has the wrong checksum.
  }
  throw new DamagedCopy(path)
}

/** By checksum, the least recently used first. */
const lately = new Map<string, Buffer>()

function contentOf(frame: CopyFrame): Buffer {
  const content = lately.get(frame.checksum) ?? unpackFrame(frame)
  lately.delete(frame.checksum)
  lately.set(frame.checksum, content)
  for (const old of [...lately.keys()].slice(0, -mostUnpacked)) lately.delete(old)
  return content
}

export const bytesOfFrames = (frames: CopyFrame[]): Bytes =>
  joined(
    frames.map((frame) => ({
      size: frame.size,
      fingerprint: () => frame.checksum.slice(0, 8),
      read: (into, position) => into.subarray(0, contentOf(frame).copy(into, 0, position)),
    })),
  )
