import type { Key } from 'node:readline'
import { messageOf } from '../../common/errors.js'
import {
  canBeForked,
  canBeMoved,
  canBeParked,
  canBeRead,
  firstEntries,
  isWokenByEnter,
  verbOf,
} from '../../common/picker/entries.js'
import { frameOf, type Dialog } from '../../common/picker/frame.js'
import { List } from '../../common/picker/list.js'
import type { Schemas, SlimClient } from '../client/client.js'
import { isEnter, isEscape } from '../ui/keyboard.js'
import type { RecoveryReport } from '../ui/report.js'
import { asConversation, listEntries, type Narrowing, type PickerEntry } from './entries.js'
import type { NextKey } from './next-key.js'
import { Previews } from './previews.js'
import { QueryEditor } from './query.js'
import type { Reader } from './reader/reader.js'
import { Results } from './results.js'
import { Terminal } from './terminal.js'
import { TextSearch } from './text-search.js'
import { entryOfUnread, listUnread, reportSeen, toggleMark } from './unread.js'

const moves: Record<string, number> = {
  up: -1,
  '^p': -1,
  '^k': -1,
  down: 1,
  '^n': 1,
  '^j': 1,
  pageup: -10,
  pagedown: 10,
}
/** A quicker answer needs no word about waiting. */
const noticeableMs = 200
const longestWaitForHitsMs = 1000
/** They bring the command line's code along, which the first frame need not wait for. */
const requests = () => import('./requests.js')

/** What each key does in the picker, and what the picker asks in return. */
export class Picker {
  readonly #client: SlimClient
  readonly #terminal = new Terminal(() => this.#draw())
  readonly #query = new QueryEditor()
  readonly #results = new Results()
  readonly #list = new List()
  readonly #previews: Previews
  readonly #textSearch: TextSearch
  /** Blank at first, so that an early resize does not claim that nothing is known. */
  #dialog?: Dialog = { lines: [], keys: '' }
  #reader?: Reader
  /** The pane from which the picker was opened. */
  #here?: PickerEntry
  #within?: 'repository' | 'pane'

  constructor(client: SlimClient) {
    this.#client = client
    this.#previews = new Previews(client, () => this.#draw())
    this.#textSearch = new TextSearch(client, (answer) => {
      this.#results.addHits(answer)
      this.#draw()
    })
  }

  /** Returns when the picker should close. Keys typed before the list has come count as usual. */
  async run(): Promise<void> {
    try {
      await this.#load(firstEntries)
      if (this.#results.matches.length === firstEntries) {
        this.#draw()
        await this.#load()
        this.#results.find()
      }
      // A user who is only going back needs no search.
      if (!this.#terminal.hasKeys) this.#textSearch.warmUp()
      for (let isOpen = true; isOpen;) {
        if (!this.#terminal.hasKeys) this.#draw()
        isOpen = await this.#press(await this.#terminal.nextKey())
      }
    } catch (error) {
      await this.#ask([messageOf(error)], 'any key closes')
    }
  }

  /** Only the reader, for something unread that no pane here shows. */
  async readOnly(item: Schemas['UnreadEntry'], nextKey?: NextKey): Promise<void> {
    this.#terminal.takesFirst = nextKey?.takes
    await this.#read(entryOfUnread(item), nextKey?.name).catch((error: unknown) =>
      this.#ask([messageOf(error)], 'any key closes'),
    )
  }

  /** Returns whether the picker stays open. */
  async #press(key: Key): Promise<boolean> {
    const name = `${key.ctrl ? '^' : ''}${key.name}`
    if (isEscape(key)) return false
    const isAct = isEnter(key) || ['^x', '^d', '^z', '^o', '^l', '^r', '^s'].includes(name)
    const entry = isAct && this.#results.selected < 0 ? await this.#firstName() : this.#results.chosen
    if (isEnter(key)) {
      const isWoken = entry && isWokenByEnter(entry, this.#query.text)
      return !entry || this.#orExplain(this.#choose(isWoken ? asConversation(entry) : entry))
    }
    if (name === '^t') return !this.#here || this.#orExplain(this.#narrow())
    if (name === '^r') return !entry || !canBeRead(entry) || this.#orExplain(this.#read(entry))
    if (name === '^s') return !entry || !canBeRead(entry) || this.#orExplain(this.#mark(entry))
    if (name === '^x') return !entry?.offerId || this.#orExplain(this.#choose(entry, { remember: true }))
    if (name === '^d') return !entry?.forgettable || this.#orExplain(this.#forget(entry))
    if (name === '^z') return !entry || !canBeParked(entry) || this.#orExplain(this.#park(entry))
    if (name === '^o') return !entry || !canBeForked(entry) || this.#orExplain(this.#fork(entry))
    if (name === '^l') return !entry || !canBeMoved(entry) || this.#orExplain(this.#move(entry))

    if (moves[name] && key.shift) this.#previews.scroll(entry, moves[name])
    else if (moves[name]) this.#results.move(moves[name])
    else if (name === 'tab') {
      this.#results.turnFilter(key.shift ? -1 : 1)
      this.#find()
      if (this.#results.filter === 'unread') return this.#orExplain(this.#loadUnread().then(() => true))
    } else if (this.#query.press(key)) this.#find()
    return true
  }

  get #narrowing(): Narrowing {
    const { cwd: repository, id: pane } = this.#here ?? {}
    return this.#within ? { repository: { repository }, pane: { pane } }[this.#within] : {}
  }

  async #narrow(): Promise<boolean> {
    this.#within = !this.#within ? 'repository' : this.#within === 'repository' ? 'pane' : undefined
    await this.#load()
    this.#results.find(this.#query.text, this.#textSearch.isWaiting)
    return true
  }

  #find(): void {
    this.#findText()
    this.#results.find(this.#query.text, this.#textSearch.isWaiting)
  }

  /** For a key that was pressed before anything was selected. It never acts on a hit, which the user has not seen. */
  async #firstName(): Promise<PickerEntry | undefined> {
    await this.#terminal.waitFor(this.#textSearch.answerWithin(longestWaitForHitsMs))
    const { chosen = this.#results.matches[0] } = this.#results
    return chosen?.hit ? undefined : chosen
  }

  async #read(entry: PickerEntry, nextKey?: string): Promise<boolean> {
    const { text: query } = this.#query
    const [target, hit] = [asConversation(entry), this.#results.hitOf(entry)]
    const { Reader } = await import('./reader/index.js')
    const reading = {
      partition: entry.partition,
      id: entry.previewId ?? entry.id,
      of: hit?.kind === 'output' ? ('output' as const) : undefined,
      query,
      hit,
      verb: verbOf(target, query),
      nextKey,
    }
    const reader = new Reader(this.#client, this.#terminal, reading, () => this.#draw())
    await this.#work(reader.open(), 'Reading…')
    const seen = reportSeen(this.#client, { partition: reading.partition, id: reading.id })
    this.#reader = reader
    let left
    try {
      while (!left) {
        if (!this.#terminal.hasKeys) this.#draw()
        left = await reader.press(await this.#terminal.nextKey())
      }
    } finally {
      this.#reader = undefined
    }
    await seen
    if (entry.unread && left === 'back' && this.#here) await this.#load()
    return left === 'chosen' ? this.#choose(target) : left === 'back'
  }

  #findText(): void {
    const isOfText = this.#results.filter !== 'unread'
    this.#results.dropHits()
    this.#textSearch.find(isOfText ? this.#query.text : '', {
      filter: this.#results.filter,
      cwd: this.#here?.cwd,
      ...this.#narrowing,
    })
  }

  async #choose(
    entry: PickerEntry,
    options: { recreateWorktrees?: true; remember?: true } = {},
  ): Promise<boolean> {
    const { choose } = await requests()
    const onProgress = (line: string) => this.#show({ lines: [line], keys: 'Working…   esc close' })
    const { lines, isDone, lacksWorktree } = await this.#work(
      choose(this.#client, entry, { ...options, onProgress }),
      'Working…',
    )
    if (lines.length === 0) return false
    if (await this.#reportIfOutOfSight({ lines, retry: lacksWorktree ? { entry } : undefined })) return false
    const offer = lacksWorktree ? 'w recreates the worktree   ' : ''
    const answer = await this.#ask(
      lines,
      `${offer}any ${offer && 'other '}key ${isDone ? 'closes' : 'goes back'}`,
    )
    if (lacksWorktree && answer.name === 'w') return this.#choose(entry, { recreateWorktrees: true })
    if (!isDone) await this.#load()
    return !isDone
  }

  async #mark(entry: PickerEntry): Promise<boolean> {
    await this.#work(toggleMark(this.#client, entry), 'Marking…')
    await this.#load()
    return true
  }

  async #park(entry: PickerEntry): Promise<boolean> {
    await this.#work((await requests()).actOnConversation(this.#client, entry, 'park'), 'Parking…')
    await this.#load()
    return true
  }

  async #fork(entry: PickerEntry): Promise<boolean> {
    await this.#work((await requests()).actOnConversation(this.#client, entry, 'fork'), 'Forking…')
    return false
  }

  async #move(entry: PickerEntry): Promise<boolean> {
    const { move } = await import('./moving.js')
    const lines = await move(this.#client, entry, {
      ask: (...question) => this.#ask(...question),
      work: (work) => this.#work(work, 'Working…'),
    })
    if (lines?.length && !(await this.#reportIfOutOfSight({ lines })))
      await this.#ask(lines, 'any key closes')
    return lines === undefined
  }

  async #forget(entry: PickerEntry): Promise<boolean> {
    const { label, detail, note, action, hit } = entry
    const kind = hit ? `${hit.kind} in` : entry.offerId ? 'offer' : entry.kind
    const about = (hit ? [hit.snippet] : [detail, note]).filter(Boolean).join('; ')
    const question = `Forget ${kind === 'loss' ? label : `the ${kind} ${label}`}${about && ` (${about})`}?`
    const effect =
      action === 'focus' && !entry.offerId
        ? 'It stays open in herdr. Its commands, output, conversations and keys are erased, but what still runs is recorded anew.'
        : 'It cannot come back.'
    if ((await this.#ask([question, effect], 'y forgets   any other key keeps it')).name !== 'y') return true
    const { forget } = await requests()
    const kept = await this.#work(forget(this.#client, entry), 'Forgetting…')
    if (kept.length > 0)
      await this.#ask([`Forgot ${hit ? `the ${hit.kind}` : label}.`, ...kept], 'any key goes back')
    await this.#load()
    return true
  }

  /** A refusal usually means that the list is out of date. */
  async #orExplain(work: Promise<boolean>): Promise<boolean> {
    return work.catch(async (error: unknown) => {
      const lines = [messageOf(error)]
      if (await this.#reportIfOutOfSight({ lines })) return false
      await this.#ask(lines, 'any key goes back')
      await this.#load()
      return true
    })
  }

  /** Even a request that failed may have moved the focus, and nobody would see a question left in this tab. */
  async #reportIfOutOfSight(report: RecoveryReport): Promise<boolean> {
    const { handOverIfOutOfSight } = await import('../ui/report.js')
    return this.#work(handOverIfOutOfSight(report), 'Working…')
  }

  async #load(limit?: number): Promise<void> {
    const entries = await this.#work(listEntries(this.#client, this.#narrowing, limit), 'Loading…')
    this.#here ??= entries.find(({ current }) => current)
    this.#findText()
    this.#results.replace(entries)
    this.#previews.clear()
    if (this.#results.filter === 'unread') await this.#loadUnread()
  }

  async #loadUnread(): Promise<void> {
    this.#results.showUnread(await this.#work(listUnread(this.#client), 'Loading…'))
  }

  async #work<Result>(work: Promise<Result>, saying: string): Promise<Result> {
    const timer = setTimeout(() => this.#show({ lines: [], keys: `${saying}   esc close` }), noticeableMs)
    return this.#terminal.waitFor(work).finally(() => {
      clearTimeout(timer)
      this.#dialog = undefined
    })
  }

  async #ask(lines: string[], keys: string, goesOn = false): Promise<Key> {
    // What was typed ahead was no answer to this.
    if (!goesOn) this.#terminal.dropKeys()
    this.#show({ lines, keys })
    return this.#terminal.nextKey().finally(() => (this.#dialog = undefined))
  }

  #show(dialog: Dialog): void {
    this.#dialog = dialog
    this.#draw()
  }

  #draw(): void {
    if (this.#reader) return this.#terminal.paint(this.#reader.frame())
    const { text: query, beforeCursor } = this.#query
    const { filter, matches, hits, scattered, notes, selected } = this.#results
    const text = {
      hits,
      scattered,
      within: this.#within,
      note: notes.join(' · '),
      isWaiting: this.#textSearch.isWaiting,
    }
    const view = { query, beforeCursor, filter, matches, selected, ...text, dialog: this.#dialog }
    this.#terminal.paint(frameOf(view, this.#list, this.#previews, this.#terminal.size))
  }
}
