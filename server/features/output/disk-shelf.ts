import pLimit from 'p-limit'
import { paneKeyText, type OutputChange, type OutputHit } from '../../search/output.js'
import type { SearchFile } from '../../search/search-file.js'
import type { PaneKey } from '../../search/tables/commands.js'
import type { TimedLine } from '../../search/text/own-output.js'
import type { Query } from '../../search/text/query.js'
import type { Speller } from '../../search/text/typos.js'
import type { ForgettingIntent } from '../../store/forgetting.js'
import { paceMs } from '../../timing/paces.js'
import { Task } from '../../timing/task.js'
import { PaneLines } from './pane-lines.js'
import type { Shelf } from './shelf.js'

/** The changes to one pane that the file does not have yet. */
interface Unwritten {
  pane: PaneKey
  /** Of the lines in the file. */
  dropped: number
  lines: PaneLines
}

const changesIn = ({ dropped, lines }: Unwritten): OutputChange[] => [
  { dropped, lines: [], at: Date.now() },
  ...lines.asChanges(),
]

/** Output in SQLite, for the user who has asked for that. What cannot be written waits in memory. */
export class DiskShelf implements Shelf {
  readonly #unwritten = new Map<string, Unwritten>()
  /** The panes in the file, once it has been asked. */
  #written?: Map<string, PaneKey>
  readonly #inTurn = pLimit(1)
  readonly #writing = new Task(() => this.write(), { retries: true })
  readonly speller: Speller = {
    has: async (phrases) => ((await this.#hasFile()) ? this.file.call('output', 'has', phrases) : []),
    guesses: (words) => (this.file.exists ? this.file.call('output', 'guesses', words) : []),
  }

  constructor(
    private readonly file: SearchFile<'output'>,
    private readonly mostBytes = () => Infinity,
  ) {}

  change(pane: PaneKey, change: OutputChange): void {
    const unwritten = this.#unwritten.get(paneKeyText(pane)) ?? { pane, dropped: 0, lines: new PaneLines() }
    unwritten.dropped += unwritten.lines.change(change)
    this.#unwritten.set(paneKeyText(pane), unwritten)
    this.#writing.request(paceMs('outputWrite'))
  }

  lines(pane: PaneKey, count: number): Promise<TimedLine[]> {
    return this.#inTurn(async () => {
      const mayBeWritten = this.file.exists && (await this.#writtenPanes()).has(paneKeyText(pane))
      const written = mayBeWritten ? await this.file.call('output', 'lines', pane, count) : []
      const { dropped = 0, lines } = this.#unwritten.get(paneKeyText(pane)) ?? {}
      return [
        ...written.slice(0, Math.max(0, written.length - dropped)),
        ...(lines?.last(count) ?? []),
      ].slice(-count)
    })
  }

  async search(query: Query): Promise<OutputHit[]> {
    return (await this.#hasFile()) ? this.file.call('output', 'search', query) : []
  }

  async withGaps(): Promise<PaneKey[]> {
    return this.file.exists ? this.file.call('output', 'withGaps') : []
  }

  keepOnly(isKept: (pane: PaneKey) => boolean, erases: boolean): Promise<void> {
    return this.#inTurn(async () => {
      for (const [key, { pane }] of this.#unwritten) if (!isKept(pane)) this.#unwritten.delete(key)
      if (!this.file.exists) return
      const written = await this.#writtenPanes()
      const doomed = [...written.values()].filter((pane) => !isKept(pane))
      if (erases || doomed.length > 0) await this.file.call('output', 'drop', doomed, erases)
      for (const pane of doomed) written.delete(paneKeyText(pane))
    })
  }

  eraseEchoes(commands: ForgettingIntent['commands']): Promise<void> {
    return this.#inTurn(async () => {
      for (const { pane, lines } of this.#unwritten.values()) lines.eraseEchoes(commands, pane.paneId)
      if (this.file.exists) await this.file.call('output', 'eraseEchoes', commands)
    })
  }

  /** A pane at a time, so that no message to the worker is long enough to hold up a key. */
  async write(): Promise<void> {
    for (const key of [...this.#unwritten.keys()]) await this.#inTurn(() => this.#writePane(key))
  }

  remove(): Promise<void> {
    return this.#inTurn(async () => {
      this.#unwritten.clear()
      this.#written = undefined
      await this.file.stopAndRemove()
    })
  }

  close(): Promise<void> {
    this.#writing.stop()
    return this.#writing.run()
  }

  /** With all that can be written. */
  async #hasFile(): Promise<boolean> {
    await this.#writing.run()
    return this.file.exists
  }

  async #writePane(key: string): Promise<void> {
    const unwritten = this.#unwritten.get(key)
    if (!unwritten) return
    const { pane } = unwritten
    const changes = changesIn(unwritten)
    this.#unwritten.delete(key)
    try {
      // A message to the worker cannot hold Infinity.
      const mostBytes = Math.min(this.mostBytes(), Number.MAX_SAFE_INTEGER)
      await this.file.call('output', 'write', pane, changes, mostBytes)
      this.#written?.set(key, pane)
    } catch (error) {
      const meanwhile = this.#unwritten.get(key)
      this.#unwritten.set(key, unwritten)
      for (const change of meanwhile ? changesIn(meanwhile) : []) this.change(pane, change)
      throw error
    }
  }

  async #writtenPanes(): Promise<Map<string, PaneKey>> {
    return (this.#written ??= new Map(
      (await this.file.call('output', 'panes')).map((pane) => [paneKeyText(pane), pane]),
    ))
  }
}
