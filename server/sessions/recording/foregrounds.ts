import pLimit from 'p-limit'
import type { Herdr } from '../../herdr/herdr.js'
import type { Foreground, ObservedPane } from '../../model/observation.js'
import { leadsSession, procFingerprint } from '../../platform/proc.js'

type AskedPane = Pick<ObservedPane, 'herdrId' | 'terminalId' | 'agent'>

/** What runs in each pane, which a snapshot does not say. */
export class Foregrounds {
  readonly #herdr: Herdr
  /** Several reads at a time, because waking up costs us more than a read does. */
  readonly #atOnce = pLimit(50)
  /** By terminal id, each with its fingerprint from just before herdr was asked. */
  readonly #known = new Map<string, { foreground: Foreground; fingerprint?: string; turn: number }>()
  #turns = 0
  #usualShell?: string

  constructor(herdr: Herdr) {
    this.#herdr = herdr
  }

  lastOf({ terminalId }: AskedPane): Foreground | undefined {
    return this.#known.get(terminalId)?.foreground
  }

  /** The shell that herdr starts in a pane, as far as any pane has shown. */
  usualShell(): string | undefined {
    return this.#usualShell
  }

  async read(pane: AskedPane): Promise<Foreground | undefined> {
    return this.#ask(pane, await this.#fingerprintOf(pane), false)
  }

  /** Spares herdr the question about a pane in which nothing has changed since it was last asked. */
  async readIfChanged(pane: AskedPane, routine = true): Promise<Foreground | undefined> {
    const fingerprint = await this.#fingerprintOf(pane)
    const known = this.#known.get(pane.terminalId)
    return fingerprint && fingerprint === known?.fingerprint
      ? known.foreground
      : this.#ask(pane, fingerprint, routine)
  }

  /** Asks only the system. */
  async lastIfUnchanged(pane: AskedPane): Promise<Foreground | undefined> {
    const fingerprint = await this.#fingerprintOf(pane)
    const known = this.#known.get(pane.terminalId)
    return fingerprint && fingerprint === known?.fingerprint ? known.foreground : undefined
  }

  keepOnly(panes: AskedPane[]): void {
    const present = new Set(panes.map(({ terminalId }) => terminalId))
    for (const terminalId of this.#known.keys()) if (!present.has(terminalId)) this.#known.delete(terminalId)
  }

  async #fingerprintOf(pane: AskedPane): Promise<string | undefined> {
    const known = this.#known.get(pane.terminalId)
    const shellPid = known?.foreground.shellPid
    if (!shellPid) return undefined
    const fingerprint = await procFingerprint(shellPid)
    return fingerprint && (known.fingerprint ?? (await leadsSession(shellPid))) ? fingerprint : undefined
  }

  async #ask(
    pane: AskedPane,
    fingerprint: string | undefined,
    routine: boolean,
  ): Promise<Foreground | undefined> {
    const turn = ++this.#turns
    const foreground = await this.#atOnce(() => this.#herdr.foreground(pane, routine))
    // A slow read must not bring back a job that a later one has seen end.
    const isLatest = turn > (this.#known.get(pane.terminalId)?.turn ?? 0)
    if (foreground && isLatest) this.#known.set(pane.terminalId, { foreground, fingerprint, turn })
    this.#usualShell ??= foreground?.shell
    return foreground
  }
}
