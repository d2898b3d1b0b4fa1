// The lines of one conversation, which may be compressed, and may begin in other files.
import type { JsonFields, LinesForm } from '../forms.js'
import { bytesOfFile, joined, type Bytes } from './bytes.js'
import { unpacked } from './compressed.js'
import { pathsLike, stampOf, statsOf } from './disk.js'
import { linesFrom } from './lines.js'
import { fieldsOf } from './records.js'

const mostFiles = 200
const mostUnpacked = 3

/** By stamp, the least recently used first. */
const lately = new Map<string, Bytes>()

function contentOf(path: string): Bytes {
  const bytes = bytesOfFile(path)
  if (!path.endsWith('.zst')) return bytes
  const stamp = `${path} ${stampOf(statsOf(path))}`
  const content = lately.get(stamp) ?? unpacked(bytes, stamp)
  lately.delete(stamp)
  lately.set(stamp, content)
  for (const old of [...lately.keys()].slice(0, -mostUnpacked)) lately.delete(old)
  return content
}

/** `firstLines` are those of its files, its own first. Where an earlier file is gone, the conversation begins later. */
export function chainOf(
  form: LinesForm,
  account: string,
  path: string,
): { bytes: Bytes; firstLines: JsonFields[] } {
  let content = contentOf(path)
  if (!form.baseOf) return { bytes: content, firstLines: [] }
  const [parts, firstLines, seen] = [[content], [] as JsonFields[], [path]]
  let paths: string[] | undefined
  while (parts.length < mostFiles) {
    const [line] = linesFrom(content, 0)
    const first = (line && fieldsOf(form, content, line)) ?? {}
    firstLines.push(first)
    const base = form.baseOf(first)
    if (!base) break
    paths ??= form.files.flatMap((pattern) => pathsLike(account, pattern))
    const basePath = paths.find((each) => base.isAt(each) && !seen.includes(each))
    if (!basePath) break
    seen.push(basePath)
    content = contentOf(basePath)
    parts.unshift({ ...content, size: Math.min(content.size, base.bytes) })
  }
  return { bytes: joined(parts), firstLines }
}
