import { EventEmitter } from 'node:events'
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, watch, type FSWatcher } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { uptime } from 'node:os'
import { basename, join } from 'node:path'
import type { Warning } from '../../common/internal.js'
import type { Launch } from '../model/launch.js'
import { ancestryOf, isAlive } from '../platform/processes.js'
import type { ForgettingIntent } from '../store/forgetting.js'
import { writeHookParts } from './hook-parts.js'
import { HookedShell, type ShellOptions } from './hooked-shell.js'
import { shellsOfTerminal } from './last-report.js'
import { forgetLines, notesPathOf } from './shell-notes.js'
import type { CommandRun, RunEnd } from './starts.js'

export type { HookedShell }

interface HookedShellsOptions extends ShellOptions {
  folder: string
  /** The terminals of the panes that the records have as open. The files of their shells are kept. */
  openTerminals: () => string[]
}

interface ShellEvents {
  changed: [HookedShell]
  started: [HookedShell, launch?: Launch, isGiven?: boolean]
  /** The shell is about to exit, and waits two seconds at most for `release`. */
  exiting: [HookedShell, release: () => void]
  /** A line has begun or ended, also in a shell that has ended since. */
  ran: [CommandRun]
  runEnded: [RunEnd]
}

const isShellsFile = (name: string) => /^[1-9]\d*(-\d+)?$/.test(name)
const exitSuffix = '.exit'
/** The records mostly let go of a shell at once. But after a reboot, herdr may start days after the server. */
const clearingMs = { first: 250, longest: 60_000 }
/** A shell's startup files take no longer than this. */
const longestStartMs = 60_000

/** Follows every shell that reports through the hook, and keeps what it said last until the records have no use for it. */
export class HookedShells extends EventEmitter<ShellEvents> {
  readonly #options: HookedShellsOptions
  readonly #shells = new Map<string, HookedShell>()
  /** By its first process, each pane that has lately been seen without a hooked shell. */
  readonly #awaited = new Map<number, { terminalId: string; at: number }>()
  #watcher?: FSWatcher
  #clearing?: NodeJS.Timeout
  #isStopped = false
  #lost = 0

  constructor(options: HookedShellsOptions) {
    super()
    this.setMaxListeners(0)
    this.#options = options
  }

  /** Gives the hooks their parts, and reads what they reported while no server ran. */
  start(): void {
    const { folder, onFailure } = this.#options
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 })
      this.#watcher = watch(folder, { persistent: false }, (_event, name) => this.#heard(name ?? ''))
      this.#watcher.on('error', onFailure)
      for (const name of readdirSync(folder).filter(isShellsFile)) this.#follow(name, false)
    } catch (error) {
      onFailure(error)
    }
    this.announceVariables()
  }

  announceVariables(): void {
    const { folder, variables, onFailure } = this.#options
    try {
      if (this.#watcher) writeHookParts(folder, variables)
    } catch (error) {
      onFailure(error)
    }
  }

  stop(): void {
    this.#isStopped = true
    this.#watcher?.close()
    clearTimeout(this.#clearing)
  }

  problems(): Warning[] {
    const lines = this.#lost === 1 ? '1 command is' : `${this.#lost} commands are`
    const text = `${lines} missing from search, because the shell hook's reports could not all be stored.`
    return this.#lost > 0 ? [{ kind: 'lostCommands', text }] : []
  }

  noteLost(lines: number): void {
    this.#lost += lines
  }

  /** What a kill has left to forget comes before `start`, so this goes by the files. */
  async forget({ commands }: ForgettingIntent): Promise<void> {
    const { folder } = this.#options
    const lines = commands.map(({ line }) => line)
    for (const name of existsSync(folder) ? (await readdir(folder)).filter(isShellsFile) : [])
      forgetLines(join(folder, name), lines, this.#shells.get(name)?.notes)
    this.#clear()
  }

  /** The live hooked shells in the pane whose first process this is, outermost first, with all that they have reported. */
  async inPane(firstPid: number, terminalId?: string): Promise<HookedShell[]> {
    if (!this.#live().some(({ pid }) => pid === firstPid)) this.#findNew()
    const found: { shell: HookedShell; depth: number }[] = []
    for (const shell of this.#live()) {
      // A live handoff gives a pane's shell another parent.
      const isKnown = shell.pid === firstPid && terminalId && shell.notes.terminalId === terminalId
      const depth = isKnown ? 0 : (await shell.ancestry).indexOf(firstPid)
      if (depth !== -1) this.#read(shell)
      if (depth !== -1 && !shell.notes.hasEnded && shell.state.name) found.push({ shell, depth })
    }
    if (terminalId && found.length === 0) this.#awaited.set(firstPid, { terminalId, at: Date.now() })
    return found.sort((a, b) => a.depth - b.depth).map(({ shell }) => shell)
  }

  /** Notes that these shells are in this terminal, so that they can speak for its pane when they have ended. */
  place(shells: HookedShell[], terminalId: string): void {
    for (const shell of shells.filter(({ notes }) => notes.terminalId !== terminalId || notes.keepsLines)) {
      Object.assign(shell.notes, { terminalId, keepsLines: undefined })
      shell.save()
    }
  }

  /** The shells that were in this terminal, alive or not, with all that they have reported. */
  ofTerminal(terminalId: string): HookedShell[] {
    this.#findNew()
    const shells = shellsOfTerminal([...this.#shells.values()], new Set([terminalId]), (each) =>
      this.#read(each),
    )
    this.#clearSoon()
    return shells
  }

  #live(): HookedShell[] {
    return [...this.#shells.values()].filter(({ notes }) => !notes.hasEnded)
  }

  /** A process can be seen before the watcher has told of its shell's file. */
  #findNew(): void {
    try {
      for (const name of readdirSync(this.#options.folder))
        if (isShellsFile(name) && !this.#shells.has(name)) this.#follow(name, true)
    } catch {
      // `start` has reported a folder that cannot be made.
    }
  }

  #heard(name: string): void {
    const shell = this.#shells.get(name)
    if (shell) this.#read(shell)
    else if (isShellsFile(name)) this.#follow(name, true)
    else if (name.endsWith(exitSuffix)) this.#heardExit(name)
  }

  #heardExit(name: string): void {
    const shell = this.#shells.get(basename(name, exitSuffix))
    const path = join(this.#options.folder, name)
    if (shell && existsSync(path)) this.emit('exiting', shell, () => rmSync(path, { force: true }))
  }

  #follow(name: string, isWatched: boolean): void {
    const path = join(this.#options.folder, name)
    const writtenAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs
    if (writtenAt === undefined) return
    let unseenIn: string | undefined
    const shell: HookedShell = new HookedShell(
      path,
      this.#options,
      (run) => {
        if (!isWatched && !shell.notes.terminalId) unseenIn ??= this.#terminalOfUnseen(shell)
        run.terminalId = shell.notes.terminalId ?? unseenIn
        this.emit('ran', run)
      },
      (end) => this.emit('runEnded', end),
    )
    const { pid, notes } = shell
    this.#shells.set(name, shell)
    const isOfThisBoot = !notes.hasEnded && (isWatched || writtenAt >= Date.now() - uptime() * 1000)
    notes.hasEnded = !isOfThisBoot || !isAlive(pid) || shell.isOnlyForSearch
    shell.ancestry =
      notes.hasEnded && !isWatched
        ? Promise.resolve(isOfThisBoot ? [pid] : [])
        : this.#checkedAncestry(shell, isWatched)
    this.#read(shell, isWatched)
    if (notes.hasEnded) shell.save()

    const awaited = this.#awaited.get(pid)
    if (awaited && isWatched && Date.now() - awaited.at < longestStartMs)
      this.place([shell], awaited.terminalId)
    for (const [first, { at }] of this.#awaited)
      if (Date.now() - at > longestStartMs) this.#awaited.delete(first)
    // Of two files with one pid, the older is of a shell that has ended or has put another in its place.
    const namesakes = this.#live().filter((each) => each.pid === pid)
    namesakes.sort((a, b) => (b.notes.bornAt ?? Infinity) - (a.notes.bornAt ?? Infinity))
    for (const older of namesakes.slice(1)) this.#end(older)
    this.#clearSoon()
  }

  /** For a shell that began inside another while no server ran. */
  #terminalOfUnseen(shell: HookedShell): string | undefined {
    return this.#options
      .openTerminals()
      .find((id) => shellsOfTerminal([...this.#shells.values()], new Set([id])).includes(shell))
  }

  /** Another process may have the pid of a file that was found at the start. It would hardly have the same parent too. */
  async #checkedAncestry(shell: HookedShell, isWatched: boolean): Promise<number[]> {
    const pids = await ancestryOf(shell.pid).catch(() => [shell.pid])
    const { parent } = shell.state
    shell.isImpostor = !isWatched && parent !== undefined && pids.length > 1 && pids[1] !== parent
    if (shell.isImpostor) return []
    // On a busy machine a nested shell may have come and gone before it is looked up.
    return pids[1] || !parent ? pids : [shell.pid, ...(await ancestryOf(parent).catch(() => [parent]))]
  }

  #read(shell: HookedShell, isWatched = true): void {
    // Whether it has ended is asked first, so that its last entries are read afterwards.
    if (!shell.notes.hasEnded && !isAlive(shell.pid)) return this.#end(shell)
    const { hasChanged, started, proven, lost } = shell.read(isWatched)
    this.#lost += lost
    if (shell.notes.hasEnded) return
    if (shell.isImpostor && hasChanged) shell.ancestry = this.#checkedAncestry(shell, true)
    for (const { proof, launch, isGiven } of proven ? [proven, ...started] : started)
      this.emit('started', shell, proof === 'proven' ? launch : undefined, isGiven)
    if (hasChanged) this.emit('changed', shell)
  }

  #end(shell: HookedShell): void {
    shell.notes.hasEnded = true
    this.#read(shell)
    shell.save()
    this.#clearSoon()
  }

  /** A shell says nothing when it ends, so those that have are looked for when a shell comes or a pane goes. */
  #clearSoon(delayMs = clearingMs.first): void {
    clearTimeout(this.#clearing)
    if (this.#isStopped) return
    const clear = () => {
      this.#clear()
      if (this.#live().length < this.#shells.size) this.#clearSoon(Math.min(delayMs * 2, clearingMs.longest))
    }
    this.#clearing = setTimeout(clear, delayMs).unref()
  }

  /** Removes the files of the ended shells that no open pane has a use for. */
  #clear(): void {
    for (const shell of this.#live()) if (!isAlive(shell.pid)) this.#end(shell)
    const wanted = shellsOfTerminal([...this.#shells.values()], new Set(this.#options.openTerminals()))
    for (const [name, shell] of this.#shells)
      if (shell.notes.hasEnded && !wanted.includes(shell)) this.#remove(name, shell)
  }

  #remove(name: string, { path }: HookedShell): void {
    this.#shells.delete(name)
    try {
      for (const each of [notesPathOf(path), path + exitSuffix, path]) rmSync(each, { force: true })
    } catch (error) {
      this.#options.onFailure(error)
    }
  }
}
