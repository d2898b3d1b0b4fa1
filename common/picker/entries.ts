import { homedir } from 'node:os'
import type { stateWords } from '../unread.js'
import type { ShownHit } from './hits.js'

/** The part of an entry of `GET /v1/places` that the picker shows. */
export interface ShownEntry {
  section: 'open' | 'closed' | 'lost' | 'conversations' | 'saves'
  action: 'focus' | 'reopen' | 'restore' | 'resume' | 'copy' | 'none'
  partition?: string
  offerId?: string
  showId?: string
  conversationId?: string
  previewId?: string
  memoryBytes?: number
  parked?: boolean
  working?: boolean
  unread?: keyof typeof stateWords
  unreadSince?: string
  /** It is a hit in a conversation whose agent runs. */
  isRunning?: boolean
  label: string
  detail?: string
  cwd?: string
  branch?: string
  contents?: string[]
  note?: string
  elsewhere?: string
  at?: string
  agent?: boolean
  forgettable?: boolean
  current?: boolean
  previous?: boolean
  /** It was found by its text, and not by its name. */
  hit?: ShownHit
}

/** The first frame is drawn from this many entries, however many there are. */
export const firstEntries = 200

/** The row that is selected at first. With no previous place, Enter alone must not go anywhere new. */
export function firstSelection(entries: ShownEntry[]): number {
  return Math.max(
    0,
    entries.findIndex(({ previous, current }) => previous || current),
  )
}

/** Whether the entry is a pane whose agent runs with a known conversation. */
export const canBeParked = ({ action, conversationId, parked, offerId }: ShownEntry) =>
  action === 'focus' && conversationId !== undefined && !parked && !offerId

export const canBeForked = ({ action, conversationId }: ShownEntry) =>
  action !== 'none' && action !== 'copy' && conversationId !== undefined

export const isOnOtherHost = ({ partition }: ShownEntry) => partition?.startsWith('ssh:') === true

/** To another account, or from another host to this one. */
export const canBeMoved = (entry: ShownEntry) => canBeForked(entry) || entry.hit?.kind === 'conversation'

export const canBeRead = ({ previewId, hit }: ShownEntry) => (previewId ?? hit) !== undefined

/** Enter wakes a parked agent, unless the user is only going back to where they were. */
export const isWokenByEnter = ({ action, parked, previous, current }: ShownEntry, query: string) =>
  action === 'focus' && parked === true && (query.trim() !== '' || !(previous ?? current))

/** What Enter does, in the user's words. */
export function verbOf(entry: ShownEntry, query: string): string {
  const verbs = {
    focus: 'go',
    reopen: 'reopen',
    restore: 'restore',
    resume: 'resume',
    copy: 'copy here',
    none: entry.showId ? 'go' : '',
  }
  if (entry.offerId) return 'run'
  if (entry.isRunning) return 'go'
  if (isWokenByEnter(entry, query)) return 'wake'
  return entry.hit?.kind === 'command' ? 'go there' : verbs[entry.action]
}

export const filters = {
  all: () => true,
  open: ({ section }: ShownEntry) => section === 'open',
  closed: ({ section }: ShownEntry) => section === 'closed',
  lost: ({ section }: ShownEntry) => section === 'lost',
  agents: ({ agent }: ShownEntry) => agent === true,
  saves: ({ section }: ShownEntry) => section === 'saves',
  conversations: ({ conversationId, hit }: ShownEntry) =>
    conversationId !== undefined || hit?.kind === 'conversation',
  commands: ({ hit }: ShownEntry) => hit?.kind === 'command',
  failed: ({ hit }: ShownEntry) => Boolean(hit?.exitStatus),
  text: ({ hit }: ShownEntry) => hit !== undefined,
  unread: ({ unread }: ShownEntry) => unread !== undefined,
}

export type Filter = keyof typeof filters

export const filterNames = Object.keys(filters) as Filter[]

const home = homedir()

export function withTilde(text: string): string {
  return text === home || text.startsWith(`${home}/`) ? `~${text.slice(home.length)}` : text
}

/** What an entry is found by, besides its label and detail. */
export function otherFieldsOf({ cwd, branch, contents = [], note, elsewhere }: ShownEntry): string[] {
  return [cwd, branch, ...contents, note, elsewhere].filter((field) => field !== undefined).map(withTilde)
}
