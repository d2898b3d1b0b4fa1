// An account's folders and small files.
import { readdirSync, statSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import { codeOf } from '../../../common/errors.js'
import type { SideFiles } from '../forms.js'
import { jsonIn, namePattern } from '../parsing.js'
import { bytesAt, bytesOfFile, type Bytes } from './bytes.js'

/** Parsing takes several times a file's size, and a worker has 256 MB. */
const largestWholeBytes = 48 * 1024 * 1024
const mostRemembered = 20_000

/** Nothing unless it is a regular file. */
export function statsOf(path: string): Stats | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    return stats?.isFile() ? stats : undefined
  } catch {
    return undefined
  }
}

export const stampOf = (stats?: Stats) => `${stats?.size} ${stats?.mtimeMs}`

export function wholeText(bytes: Bytes): string {
  if (bytes.size > largestWholeBytes) throw new Error('It is too large to be read whole.')
  return new TextDecoder().decode(bytesAt(bytes, 0, bytes.size))
}

/** Throws unless it is sure, since what is not listed leaves the index. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort()
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP', 'EACCES'].includes(codeOf(error) ?? '')) return []
    throw error
  }
}

/** A name without a star is not looked for, so a path may lead nowhere. */
export const pathsLike = (folder: string, pattern: string): string[] =>
  pattern.split('/').reduce(
    (folders, name) => {
      if (!name.includes('*')) return folders.map((each) => join(each, name))
      const like = namePattern(name)
      return folders.flatMap((each) =>
        namesIn(each).flatMap((found) => (like.test(found) ? `${each}/${found}` : [])),
      )
    },
    [folder],
  )

function textOrNone(path: string, mostBytes?: number): string {
  try {
    return mostBytes ? bytesAt(bytesOfFile(path), 0, mostBytes).toString() : wholeText(bytesOfFile(path))
  } catch {
    return ''
  }
}

const remembered = new Map<string, { stamp: string; parse: unknown; value: unknown }>()

export const side: SideFiles = {
  names: namesIn,
  json: (path) => jsonIn(textOrNone(path)),
  parsed<Value>(path: string, parse: (text: string) => Value, mostBytes?: number) {
    const [known, stamp] = [remembered.get(path), stampOf(statsOf(path))]
    if (known?.stamp === stamp && known.parse === parse) return known.value as Value
    if (remembered.size >= mostRemembered) remembered.clear()
    const value = parse(textOrNone(path, mostBytes))
    remembered.set(path, { stamp, parse, value })
    return value
  },
}
