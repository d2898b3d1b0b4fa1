import { EventEmitter } from 'node:events'
import { mkdirSync, readdirSync, rmSync, statSync, watch, writeFileSync, type FSWatcher } from 'node:fs'
import { uptime } from 'node:os'
import { join } from 'node:path'
import { codeOf } from '../../common/errors.js'
import { shortHash } from '../../common/hash.js'
import type { Launch, Variables } from '../model/launch.js'
import { ancestryOf, isAlive } from '../platform/processes.js'
import type { HookEntry } from './hook-entries.js'
import { HookFile } from './hook-file.js'

export interface RunningLine {
  /** Absent if the user has hidden the line. */
  launch?: Launch
  /** With its secrets and prompts, so it must never be stored. */
  line: string
  /** bash added nothing to its history, so this is its last line again or else a hidden one. */
  isDoubtful: boolean
}

/** What is known of one shell that has the hook. */
export interface HookedShell {
  pid: number
  name: string
  takesKeys: boolean
  cwd: string
  env?: Variables
  /** Absent at a prompt. */
  running?: RunningLine
  /** How the last command ended. */
  status: number
  /** The shell's pid and those above it. One of them is its pane's first process. */
  ancestry: Promise<number[]>
}

interface Options {
  folder: string
  variables: string[]
  /** Takes out of a line what must not be stored. */
  launchOf: (entry: HookEntry) => Launch
  onFailure: (error: unknown) => void
}

/** Follows every shell that reports through the hook. A shell is known by its pid, which a move of its pane keeps. */
export class HookedShells extends EventEmitter<{ changed: [HookedShell]; started: [HookedShell, Launch?] }> {
  readonly #options: Options
  readonly #files = new Map<number, { file: HookFile; shell?: HookedShell; lastHistoryItem?: string }>()
  #watcher?: FSWatcher

  constructor(options: Options) {
    super()
    this.setMaxListeners(0)
    this.#options = options
  }

  /** Tells the hooks which variables to report, and reads what they reported while no server ran. */
  start(): void {
    const { folder, variables, onFailure } = this.#options
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 })
      const bootedAt = Date.now() - uptime() * 1000
      for (const pid of readdirSync(folder).map(Number).filter(Boolean)) {
        if (statSync(this.#pathOf(pid)).mtimeMs < bootedAt) this.#forget(pid)
        else this.#read(pid)
      }
      this.#watcher = watch(folder, { persistent: false }, (_event, name) => this.#read(Number(name)))
      this.#watcher.on('error', onFailure)
      writeFileSync(join(folder, 'variables'), `${variables.join(' ')}\n`, { mode: 0o600 })
    } catch (error) {
      onFailure(error)
    }
  }

  stop(): void {
    this.#watcher?.close()
  }

  /** The hooked shells in the pane whose first process this is, outermost first, with all that they have reported. */
  async inPane(firstPid: number): Promise<HookedShell[]> {
    if (!this.#files.has(firstPid)) this.#read(firstPid)
    const found: { shell: HookedShell; depth: number }[] = []
    for (const { shell } of [...this.#files.values()]) {
      const depth = (await shell?.ancestry)?.indexOf(firstPid) ?? -1
      if (!shell || depth === -1) continue
      this.#read(shell.pid)
      if (this.#files.has(shell.pid)) found.push({ shell, depth })
    }
    return found.sort((a, b) => a.depth - b.depth).map(({ shell }) => shell)
  }

  #pathOf(pid: number): string {
    return join(this.#options.folder, String(pid))
  }

  #read(pid: number): void {
    if (!(pid > 0)) return
    try {
      if (!isAlive(pid)) return this.#forget(pid)
      const isNew = !this.#files.has(pid)
      const known = this.#files.get(pid) ?? { file: new HookFile(this.#pathOf(pid)) }
      const entries = known.file.takeEntries(this.#options.variables)
      this.#files.set(pid, known)
      for (const entry of entries) {
        const historyItem = entry.historyItem === undefined ? undefined : shortHash(entry.historyItem)
        if (entry.kind === 'history') known.lastHistoryItem = historyItem
        else
          known.shell = this.#apply(
            pid,
            known.shell,
            entry,
            historyItem !== undefined && historyItem === known.lastHistoryItem,
          )
      }
      if (known.shell && entries.length > 0) this.emit('changed', known.shell)
      // A shell says nothing when it ends, so those that have ended are cleared away as new ones come.
      if (isNew) for (const other of this.#files.keys()) if (!isAlive(other)) this.#forget(other)
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') this.#options.onFailure(error)
    }
  }

  #apply(pid: number, known: HookedShell | undefined, entry: HookEntry, isDoubtful: boolean): HookedShell {
    const { kind, shell: name, takesKeys, cwd, env, status, line, parent } = entry
    const launch = kind === 'start' && line.trim() !== '' ? this.#options.launchOf(entry) : undefined
    const running = kind === 'start' ? { launch, line, isDoubtful } : undefined
    // Another process may have the pid by now. It would hardly have the same parent too.
    const ancestry =
      known?.ancestry ??
      ancestryOf(pid).then(
        (pids) => (!parent || pids[1] === parent ? pids : []),
        () => [],
      )
    const shell = Object.assign(known ?? {}, { pid, name, takesKeys, cwd, env, running, status, ancestry })
    if (running) this.emit('started', shell, isDoubtful ? undefined : launch)
    return shell
  }

  #forget(pid: number): void {
    this.#files.delete(pid)
    rmSync(this.#pathOf(pid), { force: true })
  }
}
