import type { ClosedEntry } from './closed.js'
import type { Conversation } from './conversation.js'
import { holdsDraft } from './edits.js'
import { mayHaveExited, shutdownWindowMs } from './exits.js'
import { closingsAround, type AroundMiddle, type Middle } from './middle.js'
import { isApplication, isOfHerdr, type Records } from './records.js'
import { panesIn } from './tree.js'
import { asVersion, baseOf, indexedByEnded } from './versions.js'
import type { AnyRecord, DocumentRecord, Tab, Workspace } from './workspace.js'

export interface Retention {
  days: number
  count: number
  /** For conversations that outlive their pane's record. */
  conversationDays: number
  conversationCount: number
  /** A conversation with a kept copy does not expire, and does not count. */
  hasCopy?: (conversation: Conversation) => boolean
  /** Nothing ages beyond this time, whatever a clock that has jumped ahead says. */
  believedNow?: number
  /** While the clock stood too early it read from `from` to `to`. What it dated so is no older than `believed`. */
  setBacks?: { from: number; to: number; believed: number }[]
}

const dayMs = 24 * 60 * 60 * 1000

/** A date may be taken this long before the clock is next looked at. */
const setBackMarginMs = 60_000

/** The last time at which something of this date is still kept. */
export function keptUntil(at: number, days: number, { setBacks }: Pick<Retention, 'setBacks'>): number {
  let date = at
  for (const { from, to, believed } of setBacks ?? [])
    if (at >= from - setBackMarginMs && at <= to + setBackMarginMs) date = Math.max(date, believed)
  return date + days * dayMs
}

type Expired = Set<AnyRecord | DocumentRecord>

/** Judges what has expired at one time, and notes until when its judgements hold. */
class Verdicts {
  readonly #retention: Retention
  readonly #now: number
  #nextExpiry = Infinity
  #nextSettling = Infinity

  constructor(now: number, inForce: Retention) {
    this.#now = now
    this.#retention = { ...inForce }
  }

  get #time(): number {
    return Math.min(this.#now, this.#retention.believedNow ?? this.#now)
  }

  stillHold(later: Verdicts): boolean {
    const limits = ['days', 'count', 'conversationDays', 'conversationCount'] as const
    const isSame = limits.every((name) => this.#retention[name] === later.#retention[name])
    return isSame && later.#time <= this.#nextExpiry && later.#now <= this.#nextSettling
  }

  isExpired(at: number, rank: number): boolean {
    return rank >= this.#retention.count || this.#isOld(at, this.#retention.days)
  }

  hasCopy(conversation: Conversation): boolean {
    return this.#retention.hasCopy?.(conversation) ?? false
  }

  isConversationExpired(at: number, rank: number): boolean {
    return rank >= this.#retention.conversationCount || this.#isOld(at, this.#retention.conversationDays)
  }

  mayYetBeLost({ closedAt, places }: ClosedEntry): boolean {
    const settlesAt = closedAt + shutdownWindowMs
    if (this.#now > settlesAt || !places.some(({ pane }) => mayHaveExited(pane))) return false
    this.#nextSettling = Math.min(this.#nextSettling, settlesAt)
    return true
  }

  #isOld(at: number, days: number): boolean {
    const until = keptUntil(at, days, this.#retention)
    if (this.#time > until) return true
    this.#nextExpiry = Math.min(this.#nextExpiry, until)
    return false
  }
}

const lastJudged = indexedByEnded<Records, { verdicts?: Verdicts; middle?: Middle }>(() => ({}))

/**
 * Without what is too old or too far down its list. What holds a draft stays until it is forgotten.
 * Returns `records` itself if nothing has expired, and otherwise shares with them all that stays as it was.
 * It is quicker if it is given the `earlier` version that a herdr's records have come from.
 */
export function withoutExpired<Kept extends Records>(
  records: Kept,
  now: number,
  retention: Retention,
  earlier?: Records,
): Kept {
  const verdicts = new Verdicts(now, retention)
  if (lastJudged(records).verdicts?.stillHold(verdicts)) return records

  const around = closingsAround(records, now, earlier && lastJudged(earlier).middle, (at, rank) =>
    verdicts.isExpired(at, rank),
  )
  const doomed: Expired = new Set([
    ...expiredDocuments(records, verdicts),
    ...expiredRecords(records, around, verdicts),
  ])
  const oldTombstones = new Set(records.forgotten.filter(({ at }, rank) => verdicts.isExpired(at, rank)))
  const workspaces = doomed.size > 0 ? without(records, doomed) : [...records.workspaces]
  const conversations = keptConversations(workspaces, [...records.conversations, ...leftBy(doomed)], verdicts)
  const isSame =
    doomed.size + oldTombstones.size === 0 &&
    records.conversations.every((conversation, index) => conversation === conversations[index])

  let kept = records
  if (!isSame) {
    const forgotten = records.forgotten.filter((tombstone) => !oldTombstones.has(tombstone))
    kept = { ...records, workspaces, conversations, forgotten }
    // A client that never saw the close could otherwise put the key back.
    for (const { revision } of [...doomed, ...oldTombstones])
      kept.prunedUpToRevision = Math.max(kept.prunedUpToRevision ?? 0, revision)
    if (baseOf(records)) asVersion(kept)
  }
  Object.assign(lastJudged(kept), { verdicts, middle: around.middle })
  return kept
}

/** `withoutExpired`, as the last step of an edit. A container that loses something is replaced. */
export function dropExpired(next: Records, now: number, retention: Retention): void {
  Object.assign(next, withoutExpired(next, now, retention))
}

function expiredDocuments({ workspaces }: Records, verdicts: Verdicts): DocumentRecord[] {
  return workspaces
    .flatMap(({ documents = [] }) => documents.filter(({ ended, draft }) => ended && !draft))
    .sort((a, b) => b.revision - a.revision)
    .filter(({ ended }, rank) => ended && verdicts.isExpired(ended.at, rank))
}

function withContents(record: AnyRecord): (AnyRecord | DocumentRecord)[] {
  if ('tabs' in record) return [record, ...record.tabs.flatMap(withContents), ...(record.documents ?? [])]
  return 'panes' in record ? [record, ...record.panes] : [record]
}

function expiredRecords(records: Records, { closings, inside }: AroundMiddle, verdicts: Verdicts) {
  const expired: ClosedEntry[] = []
  // This puts the middle first, which changes no verdict, since all that is ahead of its end is kept.
  let rank = inside
  for (const { entries, isScripts } of closings) {
    for (const entry of entries) {
      if (verdicts.isExpired(entry.closedAt, rank) && !verdicts.mayYetBeLost(entry)) expired.push(entry)
      if (isScripts) rank += 1
    }
    // The user's burst counts as one, so that the reopen key finds it whole.
    if (!isScripts) rank += 1
  }
  const keepsDraft = ({ record, places }: ClosedEntry) =>
    'tabs' in record && (holdsDraft(record) || places.some(({ workspace }) => holdsDraft(workspace)))
  return expired
    .filter((entry) => !keepsDraft(entry))
    .flatMap(({ record, places }) =>
      isApplication(records) ? withContents(record) : places.map(({ pane }) => pane),
    )
}

/** herdr's containers go with their last pane. */
function without(records: Records, doomed: Expired): Workspace[] {
  const isKept = (record: AnyRecord | DocumentRecord) => !doomed.has(record)
  const goesIfEmpty = isOfHerdr(records)
  const trimmed = (row: Tab[]) => {
    const tabs: Tab[] = []
    for (const tab of row) {
      const panes = tab.panes.every(isKept) ? tab.panes : tab.panes.filter(isKept)
      if (isKept(tab) && (panes.length > 0 || !goesIfEmpty))
        tabs.push(panes === tab.panes ? tab : { ...tab, panes })
    }
    return tabs
  }
  return records.workspaces.filter(isKept).flatMap((workspace) => {
    const [tabs, documents] = [trimmed(workspace.tabs), workspace.documents?.filter(isKept)]
    if (goesIfEmpty && tabs.length === 0 && !holdsDraft(workspace)) return []
    const isSame =
      workspace.tabs.every((tab, index) => tab === tabs[index]) &&
      documents?.length === workspace.documents?.length
    return isSame ? workspace : { ...workspace, tabs, documents }
  })
}

function leftBy(doomed: Expired): Conversation[] {
  return [...doomed].flatMap((record) =>
    ('conversations' in record ? (record.conversations ?? []) : []).map((conversation) => ({
      ...conversation,
      endedAt: conversation.endedAt ?? record.ended?.at,
    })),
  )
}

/** One whose pane still has a record stays with that. */
function keptConversations(workspaces: Workspace[], conversations: Conversation[], verdicts: Verdicts) {
  const lastUse = ({ endedAt, boundAt }: Conversation) => endedAt ?? boundAt
  const named = new Set(conversations.flatMap(({ paneId }) => paneId ?? []))
  const holders = named.size > 0 ? panesIn(workspaces, ({ id }) => named.has(id)) : []
  const held = new Set<string | undefined>(holders.map(({ pane }) => pane.id))
  let rank = 0
  return conversations
    .sort((a, b) => lastUse(b) - lastUse(a))
    .filter(
      (each) =>
        held.has(each.paneId) ||
        verdicts.hasCopy(each) ||
        !verdicts.isConversationExpired(lastUse(each), rank++),
    )
}
