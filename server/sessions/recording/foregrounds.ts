import pLimit from 'p-limit'
import type { Herdr } from '../../herdr/herdr.js'
import type { Foreground, ObservedPane } from '../../model/observation.js'
import { procFingerprint } from './proc-fingerprint.js'

type Asked = Pick<ObservedPane, 'herdrId' | 'terminalId' | 'agent'>

/** What runs in each pane, which a snapshot does not say. */
export class Foregrounds {
  readonly #herdr: Herdr
  /** Several reads at a time, because waking up costs us more than a read does. */
  readonly #atOnce = pLimit(50)
  /** By terminal id, each with the kernel's account from just before herdr was asked. */
  readonly #known = new Map<string, { foreground: Foreground; account?: string }>()

  constructor(herdr: Herdr) {
    this.#herdr = herdr
  }

  lastOf({ terminalId }: Asked): Foreground | undefined {
    return this.#known.get(terminalId)?.foreground
  }

  read(pane: Asked): Promise<Foreground | undefined> {
    return this.#ask(pane, this.#accountOf(pane), false)
  }

  /** Spares herdr the question about a pane in which nothing has stirred since it was last asked. */
  async readIfChanged(pane: Asked, routine = true): Promise<Foreground | undefined> {
    const [known, account] = [this.#known.get(pane.terminalId), this.#accountOf(pane)]
    return account && account === known?.account ? known.foreground : this.#ask(pane, account, routine)
  }

  keepOnly(panes: Asked[]): void {
    const present = new Set(panes.map(({ terminalId }) => terminalId))
    for (const terminalId of this.#known.keys()) if (!present.has(terminalId)) this.#known.delete(terminalId)
  }

  #accountOf(pane: Asked): string | undefined {
    const shellPid = this.lastOf(pane)?.shellPid
    return shellPid ? procFingerprint(shellPid) : undefined
  }

  async #ask(pane: Asked, account: string | undefined, routine: boolean): Promise<Foreground | undefined> {
    const foreground = await this.#atOnce(() => this.#herdr.foreground(pane, routine))
    if (foreground) this.#known.set(pane.terminalId, { foreground, account })
    return foreground
  }
}
