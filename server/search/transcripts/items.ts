// What the index has of a message, and the id under which it has it.
import { isAbsolute, resolve } from 'node:path'
import { shortHash } from '../../../common/hash.js'
import { joinLines, maskText, type Masked } from '../../../common/secrets.js'
import type { Message } from '../../agents/messages.js'
import { indexedText } from '../text/words.js'

// An id is made of its conversation's number, its place in that, and its size. So a search ranks by ids alone, and
// reads no row for a match.
export const idsPerPlace = 16
const idsPerOwner = 2 ** 24 * idsPerPlace
const smallestSize = 4

export const itemId = (owner: number, place: number, size = 0) =>
  owner * idsPerOwner +
  place * idsPerPlace +
  Math.min(idsPerPlace - 1, Math.round(Math.log2(Math.max(1, size / smallestSize))))
export const ownerOf = (id: number) => Math.floor(id / idsPerOwner)
/** In characters, to the nearest power of two. */
export const sizeOf = (id: number) => smallestSize << (id & (idsPerPlace - 1))

/** A title may lie beside its transcript, so its item has no position there. */
export const titlePosition = -1

/** It would find itself. */
const ownSearch = /\bretrace\s+search\b/
/** Claude Code removes these again, and git then knows nothing of them. */
const passingWorktree = /\/\.claude\/worktrees\/[^/]+(?=\/)/
const mostFolders = 20
const nothing = maskText('')

/** What was said, and then a line for each command that was run and each file that was edited. */
export function searchableText(message: Message, cwd?: string): Masked {
  if (!message.tools) return message.text
  const done = message.tools.flatMap(({ command = nothing, files = [] }) => [
    ...files.map((path) => (cwd && path.startsWith(`${cwd}/`) ? maskText(path.slice(cwd.length + 1)) : path)),
    ownSearch.test(command) ? nothing : command,
  ])
  return joinLines([message.text, ...done].filter(Boolean))
}

/** The word that stands for an edit of a file, by its whole path or by an end of that. Nobody can type it. */
export const editWord = (path: string) => `§${shortHash(path)}`

function editWordsOf(file: string, cwd = ''): string[] {
  const path = isAbsolute(file) || cwd ? resolve(cwd, file) : file
  const names = path.split('/').slice(-mostFolders)
  const ends = names.map((_, index) => names.slice(index).join('/'))
  return [...new Set([path, path.replace(passingWorktree, ''), ...ends])].map(editWord)
}

export function wordsOf(message: Message, cwd?: string): string {
  const text = searchableText(message, cwd)
  const edits = message.tools?.flatMap(({ files = [] }) => files.flatMap((file) => editWordsOf(file, cwd)))
  return text && [indexedText(text), ...(edits ?? [])].join(' ')
}
