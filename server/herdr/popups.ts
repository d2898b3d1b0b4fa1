import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import pLimit from 'p-limit'
import { pluginId } from '../../common/locations.js'
import { pollUntil } from '../timing/poll.js'
import { HerdrRefusal } from './errors.js'
import { PopupProcess } from './popup-process.js'
import type { Quirks } from './quirks.js'
import type { Method } from './wire.js'

interface PopupHost {
  call(method: Method, params?: object): Promise<unknown>
  quirks(): Promise<Quirks>
  focusedPane(): Promise<{ herdrTabId: string } | undefined>
}

type Env = Record<string, string>

interface OwnPopup {
  entrypoint: string
  /** The entrypoint and its environment, which tell one question from another. */
  subject: string
  /** Unknown if the user moved while it opened. It then counts as out of sight. */
  herdrTabId?: string
  process: PopupProcess
}

/** A popup that is in the way may be closing, as a command palette does once it has run our action. */
const longestWaitMs = 3000
/** An invitation that keeps ending unanswered in one tab is broken, and must not keep taking the keyboard. */
const mostInvitationsPerTab = 3

const subjectOf = (entrypoint: string, env: Env) => JSON.stringify([entrypoint, env])

/**
 * Opens retrace's popups where the user is. herdr has room for one, and from 0.9 draws it only in the tab where it
 * opened. So ours is closed if it is out of sight and in the way. Anybody else's is never closed.
 */
export class Popups {
  readonly #herdr: PopupHost
  readonly #dataDirectory: string
  readonly #inTurn = pLimit(1)
  #own?: OwnPopup
  #invited?: { where: string; times: number }

  constructor(herdr: PopupHost, dataDirectory: string) {
    this.#herdr = herdr
    this.#dataDirectory = dataDirectory
  }

  /** For a popup that the user asked for. Throws herdr's refusal if another one stays in the way. */
  async open(entrypoint: string, env: Env = {}): Promise<void> {
    const attempt = async () => {
      const own = this.#running()
      if (own && (own.entrypoint === 'notice' || (await this.#isOutOfSight(own)))) await this.#close()
      else if (own?.subject === subjectOf(entrypoint, env)) return
      await this.#open(entrypoint, env)
    }
    const isInTheWay = (error: unknown) =>
      error instanceof HerdrRefusal && ['ui_busy', 'plugin_pane_open_failed'].includes(error.code)
    const failure = await pollUntil(
      longestWaitMs,
      () => this.#inTurn(attempt).catch((error: Error) => error),
      (outcome) => !isInTheWay(outcome),
    )
    if (failure) throw failure
  }

  /**
   * For a question that opens unasked. Call it until the user has answered: it opens the popup again if that has
   * ended or is out of sight, and gives way to every other popup. `isWelcome` is asked on both sides of the opening,
   * because the user may move at any moment.
   */
  invite(entrypoint: string, env: Env, isWelcome = () => Promise.resolve(true)): Promise<void> {
    return this.#inTurn(async () => {
      const subject = subjectOf(entrypoint, env)
      const own = this.#running()
      if (own && (own.subject !== subject || !(await this.#isOutOfSight(own)))) return
      const where = `${subject} ${await this.#focusedTab()}`
      const times = this.#invited?.where === where ? this.#invited.times : 0
      if (times >= mostInvitationsPerTab || !(await isWelcome())) return
      if (own) await this.#close()
      await this.#open(entrypoint, env)
      this.#invited = { where, times: times + 1 }
      if (!(await isWelcome()) && this.#running()) await this.#close()
    })
  }

  /** Ends this popup of ours, if it is open. */
  close(entrypoint: string): Promise<void> {
    return this.#inTurn(() => (this.#running()?.entrypoint === entrypoint ? this.#close() : undefined))
  }

  /** Ends an unasked popup that the user has left behind in its tab, where it would block every other. */
  closeIfOutOfSight(entrypoint: string): Promise<void> {
    return this.#inTurn(async () => {
      const own = this.#running()
      if (own?.entrypoint === entrypoint && (await this.#isOutOfSight(own))) await this.#close()
    })
  }

  /** For a popup of ours that is running. If it is out of sight, this one takes its place where the user is. */
  replaceIfOutOfSight(entrypoint: string, env: Env): Promise<boolean> {
    return this.#inTurn(async () => {
      if (!(await this.#isOutOfSight(this.#running()))) return false
      await this.#close()
      await this.#open(entrypoint, env)
      return true
    })
  }

  #running(): OwnPopup | undefined {
    return this.#own?.process.isRunning() ? this.#own : undefined
  }

  async #isOutOfSight(own: OwnPopup | undefined): Promise<boolean> {
    return (await this.#herdr.quirks()).tiesPopupsToTabs && own?.herdrTabId !== (await this.#focusedTab())
  }

  async #focusedTab(): Promise<string | undefined> {
    return (await this.#herdr.focusedPane())?.herdrTabId
  }

  async #open(entrypoint: string, env: Env): Promise<void> {
    const pidFile = join(this.#dataDirectory, `popup-${randomUUID()}.pid`)
    const params = { plugin_id: pluginId, entrypoint, env: { ...env, RETRACE_PID_FILE: pidFile } }
    const tabBefore = (await this.#herdr.quirks()).tiesPopupsToTabs && (await this.#focusedTab())
    await this.#herdr.call('plugin.pane.open', params)
    this.#own?.process.forget()
    this.#own = { entrypoint, subject: subjectOf(entrypoint, env), process: new PopupProcess(pidFile) }
    if (tabBefore && tabBefore === (await this.#focusedTab())) this.#own.herdrTabId = tabBefore
  }

  async #close(): Promise<void> {
    await this.#herdr.call('popup.close').catch((error: unknown) => {
      if (!(error instanceof HerdrRefusal && error.code === 'popup_not_open')) throw error
    })
    this.#own?.process.forget()
  }
}
