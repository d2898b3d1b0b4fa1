import { resolve } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { messageOf } from '../../common/errors.js'
import type { Filter } from '../../common/picker/entries.js'
import { bodyOf, type SlimClient, type Schemas } from '../client/client.js'
import { entryOfHit, type Narrowing, type PickerEntry } from './entries.js'

/** More entries, and all the notes that hold now. */
export interface TextResults {
  entries: PickerEntry[]
  notes: string[]
}

type Scope = 'here' | 'hosts'

/** A text that is only typed past is not asked about. */
const settleMs = 40
const whileIndexingMs = 1000
const allKinds = 'command,output,conversation'
const hasWords = (text: string) => /[\p{L}\p{N}]/u.test(text)
/** With these filters and no words, the newest are listed. */
const askedBy: Partial<Record<Filter, { kind?: string; failed?: 'true' }>> = {
  conversations: { kind: 'conversation' },
  commands: { kind: 'command' },
  failed: { kind: 'command', failed: 'true' },
  text: {},
}

/** What is asked besides the words. `cwd` is the user's folder, whose repository ranks higher. */
export interface TextFilters extends Narrowing {
  filter?: Filter
  cwd?: string
}

/** Asks the server for commands, output and conversations. This host answers first, since another may be slow. */
export class TextSearch {
  /** This host has not answered for the present text yet. */
  isWaiting = false
  #text = ''
  #manner: TextFilters = {}
  #onAnswered?: () => void
  /** Counts the texts, so that an answer for an earlier one is dropped. */
  #round = 0
  #timer?: NodeJS.Timeout
  #isAsking = false
  #notes: Record<Scope, string[]> = { here: [], hosts: [] }

  constructor(
    private readonly client: SlimClient,
    private readonly onAnswer: (answer: TextResults) => void,
  ) {}

  /** Has the server start its workers and look for new conversations, while the user thinks of what to type. */
  warmUp(): void {
    const query = { kind: allKinds, q: 'retrace', limit: '1', scope: 'here' as const }
    this.client.GET('/v1/search', { params: { query } }).catch(() => undefined)
  }

  answerWithin(ms: number): Promise<void> {
    return Promise.race([new Promise<void>((resolve) => (this.#onAnswered = resolve)), delay(ms)])
  }

  find(text: string, manner: TextFilters = {}): void {
    const { filter = 'all', repository, pane } = manner
    const listsNewest = filter in askedBy || (filter === 'all' && (repository ?? pane) !== undefined)
    ;[this.#text, this.#manner] = [text, manner]
    this.#round += 1
    this.isWaiting = hasWords(text) || (listsNewest && !text.trim())
    clearTimeout(this.#timer)
    if (this.isWaiting) this.#timer = setTimeout(() => void this.#askInTurn(), settleMs)
  }

  /** One question at a time, or the server would work through every text that was typed. */
  async #askInTurn(): Promise<void> {
    if (this.#isAsking || !this.isWaiting) return
    const round = this.#round
    this.#isAsking = true
    const here = await this.#ask('here')
    this.#isAsking = false
    if (round !== this.#round) return this.#askInTurn()
    this.isWaiting = false
    this.#notes = { here: [], hosts: [] }
    this.#add('here', here)
    this.#onAnswered?.()
    if (here.stillIndexing) void this.#followIndexing(round, here.entries)
    const elsewhere = await this.#ask('hosts')
    if (round === this.#round) this.#add('hosts', elsewhere)
  }

  /** Adds the conversations that match as they are indexed. */
  async #followIndexing(round: number, shown: PickerEntry[]): Promise<void> {
    await delay(whileIndexingMs, undefined, { ref: false })
    if (round !== this.#round) return
    const { entries, notes, stillIndexing } = await this.#ask('here')
    if (round !== this.#round) return
    const ids = new Set(shown.map(({ id }) => id))
    const fresh = entries.filter(({ kind, id }) => kind === 'conversation' && !ids.has(id))
    this.#add('here', { entries: fresh, notes })
    if (stillIndexing) void this.#followIndexing(round, [...shown, ...fresh])
  }

  #add(scope: Scope, { entries, notes }: TextResults): void {
    this.#notes[scope] = notes
    this.onAnswer({ entries, notes: [...new Set(Object.values(this.#notes).flat())] })
  }

  async #ask(scope: Scope) {
    const socket = process.env.HERDR_SOCKET_PATH
    const { filter = 'all', ...manner } = this.#manner
    const query = {
      kind: hasWords(this.#text) ? allKinds : 'command,conversation',
      ...askedBy[filter],
      ...manner,
      q: this.#text,
      limit: '45',
      context: '8',
      scope,
      herdrSocket: socket ? resolve(socket) : undefined,
    }
    // A pane is on one host, which the first question has reached.
    if (scope === 'hosts' && manner.pane) return { entries: [], notes: [] }
    const {
      items,
      notes,
      corrections = [],
      stillIndexing,
    } = await bodyOf(this.client.GET('/v1/search', { params: { query } })).catch(
      (error: unknown): Schemas['SearchResult'] => ({ items: [], notes: [messageOf(error)] }),
    )
    const isCorrected = corrections.length > 0
    return {
      entries: items.map((hit) => entryOfHit({ ...hit, isCorrected })),
      notes: [...corrections.map(({ from, to }) => `${from} → ${to}`), ...notes],
      stillIndexing,
    }
  }
}
