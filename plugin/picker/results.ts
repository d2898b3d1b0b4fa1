import {
  canBeParked,
  filterNames,
  filters,
  firstSelection,
  type Filter,
} from '../../common/picker/entries.js'
import { isWhole } from '../../common/picker/hits.js'
import { keyOf, type PickerEntry } from './entries.js'
import { Search } from './search.js'
import type { TextResults } from './text-search.js'
import { warmUp } from './warm-up.js'

/**
 * The entries that the search text and the filter leave, and which of them is selected. Names that have the words come
 * first, then hits. Names that have only the letters come last, if a hit has the words.
 */
export class Results {
  #search = new Search([])
  /** With other hosts', and in the order of urgency. */
  #unread = new Search([])
  #query = ''
  #names: { whole: PickerEntry[]; scattered: PickerEntry[] } = { whole: [], scattered: [] }
  #allHits: PickerEntry[] = []
  #running = new Set<string | undefined>()
  filter: Filter = 'all'
  matches: PickerEntry[] = []
  hits: PickerEntry[] = []
  scattered: PickerEntry[] = []
  /** What the search of text has to say. */
  notes: string[] = []
  /** -1 while only the search of text can tell what comes first. */
  selected = 0

  get chosen(): PickerEntry | undefined {
    const { matches, hits, scattered, selected } = this
    return (
      matches[selected] ??
      hits[selected - matches.length] ??
      scattered[selected - matches.length - hits.length]
    )
  }

  get #count(): number {
    return this.matches.length + this.hits.length + this.scattered.length
  }

  /** The hit in an entry's text. A conversation that is listed by its name has no other row. */
  hitOf(entry: PickerEntry) {
    return entry.hit ?? this.#allHits.find((each) => isSameConversation(entry, each))?.hit
  }

  /** The selection stays on its entry or, if that has gone, in its row. */
  replace(entries: PickerEntry[]): void {
    const { chosen, selected } = this
    this.#search = new Search(entries)
    this.#running = new Set(entries.filter(canBeParked).flatMap((entry) => conversationKey(entry) ?? []))
    this.find()
    const same = chosen ? this.matches.findIndex((entry) => keyOf(entry) === keyOf(chosen)) : -1
    if (chosen) this.#select(same < 0 ? selected : same)
    void warmUp(this.#search)
  }

  /** The selection stays on its entry. */
  addHits({ entries, notes }: TextResults): void {
    const { chosen } = this
    this.#allHits.push(
      ...entries.map((entry) => ({ ...entry, isRunning: this.#running.has(conversationKey(entry)) })),
    )
    this.notes = notes
    this.#arrange()
    const all = [...this.matches, ...this.hits, ...this.scattered]
    this.#select(chosen ? all.findIndex((entry) => entry === chosen || isSameConversation(chosen, entry)) : 0)
  }

  showUnread({ entries, notes }: TextResults): void {
    const { selected } = this
    ;[this.#unread, this.notes] = [new Search(entries), notes]
    this.find()
    this.#select(selected)
  }

  dropHits(): void {
    ;[this.#allHits, this.notes] = [[], []]
  }

  /** `awaitsHits`: the search of text has yet to answer. */
  find(query = this.#query, awaitsHits = false): void {
    this.#query = query
    this.#names = (this.filter === 'unread' ? this.#unread : this.#search).find(query, filters[this.filter])
    this.#arrange()
    const isUnasked = this.filter === 'all' && !query.trim()
    this.#select(isUnasked ? firstSelection(this.matches) : 0)
    if (awaitsHits && this.#names.whole.length === 0) this.selected = -1
  }

  turnFilter(step: number): void {
    this.filter = filterNames.at((filterNames.indexOf(this.filter) + step) % filterNames.length) ?? 'all'
  }

  /** One row goes round the ends, and a page stops at them. */
  move(rows: number): void {
    // The first row was about to be selected.
    const to = Math.max(0, this.selected) + rows
    if (this.#count > 0) this.#select(Math.abs(rows) === 1 ? (to + this.#count) % this.#count : to)
  }

  #arrange(): void {
    const { whole, scattered } = this.#names
    const named = (names: PickerEntry[]) => {
      const keys = new Set(
        this.#allHits.length > 0 ? names.filter(({ transcriptId }) => transcriptId).map(conversationKey) : [],
      )
      return (entry: PickerEntry) => keys.has(conversationKey(entry))
    }
    const isNamed = named(whole)
    const hits = this.#allHits.filter((entry) => filters[this.filter](entry) && !isNamed(entry))
    if (hits.some(({ hit }) => hit && isWhole(hit))) {
      const keys = new Set(hits.map(conversationKey))
      ;[this.matches, this.hits] = [whole, hits]
      this.scattered = scattered.filter((entry) => !entry.transcriptId || !keys.has(conversationKey(entry)))
    } else {
      const isScattered = named(scattered)
      ;[this.matches, this.scattered] = [whole.concat(scattered), []]
      this.hits = hits.filter((entry) => !isScattered(entry))
    }
  }

  #select(position: number): void {
    this.selected = Math.max(0, Math.min(position, this.#count - 1))
  }
}

/** Another host may have a copy of a conversation, which is resumed there. */
function conversationKey({ transcriptId, partition }: PickerEntry): string | undefined {
  return transcriptId && `${transcriptId} ${/^ssh:[^~]*/.exec(partition)?.[0] ?? ''}`
}

const isSameConversation = (one: PickerEntry, other: PickerEntry) =>
  one.transcriptId !== undefined && conversationKey(one) === conversationKey(other)
