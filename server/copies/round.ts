// One round of keeping: drops the copies that have lost their reason, and makes or extends those that have one.
import { join } from 'node:path'
import { messageOf } from '../../common/errors.js'
import { adapters } from '../agents/adapters.js'
import type { Account } from '../agents/messages.js'
import { NewerCopy, readCopy, type CopyManifest } from '../agents/reading/manifest.js'
import type { ListedTranscript } from '../agents/reading/listing.js'
import { formOf } from '../agents/reading/open.js'
import { partsOf } from '../agents/reading/parts.js'
import { copyIdsIn, removeCopy, removeUnfinished } from '../store/copies-folder.js'
import { isCovered, type Steps } from './comparing.js'
import {
  besideOf,
  firstFactsOf,
  hasDatabase,
  isInDatabase,
  Originals,
  type Whereabouts,
} from './originals.js'
import { CopyWriter, NoRoom, spaceOf, tidy, WriteFailure } from './writer.js'

/** A conversation that is parked, marked or in a save. Without its whereabouts, it is looked for in every account. */
export interface Chosen {
  id: string
  whereabouts?: Whereabouts
  cwd?: string
  /** Its agent's program, for an export. */
  program?: string
  /** Its agent is in the middle of a turn, so an export would soon be out of date. */
  isWorking?: boolean
}

export type CopyScope = 'none' | 'chosen' | 'all'

export interface RoundOrder {
  chosen: Chosen[]
  /** What gets a copy, and what keeps the one that it has. They differ while a change of setting waits. */
  copies: CopyScope
  spares: CopyScope
  capBytes: number
  accounts: Account[]
  /** The accounts that give no answer. Their copies stay as they are. */
  silent: string[]
  forgotten: string[]
  /** For parking: the one conversation to copy. If `isThorough`, all of it is compared and verified. */
  only?: { id: string; isThorough: boolean }
  /** What the last round could not do, so that this one does not try it in vain. */
  last?: Pick<RoundReport, 'tooLittle' | 'problems'>
}

export interface RoundReport {
  bytes: number
  hasChanged: boolean
  /** The processor's time that it took to find what had changed. */
  lookMs: number
  /** The conversations that have no current copy because of the cap. */
  leftOut: number
  /** By id, the room that was too little. */
  tooLittle: Record<string, number>
  writeFailure?: string
  /** The chosen originals that are shorter than their copies. */
  shorter: string[]
  /** By id. A failed export has the stamp of its original, and is tried again once that has changed. */
  problems: Record<string, { text: string; stamp?: string }>
}

interface Wanted extends Omit<Chosen, 'whereabouts'> {
  original: ListedTranscript
  isChosen: boolean
  /** As its transcript gives it, once that has been read. */
  ownCwd?: string
}

interface Ranked {
  isChosen: boolean
  agent: string
  changedAt: number
}

/** By about this factor a transcript compresses. */
const usualShrinking = 5

const isDeleting = ({ agent }: Ranked) => adapters.get(agent)?.cleanUp !== undefined
/** The chosen ones, and among equals those that their agent will delete soonest. */
const mostNeededFirst = (a: Ranked, b: Ranked) =>
  +b.isChosen - +a.isChosen || +isDeleting(b) - +isDeleting(a) || a.changedAt - b.changedAt

export class CopyRound {
  readonly report: RoundReport = {
    bytes: 0,
    hasChanged: false,
    lookMs: 0,
    leftOut: 0,
    tooLittle: {},
    problems: {},
    shorter: [],
  }
  readonly #held = new Map<string, CopyManifest>()
  readonly #unusable = new Set<string>()
  readonly #originals = new Originals()
  readonly #chosen: Set<string>
  readonly #wantedOnes: Wanted[]
  readonly #due: Wanted[]
  #everyOriginal?: Map<string, ListedTranscript>
  #hidden = new Set<string | undefined>()

  constructor(
    private readonly folder: string,
    private readonly order: RoundOrder,
  ) {
    const usedBefore = process.cpuUsage()
    this.#chosen = new Set(order.chosen.map(({ id }) => id))
    removeUnfinished(folder)
    for (const id of copyIdsIn(folder)) this.#open(id)
    this.#wantedOnes = this.#wanted()
    this.#due = this.#wantedOnes
      .filter((wanted) => this.#isDue(wanted))
      .sort((a, b) => mostNeededFirst({ ...a.original, ...a }, { ...b.original, ...b }))
    const { user, system } = process.cpuUsage(usedBefore)
    this.report.lookMs = (user + system) / 1000
  }

  /** The folders of the conversations concerned, of which the server tells the ignored ones. */
  folders(): string[] {
    const ofDue = this.#due.flatMap((wanted) => [wanted.cwd, this.#cwdOf(wanted)])
    return [...new Set([...ofDue, ...[...this.#held.values()].map(({ cwd }) => cwd)])].flatMap(
      (cwd) => cwd ?? [],
    )
  }

  *run(hidden: string[]): Steps {
    const { report, order } = this
    this.#hidden = new Set(hidden)
    for (const [id, { cwd }] of order.only ? [] : this.#held) {
      const isSpared = order.spares === 'all' || (order.spares === 'chosen' && this.#chosen.has(id))
      if (!isSpared || this.#hidden.has(cwd)) yield* this.#dropUnlessLast(id)
    }
    yield* this.#trim()
    let isFull = false
    for (const wanted of this.#due) {
      if (hidden.length > 0 && [wanted.cwd, this.#cwdOf(wanted)].some((cwd) => this.#hidden.has(cwd)))
        continue
      // A new copy has its frames compressed before it is known to fit, which is too much to do for thousands.
      const isSmall = wanted.original.bytes < usualShrinking * (order.capBytes - report.bytes)
      const mayFit = !isFull || isSmall || wanted.isChosen || this.#held.has(wanted.id)
      if (mayFit && (yield* this.#copy(wanted))) continue
      isFull ||= !wanted.isChosen
      report.leftOut++
    }
    for (const { id, original, isChosen } of this.#wantedOnes)
      if (isChosen && this.#held.get(id)?.parts[0]?.isAhead) report.shorter.push(original.path)
  }

  #open(id: string): void {
    try {
      const copy = readCopy(join(this.folder, id))
      this.#hold(id, copy)
      if (!this.order.only) tidy(join(this.folder, id), copy)
    } catch (error) {
      if (error instanceof NewerCopy) this.#unusable.add(id)
      this.report.problems[id] = { text: messageOf(error) }
    }
  }

  #hold(id: string, copy?: CopyManifest): void {
    const before = this.#held.get(id)
    this.report.bytes += (copy ? spaceOf(copy) : 0) - (before ? spaceOf(before) : 0)
    if (copy) this.#held.set(id, copy)
    else this.#held.delete(id)
  }

  #isDue({ id, original, isWorking }: Wanted): boolean {
    const { only, last } = this.order
    const isChanged = this.#held.get(id)?.stamp !== original.stamp
    if (this.#unusable.has(id)) return false
    // Only the transcript has a stamp, so parking looks at the side files in any case.
    if (!isInDatabase(original)) return isChanged || only !== undefined
    const failure = last?.problems[id]
    if (failure?.stamp === original.stamp) this.report.problems[id] = failure
    return only?.isThorough || (isChanged && !isWorking && failure?.stamp !== original.stamp)
  }

  #wanted(): Wanted[] {
    const { chosen, copies, forgotten, only } = this.order
    if (copies === 'none') return []
    const named = chosen.flatMap(({ whereabouts, ...its }) => {
      if (only && its.id !== only.id) return []
      const original = whereabouts ? this.#find(whereabouts) : this.#all().get(its.id)
      return original ? { ...its, original, isChosen: true } : []
    })
    if (copies !== 'all' || only) return named
    // An export runs the agent, which is too much to do unasked for each of its conversations.
    const passedOver = new Set([...forgotten, ...named.map(({ id }) => id)])
    const others = [...this.#all()].filter(([id, original]) => !passedOver.has(id) && !hasDatabase(original))
    return [...named, ...others.map(([id, original]) => ({ id, original, isChosen: false }))]
  }

  #all(): Map<string, ListedTranscript> {
    return (this.#everyOriginal ??= this.#originals.allIn(this.order.accounts))
  }

  #find(whereabouts: Whereabouts): ListedTranscript | undefined {
    return this.order.silent.includes(whereabouts.account) ? undefined : this.#originals.find(whereabouts)
  }

  #cwdOf(wanted: Wanted): string | undefined {
    return (wanted.ownCwd ??= this.#held.get(wanted.id)?.cwd ?? firstFactsOf(wanted.original, 'cwd').cwd)
  }

  /** The copies that the cap may take, the least needed first. */
  #leastNeeded(): string[] {
    return [...this.#held]
      .map(([id, { origin, changedAt }]) => ({ id, ...origin, changedAt, isChosen: this.#chosen.has(id) }))
      .sort((a, b) => mostNeededFirst(b, a))
      .map(({ id }) => id)
  }

  *#trim(): Steps {
    const isOver = () => this.report.bytes > this.order.capBytes
    for (const id of isOver() ? this.#leastNeeded() : [])
      if (isOver() && (yield* this.#dropUnlessLast(id))) this.report.leftOut++
  }

  /** Returns whether it went. */
  *#dropUnlessLast(id: string): Steps<boolean> {
    const copy = this.#held.get(id)
    if (!copy || copy.earlier || this.order.silent.includes(copy.origin.account)) return false
    // It may have been put back in another account.
    const original = this.#find(copy.origin) ?? this.#all().get(id)
    if (!original) return false
    try {
      if (
        !isInDatabase(original) &&
        !(yield* isCovered(join(this.folder, id), copy.parts, partsOf(original).parts))
      )
        return false
    } catch {
      return false
    }
    removeCopy(this.folder, id)
    this.#hold(id)
    return (this.report.hasChanged = true)
  }

  /** Returns false if there is no room. A chosen one takes the room of those that are not. */
  *#copy(wanted: Wanted): Steps<boolean> {
    const { report, order } = this
    const { id, isChosen } = wanted
    let room = order.capBytes - report.bytes
    const tooLittle = order.last?.tooLittle[id] ?? 0
    if (room > tooLittle && (yield* this.#copyWithin(room, wanted))) return true

    const others = isChosen ? [...this.#held].filter(([other]) => !this.#chosen.has(other)) : []
    const yielding = others.filter(([, { origin }]) => this.#find(origin))
    room += yielding.reduce((sum, [, copy]) => sum + spaceOf(copy), 0)
    if (yielding.length > 0 && room > tooLittle && (yield* this.#copyWithin(room, wanted))) {
      yield* this.#trim()
      if (this.#held.has(id)) return true
    }
    report.tooLittle[id] = Math.max(room, tooLittle)
    return false
  }

  *#copyWithin(room: number, wanted: Wanted): Steps<boolean> {
    const { report, order } = this
    const { id, original } = wanted
    if (report.writeFailure) return true
    const { agent, account, path, sessionId, stamp, changedAt } = original
    const origin = { agent, account, path, sessionId }
    try {
      const facts = {
        origin,
        stamp,
        changedAt,
        cwd: this.#cwdOf(wanted) ?? wanted.cwd,
        beside: besideOf(origin),
      }
      const manner = { isRewritten: formOf(agent, path).kind !== 'lines', isThorough: order.only?.isThorough }
      const writer = new CopyWriter(join(this.folder, id), this.#held.get(id), room)
      this.#hold(id, yield* writer.write(facts, partsOf(origin, wanted.program).parts, manner))
      delete report.problems[id]
      report.hasChanged = true
    } catch (error) {
      if (error instanceof NoRoom) return false
      if (error instanceof WriteFailure) report.writeFailure = error.message
      else report.problems[id] = { text: `No copy could be made of ${path}: ${messageOf(error)}`, stamp }
    }
    return true
  }
}
