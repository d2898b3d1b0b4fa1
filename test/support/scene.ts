import { packageRoot } from '../../common/release.js'
import { startHerdr } from './herdr/index.js'
import { createHome } from './home.js'
import { retraceIn } from './retrace.js'
import { until } from './until.js'

const bindings = {
  last: 'a',
  'last-tab': 'backspace',
  'last-pane': 'm',
  back: 'left',
  forward: 'right',
  reopen: 'u',
  resume: 'd',
  approve: 'y',
  restore: 't',
  next: 'shift+f',
  mark: 'shift+m',
  'review-restore': 'shift+u',
}

/** A herdr config with retrace's keys and marker, and `prefix+i` for the next workspace. */
export const keysConfig = [
  '[keys]\nnext_workspace = "prefix+i"',
  ...Object.entries(bindings).map(
    ([action, key]) =>
      `[[keys.command]]\nkey = "prefix+${key}"\ntype = "plugin_action"\ncommand = "retrace.${action}"`,
  ),
  '[ui.sidebar.spaces]\nrows = [["state_icon", "workspace", "$retrace"]]',
].join('\n')

/** One herdr and its partition, as a test sees them. */
export function viewOf(home, herdr, retrace, partition = 'local') {
  const base = `/v1/partitions/${partition}`
  const focused = async () => (await herdr.call('pane.current')).pane
  const history = async (scope = 'workspace') => (await retrace.get(`${base}/history?scope=${scope}`)).items
  const workspaces = async (state = 'open') => (await retrace.get(`${base}/workspaces?state=${state}`)).items
  const panes = async (state?) =>
    (await workspaces(state)).flatMap(({ tabs }) => tabs.flatMap((tab) => tab.panes))
  const finishedCommands = async () =>
    (await herdr.call('plugin.log.list', { limit: 200 })).logs.every(({ status }) => status !== 'running')

  const view = {
    base,
    focused,
    history,
    workspaces,
    panes,
    pane: async (herdrId) => (await panes()).find((pane) => pane.herdrId === herdrId),
    summary: () => retrace.get(base),
    visited: async (scope?) => (await history(scope)).map(({ herdrId }) => herdrId),
    go: (action, body?) => retrace.post(`${base}/history/${action}`, body),

    /**
     * Waits, for at most a second, until retrace has taken in every move so far. Each jump does that first,
     * and `forward` has nowhere to go unless the test has gone back.
     */
    async caughtUp() {
      const { target } = await view.go('forward')
      if (target) throw new Error(`caughtUp() moved the focus to ${target.herdrId}`)
    },

    nudgesDone: () => until(finishedCommands, "herdr's plugin commands to finish"),

    /** Makes a workspace in a folder of its own and returns its herdr id. */
    async open(name, params = {}) {
      const created = await herdr.call('workspace.create', {
        label: name,
        cwd: home.directory(name),
        ...params,
      })
      return created.workspace.workspace_id
    },

    /** Focuses a workspace, tab or pane by its herdr id, without waiting for retrace. */
    focus(herdrId) {
      const kind = { t: 'tab', p: 'pane' }[herdrId.split(':')[1]?.[0]] ?? 'workspace'
      return herdr.call(`${kind}.focus`, { [`${kind}_id`]: herdrId })
    },

    /** Waits until history begins with herdr's focus, and returns that entry. */
    seen: () =>
      until(async () => {
        const [[head], { pane_id }] = await Promise.all([history('pane'), focused()])
        return head?.herdrId === pane_id && head
      }, 'history to reach the focus'),

    async visit(...herdrIds) {
      for (const herdrId of herdrIds) {
        await view.focus(herdrId)
        await view.seen()
      }
    },

    /** Visits each for long enough to count for back and forward. */
    async stay(...herdrIds) {
      for (const herdrId of herdrIds) {
        await view.focus(herdrId)
        const { visitedAt } = await view.seen()
        await until(() => Date.now() - Date.parse(visitedAt) > 600, 'half a second in one tab')
      }
    },

    /** Waits until the open records are exactly herdr's panes. */
    inStep: () =>
      until(async () => {
        const theirs = (await herdr.call('pane.list')).panes.map(({ pane_id }) => pane_id).sort()
        const ours = (await panes()).map(({ herdrId }) => herdrId).sort()
        return (await view.summary()).status === 'live' && String(ours) === String(theirs)
      }, 'the records to equal herdr'),

    /** Stops herdr, waits until retrace knows, and starts it again. */
    async restart(stop = () => herdr.stop()) {
      await stop()
      await until(async () => (await view.summary()).status === 'offline', 'retrace to miss herdr')
      await herdr.start()
      await view.inStep()
    },

    async link(root = packageRoot) {
      await herdr.call('plugin.link', { path: root })
      // A nudge that is still running could start a server after the test has ended the last one.
      home.onTeardown(() =>
        herdr.call('plugin.disable', { plugin_id: 'retrace' }).then(view.nudgesDone, () => {}),
      )
    },
  }
  return view
}

/** A herdr with the named workspaces (`w1`, `w2`, …), the first one focused, and retrace serving unless told not to. */
export async function createScene(
  t,
  names = ['a', 'b', 'c'],
  { serve = true, settings = '', ...herdrOptions } = {},
) {
  const home = createHome(t)
  const retrace = retraceIn(home)
  const herdr = await startHerdr(home, { config: keysConfig, ...herdrOptions })
  const view = viewOf(home, herdr, retrace)
  for (const [index, name] of names.entries()) await view.open(name, { focus: index === 0 })
  if (settings) retrace.configure(settings)
  if (serve) {
    await retrace.serve()
    await view.inStep()
    if (names.length > 0) await view.seen()
  }
  return { home, retrace, herdr, ...view }
}
