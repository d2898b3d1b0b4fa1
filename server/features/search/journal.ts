import { EventEmitter } from 'node:events'
import type { Context } from '../../http/context.js'
import type { Records } from '../../model/records.js'
import { openPanes, panesIn } from '../../model/tree.js'
import type { Pane } from '../../model/workspace.js'
import { filesAtAGlance, orIfUnknown } from '../../platform/outside/files.js'
import { commandNumberIn } from '../../search/command-ids.js'
import { mostLinesPerPane } from '../../search/output.js'
import { isSearchLine } from '../../search/own-search.js'
import type { CommandRow, PaneKey } from '../../search/tables/commands.js'
import type { Query } from '../../search/text/query.js'
import type { Speller } from '../../search/text/typos.js'
import { mainCommandIn } from '../../shells/main-command.js'
import type { CommandRun, RunEnd } from '../../shells/starts.js'
import type { ForgettingIntent, Store } from '../../store/forgetting.js'
import { paceMs } from '../../timing/paces.js'
import { Task } from '../../timing/task.js'

/** A new pane has its record by then. */
const longestWaitForPaneMs = 5000
/** While the disk is full, or of what was run while no server did. */
const mostUnwritten = 50_000

/** The lines that hooked shells have run. */
export class Journal extends EventEmitter<{ written: [CommandRow[]] }> implements Store {
  readonly #context: Context
  readonly #unwritten = new Map<CommandRun, { heardAt: number; pane?: PaneKey }>()
  /** What each run was first written with. Its end only updates that. */
  readonly #written = new WeakMap<CommandRun, { id: number; pane?: PaneKey }>()
  readonly #writing = new Task(() => this.#write(), { retries: true })
  readonly #searches = new WeakSet<CommandRun>()
  readonly #ends: (RunEnd & { pane?: PaneKey })[] = []
  #lastId = 0
  /** It stays among its pane's names until the pane's record has caught up with its end. */
  lastSearchLine?: string
  readonly speller: Speller = {
    has: async (phrases) => ((await this.#hasFile()) ? this.#file.call('commands', 'has', phrases) : []),
    guesses: (words) => (this.#file.exists ? this.#file.call('commands', 'guesses', words) : []),
  }

  constructor(context: Context) {
    super()
    this.#context = context
    context.hooked.on('runEnded', (end) => {
      this.#ends.push({ ...end, pane: this.#paneAt(end.terminalId) })
      this.#writing.request(paceMs('journalWrite'))
    })
    context.hooked.on('ran', (run) => {
      // By the time of the write, a restart may have given the pane another terminal and shell.
      const pane = this.#unwritten.get(run)?.pane ?? this.#paneAt(run.terminalId)
      this.#unwritten.set(run, { heardAt: Date.now(), pane })
      const [oldest] = this.#unwritten.size > mostUnwritten ? this.#unwritten.keys() : []
      if (oldest && this.#unwritten.delete(oldest)) context.hooked.noteLost(1)
      this.#writing.request(paceMs('journalWrite'))
    })
  }

  get #file() {
    return this.#context.searchFiles.commands
  }

  async search(query: Query) {
    return (await this.#hasFile()) ? this.#file.call('commands', 'search', query) : []
  }

  /** Takes the line that is running in a pane for the search of these words, as it is under an alias. */
  async noteSearchIn({ shellPid }: Pane, words: string[]): Promise<void> {
    const { state } = (shellPid && (await this.#context.hooked.inPane(shellPid)).at(-1)) || {}
    const { run } = state?.running ?? {}
    const typed = mainCommandIn(run?.launch.line ?? '', run?.launch.shell)
      .slice(1)
      .join(' ')
      .toLowerCase()
    if (!run || words.length === 0 || !words.every((word) => typed.includes(word))) return
    this.#searches.add(run)
    this.#unwritten.set(run, { heardAt: Date.now(), ...this.#unwritten.get(run) })
    this.lastSearchLine = run.launch.line
  }

  /** Those whose output can still be kept, oldest first. */
  async inPane(pane: PaneKey): Promise<CommandRow[]> {
    return (await this.#hasFile()) ? this.#file.call('commands', 'inPane', pane, mostLinesPerPane) : []
  }

  async get(id: string): Promise<CommandRow | undefined> {
    return this.#file.exists ? this.#file.call('commands', 'get', commandNumberIn(id)) : undefined
  }

  /** Erases the commands that were named, and those of the panes or the partition that went. */
  async forget({ uid, isWholePartition, paneIds, commands }: ForgettingIntent): Promise<void> {
    const lines = commands.map(({ line }) => line)
    const isOfEditor = this.#context.catalog.find(uid)?.records.data.kind === 'application'
    if (lines.length === 0 && !isWholePartition && (isOfEditor || paneIds.length === 0)) return
    // A line may be waiting for room on the disk, or for its pane's record.
    for (const run of this.#unwritten.keys())
      if (lines.includes(run.launch.line ?? '')) this.#unwritten.delete(run)
    await this.#writing.run()
    if (this.#file.exists)
      await this.#file.call('commands', 'erase', {
        uid,
        paneIds: isWholePartition ? undefined : paneIds,
        lines,
      })
  }

  move(command: CommandRow, pane: PaneKey): Promise<void> {
    return this.#file.call('commands', 'put', [{ ...command, ...pane }])
  }

  /** Resolves once the file has all that is known, or a write has failed. A run needs its pane's record to be tied to it. */
  flush(): Promise<void> {
    return this.#writing.run()
  }

  close(): Promise<void> {
    this.#writing.stop()
    return this.#writing.run()
  }

  /** With all that can be written. */
  async #hasFile(): Promise<boolean> {
    await this.#writing.run()
    return this.#file.exists
  }

  async #write(): Promise<void> {
    const commands: (CommandRow & { isNew: boolean })[] = []
    const ends = [...this.#ends]
    for (const { startedAt, status, durationMs, pane } of this.#file.exists ? ends : []) {
      const command = await this.#file.call('commands', 'unendedAt', startedAt, pane?.paneId ?? null)
      if (command) commands.push({ ...command, status, durationMs, isNew: false })
    }
    const taken = []
    const realFolders = new Map<string, string | undefined>()
    for (const [run, heard] of [...this.#unwritten]) {
      const first = this.#written.get(run)
      const pane = first ? first.pane : (heard.pane ?? this.#paneOf(await run.ancestry, run))
      if (!first && !pane && !this.#writing.isStopped && Date.now() - heard.heardAt < longestWaitForPaneMs)
        continue
      const { launch, startedAt, status, durationMs } = run
      const id = first?.id ?? startedAt * 1000 + (++this.#lastId % 1000)
      const { cwd, line = '' } = launch
      if (!realFolders.has(cwd))
        realFolders.set(cwd, await filesAtAGlance.usableDirectory(cwd).catch(orIfUnknown(undefined)))
      const realCwd = realFolders.get(cwd) === cwd ? undefined : realFolders.get(cwd)
      const isSearch = this.#searches.has(run) || isSearchLine(line) || undefined
      commands.push({ id, launch, realCwd, isSearch, status, durationMs, ...pane, isNew: !first })
      taken.push({ run, heard, id, pane })
    }
    if (commands.length > 0) await this.#file.call('commands', 'put', commands)
    this.#ends.splice(0, ends.length)
    this.emit('written', commands)
    for (const { run, heard, id, pane } of taken) {
      this.#written.set(run, { id, pane })
      // It may have ended meanwhile.
      if (this.#unwritten.get(run) === heard) this.#unwritten.delete(run)
    }
    if (this.#unwritten.size > 0) this.#writing.request(paceMs('journalWrite'))
  }

  #paneAt(terminalId?: string): PaneKey | undefined {
    if (!terminalId) return undefined
    for (const { uid, records } of this.#context.catalog.own()) {
      const place = openPanes(records.data).find(({ pane }) => pane.terminalId === terminalId)
      if (place) return { uid, paneId: place.pane.id }
    }
    return undefined
  }

  /** An open pane, or else one that has ended since the line was entered. */
  #paneOf(ancestry: number[], { startedAt }: CommandRun): PaneKey | undefined {
    const among = (panesOf: (records: Records) => { pane: Pane }[]) =>
      this.#context.catalog.own().flatMap(({ uid, records }) =>
        panesOf(records.data)
          .filter(
            ({ pane }) => ancestry.includes(pane.shellPid ?? 0) && (pane.ended?.at ?? Infinity) >= startedAt,
          )
          .map(({ pane }) => ({ uid, paneId: pane.id })),
      )[0]
    return among(openPanes) ?? among(({ workspaces }) => panesIn(workspaces))
  }
}
