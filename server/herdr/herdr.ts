import { pluginId } from '../../common/locations.js'
import { observedPanes, type Foreground, type ObservedPane } from '../model/observation.js'
import type { Kind } from '../model/tree.js'
import { JobGaps, type HerdrForeground } from '../platform/job-gaps.js'
import { orIfUnknown } from '../platform/outside/files.js'
import { addCheckoutFacts } from './checkouts.js'
import { HerdrCommands } from './commands.js'
import { Connections } from './connection.js'
import { HerdrUnavailable, ignoreNotFound } from './errors.js'
import { subscribe, type HerdrEvent } from './events.js'
import { Popups } from './popups.js'
import { quirksOf, type Quirks } from './quirks.js'
import { SessionFile } from './session-file.js'
import { readAgentPane, readPane, readSnapshot } from './snapshot.js'
import { withoutStyles } from './styles.js'
import { checked, type Method, type Result } from './wire.js'

/** herdr cuts a toast's text here. */
export const longestToast = 240
/** herdr gives no more of a pane, whatever is asked for. */
export const mostRowsPerRead = 1000

/** Says what runs in a pane, from its foreground processes and the agent that herdr has detected there. */
export type JobReader = (
  job: HerdrForeground,
  detectedAgent?: string,
  terminalId?: string,
) => Promise<Foreground | undefined>

/** The calls that retrace makes to one herdr, in retrace's own terms. */
export class Herdr {
  readonly socket: string
  readonly commands = new HerdrCommands(this)
  readonly popups: Popups
  /** herdr's id of the last thing that retrace has focused. */
  lastFocused?: string
  readonly #readJob: JobReader
  readonly #connections: Connections
  readonly #jobGaps = new JobGaps()
  readonly sessionFile: SessionFile
  #version?: string
  #closed = false

  constructor(socket: string, readJob: JobReader, dataDirectory: string) {
    this.popups = new Popups(this, dataDirectory)
    this.#readJob = readJob
    this.socket = socket
    this.#connections = new Connections(socket)
    this.sessionFile = new SessionFile(socket)
  }

  /** Fails every call, under way or later: the next herdr on this socket may use the same ids for other things. */
  close(): void {
    this.#closed = true
    this.#connections.closeAll()
  }

  /** A `routine` call has nobody waiting for it, so a rare delay is cheaper than dialling again to avoid it. */
  async call<Name extends Method>(method: Name, params: object = {}, routine = false): Promise<Result<Name>> {
    if (this.#closed) throw new HerdrUnavailable(`The connection to herdr at ${this.socket} has ended.`)
    return checked(method, await this.#connections.request(method, params, { routine }))
  }

  subscribe(onEvent: (event: HerdrEvent) => void) {
    return subscribe(this.#connections, onEvent)
  }

  async version(): Promise<string> {
    return (this.#version ??= (await this.call('ping')).version)
  }

  /** Throws for a herdr that is too old. */
  async quirks(): Promise<Quirks> {
    return quirksOf(await this.version())
  }

  async snapshot() {
    const { snapshot } = await this.call('session.snapshot')
    const workspaces = readSnapshot(snapshot)
    await Promise.all(workspaces.map(addCheckoutFacts))
    await this.sessionFile.addResumeCommands(observedPanes(workspaces))
    return {
      workspaces,
      focusedHerdrPaneId: snapshot.focused_pane_id ?? undefined,
      /** Ours in the sidebar, by herdr's id of the workspace. */
      tokens: snapshot.workspaces.flatMap(({ workspace_id, tokens: all }) => {
        const token = all?.[pluginId]
        return typeof token === 'string' ? [[workspace_id, token] as const] : []
      }),
    }
  }

  /** Never routine, since a key waits for any poll that is under way. */
  async focusedPane(): Promise<ObservedPane | undefined> {
    const result = await this.call('pane.current').catch(ignoreNotFound)
    return result && readPane(result.pane)
  }

  async pane(herdrId: string): Promise<ObservedPane | undefined> {
    const result = await this.call('pane.get', { pane_id: herdrId }).catch(ignoreNotFound)
    return result && readPane(result.pane)
  }

  /** Of one workspace, or of all. */
  async panesOf(herdrWorkspaceId?: string): Promise<ObservedPane[]> {
    const result = await this.call('pane.list', { workspace_id: herdrWorkspaceId }, true).catch(
      ignoreNotFound,
    )
    return result?.panes.map(readPane) ?? []
  }

  /** The panes in which herdr has detected an agent. Unlike a list of all panes, this costs it next to nothing. */
  async agentPanes(): Promise<ObservedPane[]> {
    const panes = (await this.call('agent.list', {}, true)).agents.map(readAgentPane)
    await this.sessionFile.addResumeCommands(panes)
    return panes
  }

  /** Nothing for a pane that is gone, that herdr has not yet given a process, or whose process is stuck on a mount. */
  async foreground(
    { herdrId, agent, terminalId }: Pick<ObservedPane, 'herdrId' | 'agent'> & { terminalId?: string },
    routine = false,
  ): Promise<Foreground | undefined> {
    const result = await this.call('pane.process_info', { pane_id: herdrId }, routine).catch(ignoreNotFound)
    if (!result) return undefined
    return this.#jobGaps
      .filled(result.process_info)
      .then((job) => this.#readJob(job, agent, terminalId))
      .catch(orIfUnknown(undefined))
  }

  /** Every process in a pane's foreground, as herdr lists them. */
  async job(herdrId: string): Promise<HerdrForeground> {
    const result = await this.call('pane.process_info', { pane_id: herdrId }, true).catch(ignoreNotFound)
    return result?.process_info ?? {}
  }

  /** The last lines of a pane, with wrapped ones joined. */
  async screen(herdrId: string): Promise<string> {
    return withoutStyles(await this.styledLines(herdrId, 200, 'recent_unwrapped'))
  }

  /** With their colours. Asked for plain text, herdr would scroll an idle agent to get more. */
  async styledLines(herdrId: string, lines: number, source: 'recent' | 'recent_unwrapped'): Promise<string> {
    const params = { pane_id: herdrId, source, lines, format: 'ansi' }
    const result = await this.call('pane.read', params).catch(ignoreNotFound)
    return (result?.read.text ?? '').replaceAll('\r', '')
  }

  /** With their colours, and wrapped ones joined. `isCut` says that the pane has more above them. */
  async lastRows(herdrId: string, rows: number): Promise<{ text: string; isCut: boolean }> {
    const params = { pane_id: herdrId, source: 'recent_unwrapped', lines: rows, format: 'ansi' }
    const { text = '', truncated } =
      (await this.call('pane.read', params, true).catch(ignoreNotFound))?.read ?? {}
    return { text, isCut: truncated ?? false }
  }

  /** One screen's worth, however far the user has scrolled. */
  async bottomOfScreen(herdrId: string): Promise<string | undefined> {
    const params = { pane_id: herdrId, source: 'detection' }
    return (await this.call('pane.read', params, true).catch(ignoreNotFound))?.read.text
  }

  /** False if it no longer exists. It moves every attached client, so it is only for a move that the user asked for. */
  async focus(kind: Kind, herdrId: string): Promise<boolean> {
    this.lastFocused = herdrId
    return (await this.call(`${kind}.focus`, { [`${kind}_id`]: herdrId }).catch(ignoreNotFound)) !== undefined
  }

  /** Focuses a pane and says where it is now. */
  async show(herdrId: string): Promise<ObservedPane | undefined> {
    this.lastFocused = herdrId
    const result = await this.call('pane.focus', { pane_id: herdrId }).catch(ignoreNotFound)
    return result && readPane(result.pane)
  }

  /**
   * Gives a pane the focus and leaves each client of herdr 0.9 in its own tab. A zoom does that, even one that
   * changes nothing. False if the pane no longer exists.
   */
  async focusInPlace(herdrId: string): Promise<boolean> {
    const result = await this.call('pane.layout', { pane_id: herdrId }).catch(ignoreNotFound)
    if (!result) return false
    const params = { pane_id: herdrId, mode: result.layout.zoomed ? 'on' : 'off' }
    return (await this.call('pane.zoom', params).catch(ignoreNotFound)) !== undefined
  }

  /** Sets or clears the sidebar token `$retrace`. */
  async mark(herdrWorkspaceId: string, token: string | null): Promise<void> {
    const params = { workspace_id: herdrWorkspaceId, source: pluginId, tokens: { [pluginId]: token } }
    await this.call('workspace.report_metadata', params).catch(ignoreNotFound)
  }

  /** Whether herdr took it. Toasts are off by default and limited in rate, and none is sent that herdr would cut. */
  async toast(title: string, body: string): Promise<boolean> {
    if (body.length > longestToast) return false
    return (await this.call('notification.show', { title, body })).shown
  }

  async hasPluginEnabled(): Promise<boolean> {
    const { plugins } = await this.call('plugin.list', { plugin_id: pluginId }, true)
    return plugins.some(({ plugin_id, enabled }) => plugin_id === pluginId && enabled)
  }
}
