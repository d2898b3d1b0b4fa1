import { messageOf } from '../../../common/errors.js'
import { titleAmong, type Line } from '../../agents/transcript-lines.js'
import type { Database } from '../tables/database.js'
import { WordIndex, type NewItem } from '../tables/word-index.js'
import { transcriptIdOf } from './ids.js'
import type { Account, Listed } from './source.js'
import { searchableText, sourceOf } from './sources.js'
import { openTranscriptIndex, type Transcript } from './table.js'

export interface Progress {
  transcripts: number
  bytes: number
  /** Of those, what is not indexed yet. */
  waitingTranscripts: number
  waitingBytes: number
  /** What could not be read at the last look. */
  problems: string[]
}

interface Known {
  number: number
  transcript: Transcript
}

interface Batch {
  items: NewItem[]
  characters: number
  endsAt: number
}

/** One transaction takes this much. A new transcript waits for one at most. */
const batchCharacters = 3_000_000
const batchMs = 500
/** A time beyond this is a mistake, and would not fit in an id. */
const latestTime = Date.UTC(2200, 0)

/** Keeps the index equal to the transcripts, a batch at a time, the newest transcript first. */
export class TranscriptIndexer {
  readonly database: Database
  readonly #index: WordIndex
  readonly #known = new Map<string, Known>()
  /** The keys of transcripts that were found to be forgotten. The file keeps nothing of those. */
  readonly #passedOver = new Set<string>()
  #forgotten = new Set<string>()
  /** The newest last. */
  #waiting: (Listed & Account)[] = []
  #listed = { transcripts: 0, bytes: 0 }
  #problems: string[] = []

  constructor(path: string) {
    this.database = openTranscriptIndex(path)
    this.#index = new WordIndex(this.database)
    const rows = this.database.all<{ number: number; key: string; json: string }>('SELECT * FROM transcript')
    for (const { number, key, json } of rows)
      this.#known.set(key, { number, transcript: JSON.parse(json) as Transcript })
  }

  /** Finds what is new, changed or gone in these accounts. */
  look(accounts: Account[], forgotten: string[]): Progress {
    this.forget(forgotten)
    this.#problems = []
    const listed = accounts.flatMap((account) => {
      const found = this.#attempt(account.account, () => sourceOf(account).list())
      const keys = new Set(found?.map(({ key }) => key))
      const isThere = ({ agent, account: folder }: Transcript) =>
        agent === account.agent && folder === account.account
      if (found) this.#remove((key, transcript) => !keys.has(key) && isThere(transcript))
      return (found ?? []).map((each) => ({ ...each, ...account }))
    })
    this.#listed = { transcripts: listed.length, bytes: listed.reduce((sum, { bytes }) => sum + bytes, 0) }
    this.#waiting = listed
      .filter(
        ({ key, stamp }) => this.#known.get(key)?.transcript.stamp !== stamp && !this.#passedOver.has(key),
      )
      .sort((a, b) => a.changedAt - b.changedAt)
    return this.#progress()
  }

  work(): Progress {
    const batch: Batch = { items: [], characters: 0, endsAt: performance.now() + batchMs }
    this.database.writing(() => {
      for (let next; (next = this.#waiting.at(-1)) && !isFull(batch);)
        if (this.#read(next, batch)) this.#waiting.pop()
      this.#index.add(batch.items)
    })
    if (this.#waiting.length === 0) this.database.all('PRAGMA incremental_vacuum')
    return this.#progress()
  }

  /** Takes the ids of all the conversations that are forgotten, and erases those that are still here. */
  forget(ids: string[], isSureToPurge = false): void {
    this.#forgotten = new Set(ids)
    if (this.#remove((_key, { id }) => this.#forgotten.has(id)) || isSureToPurge) this.#index.purge()
  }

  /** Returns whether it has come to the transcript's end. */
  #read(listed: Listed & Account, batch: Batch): boolean {
    const { key, agent, account, path, sessionId, cwd } = listed
    const source = sourceOf(listed)
    const known = this.#known.get(key)
    const goesOn = known && this.#attempt(path, () => source.continues(known.transcript, listed))
    if (known && !goesOn) this.#drop(key, known)
    const transcript: Transcript = goesOn
      ? known.transcript
      : { id: '', agent, account, path, sessionId, cwd, readUpTo: 0 }
    const found: Omit<NewItem, 'owner'>[] = []

    const isWhole = this.#attempt(path, () => {
      for (const line of transcript.isSubagents ? [] : source.read(transcript)) {
        const isSearchable = noteFacts(transcript, line)
        if (transcript.isSubagents || this.#forgotten.has(transcript.id)) break
        if (!isSearchable) continue
        const text = searchableText(line)
        const at = Math.floor(transcript.lastAt ?? Math.min(listed.changedAt, latestTime))
        found.push({ id: at * 1000, text, values: [line.position, line.length] })
        batch.characters += text.length
        if (isFull(batch)) return false
      }
      return true
    })
    if (this.#forgotten.has(transcript.id)) return Boolean(this.#passedOver.add(key))

    if (listed.title) transcript.title = searchableText({ title: titleAmong([listed]) })
    Object.assign(transcript, { bytes: listed.bytes, stamp: isWhole ? listed.stamp : undefined })
    const upsert = `INSERT INTO transcript (key, json) VALUES (?, ?)
      ON CONFLICT DO UPDATE SET json = excluded.json RETURNING number`
    const number = this.database.value<number>(upsert, key, JSON.stringify(transcript)) ?? 0
    this.#known.set(key, { number, transcript })
    for (const item of found) batch.items.push({ ...item, owner: number })
    return isWhole !== false
  }

  /** A transcript or an account that cannot be read costs only itself. */
  #attempt<Result>(path: string, work: () => Result): Result | undefined {
    try {
      return work()
    } catch (error) {
      this.#problems.push(`${path} could not be read: ${messageOf(error)}`)
      return undefined
    }
  }

  /** Returns whether there were any. */
  #remove(isDoomed: (key: string, transcript: Transcript) => boolean): boolean {
    const doomed = [...this.#known].filter(([key, { transcript }]) => isDoomed(key, transcript))
    if (doomed.length > 0)
      this.database.writing(() => doomed.forEach(([key, known]) => this.#drop(key, known)))
    return doomed.length > 0
  }

  #drop(key: string, { number }: Known): void {
    this.#index.remove('owner = ?', number)
    this.database.run('DELETE FROM transcript WHERE number = ?', number)
    this.#known.delete(key)
  }

  #progress(): Progress {
    const unread = ({ key, bytes }: Listed) =>
      Math.max(0, bytes - (this.#known.get(key)?.transcript.readUpTo ?? 0))
    return {
      ...this.#listed,
      waitingTranscripts: this.#waiting.length,
      waitingBytes: this.#waiting.reduce((sum, listed) => sum + unread(listed), 0),
      problems: this.#problems.slice(0, 3),
    }
  }
}

const isFull = ({ characters, endsAt }: Batch) => characters > batchCharacters || performance.now() > endsAt

/** Returns whether the line has words to index. A title has them only when it is new. */
function noteFacts(transcript: Transcript, line: Line): boolean {
  transcript.sessionId ||= line.sessionId ?? ''
  if (transcript.sessionId) transcript.id ||= transcriptIdOf(transcript)
  transcript.cwd ??= line.cwd
  transcript.isSubagents ||= line.isSubagents
  if (line.at && line.at > 0 && line.at < latestTime) transcript.lastAt = line.at
  if (!line.title || (transcript.isTitleChosen && !line.isTitleChosen)) return line.text !== undefined
  const title = searchableText({ title: titleAmong([line]) })
  const isNew = title !== transcript.title
  Object.assign(transcript, { title, isTitleChosen: line.isTitleChosen })
  return isNew
}
