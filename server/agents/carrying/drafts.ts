// Files that are written in retrace's own folder, and appear in an agent's only once they are whole.
import { randomUUID } from 'node:crypto'
import { closeSync, copyFileSync, existsSync, fsyncSync, linkSync, mkdirSync, openSync } from 'node:fs'
import { renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { codeOf } from '../../../common/errors.js'
import { flushSync } from '../../store/flush-sync.js'
import type { Part } from '../reading/parts.js'

export type Content = Pick<Part, 'size' | 'read'>

export function* piecesOf(content: Content, end = content.size): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(Math.min(end, 1024 * 1024))
  for (let at = 0; at < end;) {
    const piece = content.read(buffer.subarray(0, end - at), at)
    if (piece.length === 0) throw new Error('A file of it shrank while it was read.')
    at += piece.length
    yield piece
  }
}

/** Returns the new file in `folder`. */
export function writeDraft(folder: string, contents: Content[], ending = ''): string {
  const path = join(folder, randomUUID() + ending)
  const file = openSync(path, 'wx', 0o600)
  try {
    for (const content of contents) for (const piece of piecesOf(content)) writeFileSync(file, piece)
    fsyncSync(file)
  } finally {
    closeSync(file)
  }
  return path
}

function create(draft: string, path: string): void {
  try {
    linkSync(draft, path)
  } catch (error) {
    // Some file systems have no hard links.
    if (!/^E(PERM|NOTSUP)$/.test(codeOf(error) ?? '') || existsSync(path)) throw error
    renameSync(draft, path)
  }
}

/** Fails if the path is taken, unless the draft `goesOn` from the file there. */
export function publish(draft: string, path: string, goesOn: boolean): void {
  const move = goesOn ? renameSync : create
  mkdirSync(dirname(path), { recursive: true })
  try {
    move(draft, path)
  } catch (error) {
    if (codeOf(error) !== 'EXDEV') throw error
    // On another disk it needs a second draft, by a name that no agent reads.
    const near = join(dirname(path), `.${basename(path)}.retrace`)
    try {
      rmSync(near, { force: true })
      copyFileSync(draft, near)
      flushSync(near)
      move(near, path)
    } finally {
      rmSync(near, { force: true })
    }
  }
  flushSync(dirname(path))
}
