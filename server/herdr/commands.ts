import type { Variables } from '../model/launch.js'
import type { Split } from '../model/layout.js'
import type { ObservedPane } from '../model/observation.js'
import type { Kind } from '../model/tree.js'
import type { Worktree } from '../model/workspace.js'
import { HerdrRefusal, ignoreNotFound } from './errors.js'
import { readPane } from './snapshot.js'
import type { Method, Result } from './wire.js'

interface Caller {
  call<Name extends Method>(method: Name, params: object): Promise<Result<Name>>
}

type Cut = Pick<Split, 'direction' | 'ratio'>

export interface TabLaunch {
  label: string
  cwd: string
  command?: string[]
  env?: Record<string, string>
}

/** The calls that change what herdr has. None of them takes the focus unless it says so. */
export class HerdrCommands {
  readonly #herdr: Caller

  constructor(herdr: Caller) {
    this.#herdr = herdr
  }

  async createWorkspace(cwd: string, label?: string, env?: Variables): Promise<ObservedPane> {
    return readPane((await this.#herdr.call('workspace.create', { cwd, label, env })).root_pane)
  }

  /** Nothing if another workspace already stands for that checkout. */
  async openWorktree({ repoRoot, path }: Worktree): Promise<ObservedPane | undefined> {
    const { root_pane, already_open } = await this.#herdr.call('worktree.open', { cwd: repoRoot, path })
    return already_open ? undefined : readPane(root_pane)
  }

  async createTab(
    herdrWorkspaceId: string,
    cwd: string,
    label?: string,
    env?: Variables,
  ): Promise<ObservedPane> {
    return readPane(
      (await this.#herdr.call('tab.create', { workspace_id: herdrWorkspaceId, cwd, label, env })).root_pane,
    )
  }

  /** A tab whose one pane runs `command` directly, so no shell reads it and none has to be ready. */
  async launchTab(
    into: { herdrWorkspaceId: string } | { replacing: string },
    { label, cwd, command, env }: TabLaunch,
  ) {
    const place = 'replacing' in into ? { tab_id: into.replacing } : { workspace_id: into.herdrWorkspaceId }
    const root = { type: 'pane', label, cwd, command, env }
    const { layout } = await this.#herdr.call('layout.apply', { ...place, tab_label: label, root })
    return { herdrId: layout.focused_pane_id, herdrTabId: layout.tab_id }
  }

  async closePane(herdrPaneId: string): Promise<void> {
    await this.#herdr.call('pane.close', { pane_id: herdrPaneId }).catch(ignoreNotFound)
  }

  /** The new pane is the second side. */
  async split(
    herdrPaneId: string,
    { direction, ratio }: Cut,
    cwd: string,
    env?: Variables,
  ): Promise<ObservedPane> {
    return readPane(
      (await this.#herdr.call('pane.split', { target_pane_id: herdrPaneId, direction, ratio, cwd, env }))
        .pane,
    )
  }

  /** herdr moves a pane only between tabs, so rearranging one tab goes by way of another. */
  moveToNewTab(herdrPaneId: string, herdrWorkspaceId: string): Promise<void> {
    return this.#move(herdrPaneId, { type: 'new_tab', workspace_id: herdrWorkspaceId })
  }

  moveBeside(
    herdrPaneId: string,
    herdrTabId: string,
    neighbour: string,
    { direction, ratio }: Cut,
  ): Promise<void> {
    return this.#move(herdrPaneId, {
      type: 'tab',
      tab_id: herdrTabId,
      target_pane_id: neighbour,
      split: direction,
      ratio,
    })
  }

  /** Takes the focus. */
  async zoom(herdrPaneId: string, mode: 'on' | 'off' = 'on'): Promise<void> {
    await this.#herdr.call('pane.zoom', { pane_id: herdrPaneId, mode })
  }

  async rename(kind: Kind, herdrId: string, label: string): Promise<void> {
    await this.#herdr.call(`${kind}.rename`, { [`${kind}_id`]: herdrId, label })
  }

  /** herdr refuses a name that another agent has, and any name before it has detected the agent. */
  async nameAgent(herdrPaneId: string, name: string): Promise<void> {
    await this.#herdr.call('agent.rename', { target: herdrPaneId, name })
  }

  /** `index` counts from zero, before the thing is taken out of its place. */
  async reorder(kind: 'workspace' | 'tab', herdrId: string, index: number): Promise<void> {
    await this.#herdr.call(`${kind}.move`, { [`${kind}_id`]: herdrId, insert_index: index })
  }

  /** Pastes a line and presses Enter, in one write. */
  async enter(herdrPaneId: string, line: string): Promise<void> {
    await this.#herdr.call('pane.send_input', { pane_id: herdrPaneId, text: line, keys: ['Enter'] })
  }

  /** Sends bytes as a terminal would for a key. */
  async sendKeys(herdrPaneId: string, sequence: string): Promise<void> {
    await this.#herdr.call('pane.send_text', { pane_id: herdrPaneId, text: sequence })
  }

  async #move(herdrPaneId: string, destination: object): Promise<void> {
    const { move_result } = await this.#herdr.call('pane.move', {
      pane_id: herdrPaneId,
      destination,
      focus: false,
    })
    if (move_result.changed) return
    throw new HerdrRefusal('pane.move', { code: 'not_moved', message: move_result.reason ?? 'nothing moved' })
  }
}
