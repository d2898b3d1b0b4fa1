import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { inputBox } from './herdr/simulator/shell.js'
import { createScene } from './scene.js'
import { until } from './until.js'

/** All that a user sees of a session, without ids: order, labels, trees, ratios and directories. */
export async function shapeOf(herdr) {
  const { snapshot } = await herdr.call('session.snapshot')
  const tree = ({ type, label, cwd, direction, ratio, first, second }) =>
    type === 'pane'
      ? { label: label ?? undefined, cwd }
      : { direction, ratio, first: tree(first), second: tree(second) }
  const shape = []
  for (const { workspace_id, label, worktree } of snapshot.workspaces) {
    const tabs = []
    for (const { tab_id, label } of snapshot.tabs.filter((tab) => tab.workspace_id === workspace_id)) {
      tabs.push({ label, root: tree((await herdr.call('layout.export', { tab_id })).layout.root) })
    }
    shape.push({ label, worktree: worktree?.checkout_path, tabs })
  }
  return shape
}

/** A scene with what recovery tests need, including stand-in programs that note each run and then wait. */
export async function createRecoveryScene(t, names?, options = {}) {
  const scene = await createScene(t, names, options)
  const { home, herdr, retrace, base, pane } = scene
  const runLog = join(home.path, 'runs')
  const paneIds = async () => (await herdr.call('pane.list')).panes.map(({ pane_id }) => pane_id)
  const listed = (what) => async () => (await retrace.get(`${base}/${what}`)).items

  return {
    ...scene,
    paneIds,
    shape: () => shapeOf(herdr),
    closed: listed('closed'),
    losses: listed('losses'),
    reopen: (body?) => retrace.post(`${base}/reopen`, body),
    restore: (body?) => retrace.post(`${base}/restore`, body),
    screenOf: async (pane_id) =>
      (await herdr.call('pane.read', { pane_id, source: 'recent_unwrapped' })).read.text,

    async split(target_pane_id, direction, ratio, folder?) {
      const cwd = folder && home.directory(folder)
      return (await herdr.call('pane.split', { target_pane_id, direction, ratio, cwd })).pane.pane_id
    },

    /**
     * Has retrace record herdr as it is now, as it would within seconds by itself. No route does only that,
     * but a save takes a fresh snapshot before it answers, so this makes one and deletes it.
     */
    async observed() {
      await retrace.send('PUT', `${base}/saves/look`)
      await retrace.send('DELETE', `${base}/saves/look`)
    },

    standIn(name) {
      const path = join(home.directory('bin'), name)
      writeFileSync(
        path,
        `#!/bin/sh\nprintf '%s\\0' "$PWD" "$0" "$@" '--end--' >>'${runLog}'\n${name === 'claude' ? `stty -icanon\necho '${inputBox}'\n` : ''}sleep 1000\n`,
        { mode: 0o755 },
      )
      return path
    },

    /** Each run of a stand-in so far, as `{cwd, argv}`. */
    runs() {
      if (herdr.ran) {
        return herdr.ran
          .filter(({ argv }) => existsSync(join(home.path, 'bin', basename(argv[0]))))
          .map(({ cwd, argv }) => ({ cwd, argv }))
      }
      const runs = existsSync(runLog) ? readFileSync(runLog, 'utf8').split('\0--end--\0').slice(0, -1) : []
      return runs.map((run) => run.split('\0')).map(([cwd, ...argv]) => ({ cwd, argv }))
    },

    /** Enters a line at a pane's prompt and waits until retrace knows of the program. */
    async launch(paneId, line) {
      await until(
        async () => (await herdr.call('pane.read', { pane_id: paneId, source: 'visible' })).read.text.trim(),
        'a prompt',
      )
      await herdr.type(paneId, line)
      await until(async () => (await pane(paneId))?.program, `a program in ${paneId}`)
    },

    /** herdr comes back with no session at all. */
    wipe: () => scene.restart(() => herdr.stop().then(herdr.forgetSession)),

    repository(name) {
      const root = home.directory(name)
      const git = (...args) =>
        execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
          cwd: root,
          env: home.env,
        })
      git('init', '-q')
      git('commit', '-q', '--allow-empty', '-m', 'start')
      return root
    },
  }
}
