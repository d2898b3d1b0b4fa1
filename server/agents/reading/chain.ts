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

export function contentOf(path: string): Bytes {
  const bytes = bytesOfFile(path)
  if (!path.endsWith('.zst')) return bytes
  const stamp = `${path} ${stampOf(statsOf(path))}`
  const content = lately.get(stamp) ?? unpacked(bytes, stamp)
  lately.delete(stamp)
  lately.set(stamp, content)
  for (const old of [...lately.keys()].slice(0, -mostUnpacked)) lately.delete(old)
  return content
}

/** Where a conversation's files are read from: its account, or a kept copy. */
export interface ChainFiles {
  contentOf(path: string): Bytes
  paths(): string[]
}

const filesIn = (form: LinesForm, account: string): ChainFiles => ({
  contentOf,
  paths: () => form.files.flatMap((pattern) => pathsLike(account, pattern)),
})

/** One file of a chain. `bytes` is what the conversation has of it. */
interface ChainLink {
  path: string
  bytes: Bytes
  firstLine?: JsonFields
}

/** Its own file first. Where an earlier file is gone, the conversation begins later. */
export function linksOf(
  form: LinesForm,
  account: string,
  path: string,
  files = filesIn(form, account),
): ChainLink[] {
  let content = files.contentOf(path)
  let link: ChainLink = { path, bytes: content }
  const links = [link]
  let paths: string[] | undefined
  while (form.baseOf && links.length < mostFiles) {
    const [line] = linesFrom(content, 0)
    link.firstLine = (line && fieldsOf(form, content, line)) ?? {}
    const base = form.baseOf(link.firstLine)
    if (!base) break
    paths ??= files.paths()
    const basePath = paths.find((each) => base.isAt(each) && !links.some((seen) => seen.path === each))
    if (!basePath) break
    content = files.contentOf(basePath)
    link = { path: basePath, bytes: { ...content, size: Math.min(content.size, base.bytes) } }
    links.push(link)
  }
  return links
}

/** `firstLines` are those of its files, its own first. */
export function chainOf(
  form: LinesForm,
  account: string,
  path: string,
  files = filesIn(form, account),
): { bytes: Bytes; firstLines: JsonFields[] } {
  if (!form.baseOf) return { bytes: files.contentOf(path), firstLines: [] }
  const links = linksOf(form, account, path, files)
  return {
    bytes: joined(links.map(({ bytes }) => bytes).reverse()),
    firstLines: links.map(({ firstLine = {} }) => firstLine),
  }
}
