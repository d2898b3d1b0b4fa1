import { messageOf } from '../../../common/errors.js'
import type { Account } from '../../agents/messages.js'
import { listTranscripts, type ListedTranscript } from '../../agents/reading/listing.js'
import { lowerPriority } from '../priority.js'
import type { Database } from '../tables/database.js'
import { WordIndex } from '../tables/word-index.js'
import { ignoredBy, readBatch, type BatchRequest, type TranscriptReading } from './batch.js'
import { itemId, titlePosition } from './items.js'
import { lastCopiesIn } from './last-copies.js'
import { startReadingThread } from './reading-thread.js'
import { markPurgeDue, openTranscriptIndex, type IndexedTranscript } from './table.js'

export interface IndexProgress {
  /** Without those that have turned out to be forgotten or ignored. */
  transcripts: number
  bytes: number
  /** Of those, what is not indexed yet. */
  waitingTranscripts: number
  waitingBytes: number
  /** What could not be read since the last look. */
  problems: string[]
  /** The files that have content and gave no message, or could not be read. */
  unreadable: string[]
}

const mostTranscriptsPerBatch = 200

/** Keeps the index equal to the transcripts, a batch at a time, the newest transcript first. */
export class TranscriptIndexer {
  readonly database: Database
  readonly #index: WordIndex
  readonly #known = new Map<string, IndexedTranscript>()
  /** The keys of transcripts that were found to be forgotten or ignored. The file keeps nothing of those. */
  readonly #passedOver = new Set<string>()
  #forgotten = new Set<string>()
  #ignored: string[] = []
  /** The newest first. */
  #waiting: ListedTranscript[] = []
  #listedBytes = 0
  #problems: string[] = []
  /** While there is more than one batch, a thread reads the next one as this one is written. */
  #thread?: ReturnType<typeof startReadingThread>
  #nextBatch?: Promise<TranscriptReading[]>

  constructor(path: string) {
    this.database = openTranscriptIndex(path)
    this.#index = new WordIndex(this.database)
    for (const { key, json } of this.database.all<{ key: string; json: string }>('SELECT * FROM transcript'))
      this.#known.set(key, JSON.parse(json) as IndexedTranscript)
  }

  /** Finds what is new, changed or gone in these accounts. Of any others, only the `silent` ones keep their words. */
  look(
    accounts: Account[],
    forgotten: string[],
    ignored: string[] = [],
    silent: string[] = [],
    copiesFolder?: string,
  ): IndexProgress {
    this.forget(forgotten)
    this.ignore(ignored)
    this.#problems = []
    const listed = this.#list(accounts, copiesFolder)
    const folders = new Set([...accounts.map(({ account }) => account), ...silent])
    this.#remove((_key, { account }) => !folders.has(account))
    this.#purgeIfDue()
    this.#listedBytes = listed.reduce((sum, { bytes }) => sum + bytes, 0)
    this.#waiting = listed
      .filter(({ key, stamp }) => this.#known.get(key)?.stamp !== stamp && !this.#passedOver.has(key))
      .sort((a, b) => b.changedAt - a.changedAt)
    return this.#progress()
  }

  async work(): Promise<IndexProgress> {
    const readings = (await this.#nextBatch) ?? readBatch(this.#order())
    const hasShrunk = ({ key, transcript }: TranscriptReading) =>
      (transcript.bytes ?? 0) < (this.#known.get(key)?.bytes ?? 0)
    if (readings.some(hasShrunk)) this.database.run(markPurgeDue)
    const isIgnored = ignoredBy(this.#ignored)
    const kept = readings.filter(
      ({ transcript }) => !this.#forgotten.has(transcript.id) && !isIgnored(transcript),
    )
    for (const reading of readings) {
      if (kept.includes(reading)) this.#known.set(reading.key, reading.transcript)
      else this.#passedOver.add(reading.key)
      if (reading.problem) this.#problems.push(reading.problem)
      if (!reading.hasMore) this.#waiting.shift()
    }
    const isDone = this.#waiting.length === 0
    // Only a long job gives way. A search waits for a short one, which a busy machine would starve.
    if (!isDone && !this.#thread) lowerPriority()
    this.#nextBatch = isDone ? undefined : (this.#thread ??= startReadingThread()).read(this.#order())
    this.database.writing(() => this.#write(kept))
    if (isDone) {
      await this.#thread?.stop()
      this.#thread = undefined
      this.#purgeIfDue()
      this.database.all('PRAGMA incremental_vacuum')
    }
    return this.#progress()
  }

  /** Takes the ids of all the conversations that are forgotten, and erases those that are still here. */
  forget(ids: string[], isSureToPurge = false): void {
    this.#forgotten = new Set(ids)
    this.#nextBatch = undefined
    if (this.#remove((_key, { id }) => this.#forgotten.has(id)) || isSureToPurge) this.#purge()
  }

  /** Takes the patterns of the ignored folders, and erases the conversations in them. */
  ignore(patterns: string[]): void {
    if (patterns.join('\0') === this.#ignored.join('\0')) return
    this.#ignored = patterns
    this.#passedOver.clear()
    this.#nextBatch = undefined
    const isIgnored = ignoredBy(patterns)
    if (this.#remove((_key, transcript) => isIgnored(transcript))) this.#purge()
  }

  folders(): string[] {
    return [...new Set([...this.#known.values()].flatMap(({ cwd }) => cwd ?? []))]
  }

  #purge(): void {
    this.#index.purge()
    this.database.run('DELETE FROM duePurge')
  }

  /** A purge that fails stays due, and does not keep the rest from being indexed. */
  #purgeIfDue(): void {
    try {
      if (this.database.value('SELECT id FROM duePurge')) this.#purge()
    } catch (error) {
      this.#problems.push(`The words of deleted transcripts are still in the index: ${messageOf(error)}`)
    }
  }

  /** Removes what has gone from the accounts that could be listed. */
  #list(accounts: Account[], copiesFolder?: string): ListedTranscript[] {
    const answering = new Set<string>()
    const nameOf = ({ agent, account }: Account) => `${agent} ${account}`
    const originals = accounts.flatMap((account) => {
      try {
        const listed = listTranscripts(account)
        answering.add(nameOf(account))
        return listed
      } catch (error) {
        this.#problems.push(`${account.account} could not be read: ${messageOf(error)}`)
        return []
      }
    })
    const copies = copiesFolder ? lastCopiesIn(copiesFolder, originals, accounts) : []
    const listed = [...originals, ...copies.filter((copy) => answering.has(nameOf(copy)))]
    const keys = new Set(listed.map(({ key }) => key))
    this.#remove((key, known) => !keys.has(key) && answering.has(nameOf(known)))
    return listed
  }

  #order(): BatchRequest {
    const next = this.#waiting.slice(0, mostTranscriptsPerBatch)
    return {
      transcripts: next.map((listed) => ({ listed, known: this.#known.get(listed.key) })),
      forgotten: this.#forgotten,
      ignored: this.#ignored,
    }
  }

  #write(readings: TranscriptReading[]): void {
    const upsert = `INSERT INTO transcript (key, json) VALUES (?, ?)
      ON CONFLICT DO UPDATE SET json = excluded.json RETURNING number`
    const items = readings.flatMap(({ key, transcript, continues, messages }) => {
      const owner = this.database.value<number>(upsert, key, JSON.stringify(transcript)) ?? 0
      if (!continues) this.#index.remove('owner = ?', owner)
      else if (messages.at(-1)?.position === titlePosition)
        this.#index.remove('owner = ? AND position = ?', owner, titlePosition)
      return messages.map(({ place, size, position, at, isSpoken, words }) => ({
        id: itemId(owner, place, size),
        at,
        owner,
        words,
        values: [position, at, +isSpoken],
      }))
    })
    this.#index.add(items)
  }

  /** Returns whether there were any. */
  #remove(isDoomed: (key: string, transcript: IndexedTranscript) => boolean): boolean {
    const doomed = [...this.#known].filter(([key, transcript]) => isDoomed(key, transcript))
    if (doomed.length === 0) return false
    this.database.writing(() => {
      this.database.run(markPurgeDue)
      for (const [key] of doomed) {
        const owner = this.database.value<number>(
          'DELETE FROM transcript WHERE key = ? RETURNING number',
          key,
        )
        this.#index.remove('owner = ?', owner ?? 0)
        this.#known.delete(key)
      }
    })
    return true
  }

  #progress(): IndexProgress {
    const unread = ({ key, bytes }: ListedTranscript) =>
      Math.max(0, bytes - (this.#known.get(key)?.readUpTo ?? 0))
    const waiting = new Set(this.#waiting.map(({ key }) => key))
    const failed = [...this.#known].filter(
      ([key, { givesNothing, stamp, isSubagents }]) =>
        !isSubagents && !waiting.has(key) && (givesNothing || !stamp),
    )
    return {
      transcripts: this.#known.size + this.#waiting.filter(({ key }) => !this.#known.has(key)).length,
      bytes: this.#listedBytes,
      unreadable: failed.map(([, { path, copy, stamp }]) => (copy && !stamp ? copy : path)),
      waitingTranscripts: this.#waiting.length,
      waitingBytes: this.#waiting.reduce((sum, listed) => sum + unread(listed), 0),
      problems: this.#problems.slice(0, 3),
    }
  }
}
