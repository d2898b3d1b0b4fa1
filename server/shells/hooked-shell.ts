import { basename } from 'node:path'
import { codeOf } from '../../common/errors.js'
import type { Launch } from '../model/launch.js'
import type { Ignoring } from '../settings/ignoring.js'
import type { HookEntry } from './hook-entries.js'
import { flush, takeEntries } from './hook-file.js'
import { readNotes, writeNotes, type ShellNotes } from './shell-notes.js'
import { advance, allStarts, loseTrack, newState } from './shell-state.js'
import { check, hide, startOf, type CommandRun, type RunEnd, type Start } from './starts.js'

export interface ShellOptions {
  variables: string[]
  ignoring: Pick<Ignoring, 'hidesLine' | 'mayHideFolder' | 'followLinksIn'>
  /** Takes out of a line what must not be stored. */
  launchOf: (entry: HookEntry) => Launch
  onFailure: (error: unknown) => void
}

/** What one reading of a shell's file has brought. */
export interface News {
  hasChanged: boolean
  started: Start[]
  /** A line that had started earlier, and that bash has only now shown to be a repeat. */
  proven?: Start
  /** How many lines the shell has started whose reports never arrived. */
  lost: number
}

/** A job that is over sooner has not reached the records. */
const shortestRecordedMs = 250
const mostRecentStarts = 100

/** One shell that has the hook. Its file is named after its pid and a random number, since pids come again. */
export class HookedShell {
  readonly pid: number
  readonly notes: ShellNotes
  /** retrace 0.3 named the file after the pid alone. Its entries list no jobs, so they prove nothing about one. */
  readonly isOnlyForSearch: boolean
  /** The shell's pid and those above it. One of them is its pane's first process. */
  ancestry: Promise<number[]> = Promise.resolve([])
  /** Its file ends with the last entry that was read. */
  isIntact = false
  /** Its pid was found in use by a process with another parent. */
  isImpostor = false
  /** The last lines that this server has read, oldest first. */
  recent: Start[] = []
  /** When its file had last been written, at the last reading. */
  #writtenAt?: number
  /** The lines that search has yet to hear of, or whose end it has. */
  readonly #unsent = new Set<Start>()

  constructor(
    readonly path: string,
    private readonly options: ShellOptions,
    private readonly onRun: (run: CommandRun) => void,
    private readonly onRunEnd: (end: RunEnd) => void,
  ) {
    this.pid = parseInt(basename(path))
    this.isOnlyForSearch = !basename(path).includes('-')
    this.notes = readNotes(path) ?? { format: 1, state: newState(), readUpTo: 0 }
  }

  get state() {
    return this.notes.state
  }

  /** Takes in the unread entries. `isWatched` says that they were written just now. */
  read(isWatched: boolean): News {
    const { notes, state } = this
    const { ended: endedBefore, running } = state
    const doubted = running?.proof === 'doubt' ? running : undefined
    const taken = this.#take()
    const { entries, writtenAt } = taken
    const news: News = { hasChanged: entries.length > 0, started: [], lost: 0 }
    // A file that only grew is in the middle of an entry, unless the notes are older than it.
    const hasFailed = !taken.isIntact && (taken.size < taken.readUpTo || this.#writtenAt === undefined)
    // Each report that fails empties the file again, which only its time shows.
    if (hasFailed && entries.length === 0 && state.name && (this.isIntact || writtenAt !== this.#writtenAt)) {
      loseTrack(state, writtenAt)
      news.hasChanged = true
    }
    this.#writtenAt = writtenAt
    this.isIntact = taken.isIntact || (this.isIntact && !hasFailed && !notes.hasEnded)
    notes.readUpTo = taken.readUpTo
    if (entries.length > 0) notes.keepsLines = notes.hasEnded || !isWatched
    for (const [index, entry] of entries.entries()) {
      // Search orders by time, so entries that have none get one each.
      const at = entry.at ?? (isWatched ? Date.now() : writtenAt - (entries.length - 1 - index))
      notes.bornAt ??= entry.at ?? taken.createdAt
      this.#note(entry, at, entry.at !== undefined || isWatched, news)
    }
    if (doubted?.proof === 'proven') news.proven = doubted
    this.recent = [...this.recent, ...news.started].slice(-mostRecentStarts)
    if (news.hasChanged && this.recent.some(({ proof }) => proof === 'hidden')) state.hasHidden = true
    if (news.hasChanged) this.save()
    const { ended } = state
    if (ended && ended !== endedBefore && ended.ranMs > shortestRecordedMs)
      flush(this.path).catch(() => undefined)
    return news
  }

  /** Stores the notes, and passes on the lines that have been proven or have ended. */
  save(): void {
    const { ignoring, onFailure } = this.options
    if (this.state.running && !this.state.running.run) this.#unsent.add(this.state.running)
    const runs = [...this.#unsent].flatMap((start) => (start.proof === 'proven' && this.#runOf(start)) || [])
    this.#unsent.clear()
    this.#write()
    void ignoring
      .followLinksIn(...new Set(runs.map(({ launch }) => launch.cwd)))
      .then(() => {
        for (const run of runs) if (!ignoring.mayHideFolder(run.launch.cwd)) this.onRun(run)
        this.hideIgnored()
      })
      .catch(onFailure)
  }

  /** The settings may have changed since a line started, or a link in its folder have been followed. */
  hideIgnored(): void {
    const ignored = allStarts(this.state).filter((start) => this.#isIgnored(start))
    ignored.forEach(hide)
    if (ignored.length > 0) this.#write()
  }

  #isIgnored({ typed, launch, isGiven }: Start): boolean {
    const { line = '', cwd } = typed ?? launch ?? {}
    return cwd !== undefined && !isGiven && this.options.ignoring.hidesLine(line, cwd)
  }

  #take() {
    const { readUpTo } = this.notes
    try {
      return takeEntries(this.path, readUpTo, this.options.variables)
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') this.options.onFailure(error)
      const writtenAt = this.#writtenAt ?? Date.now()
      return { entries: [], readUpTo, size: 0, isIntact: false, writtenAt, createdAt: writtenAt }
    }
  }

  #write(): void {
    try {
      writeNotes(this.path, this.notes)
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') this.options.onFailure(error)
    }
  }

  #note(entry: HookEntry, at: number, isTimed: boolean, news: News): void {
    const { state } = this
    const expected = state.linesStarted + +(entry.kind === 'start')
    state.linesStarted = entry.count ?? expected
    if (state.linesStarted > expected) {
      news.lost += state.linesStarted - expected
      loseTrack(state, at)
    }
    const { running } = state
    if (entry.kind === 'check') return running && check(running, entry)

    const start = entry.kind === 'start' ? this.#startOf(entry, at, isTimed) : undefined
    if (start) news.started.push(start)
    advance(state, entry, at, start)
    if (!running) return
    this.#unsent.add(running)
    if (start) return
    // `fg` ends with the job that it brought back.
    for (const each of new Set([running, state.ended?.job.start ?? running])) {
      const run = each.proof === 'proven' || each.run ? this.#runOf(each) : undefined
      const measured = isTimed && each.isTimed ? Math.max(0, at - each.at) : undefined
      const durationMs = each === running ? (entry.durationMs ?? measured) : measured
      const end = { status: entry.status, durationMs }
      if (run) Object.assign(run, end)
      else if (each.proof === 'proven')
        this.onRunEnd({ ...end, startedAt: each.at, terminalId: this.notes.terminalId })
      this.#unsent.add(each)
    }
  }

  #startOf(entry: HookEntry, at: number, isTimed: boolean): Start {
    const launch = entry.proof === 'hidden' ? undefined : this.options.launchOf(entry)
    const start = startOf(entry, at, isTimed, this.options.variables, launch)
    if (this.#isIgnored(start)) hide(start)
    return start
  }

  /** Only the server that has read a line passes it on. */
  #runOf(start: Start): CommandRun | undefined {
    const { launch, typed, at } = start
    return (start.run ??= launch && typed && { launch, ancestry: this.ancestry, startedAt: at })
  }
}
