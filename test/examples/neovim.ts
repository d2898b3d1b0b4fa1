import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { isDeepStrictEqual } from 'node:util'
import { packageRoot } from '../../common/release.js'
import { createHome } from '../support/home.js'
import { retraceIn } from '../support/retrace.js'
import { until } from '../support/until.js'
import { needs } from './tools.js'

export const withNeovim = needs(spawnSync('nvim', ['--version']).status === 0, 'Neovim is not installed')

const workspaces = '/v1/partitions/app:nvim/workspaces'

export const lines = (name, count) =>
  Array.from({ length: count }, (_, index) => `${name} ${index + 1}\n`).join('')

/** A project folder, a server, and headless Neovims that have the example plugin. */
export function neovimProject(t) {
  const home = createHome(t)
  const retrace = retraceIn(home)
  const directory = home.directory('my prøject')

  function start(args = [], command = join(packageRoot, 'dist/retrace.js'), more = {}) {
    const setup = [
      `lua vim.opt.runtimepath:append(${JSON.stringify(join(packageRoot, 'examples/neovim'))})`,
      `lua require('retrace').setup({ command = ${JSON.stringify(command)} })`,
      `lua dofile(${JSON.stringify(join(import.meta.dirname, 'remote.lua'))})`,
    ].flatMap((line) => ['--cmd', line])
    const env = { ...retrace.env, TMPDIR: home.directory('tmp'), ...more }
    const child = spawn('nvim', ['--headless', '--clean', ...setup, ...args], {
      cwd: directory,
      env,
      stdio: ['pipe', 'pipe', 'ignore'],
    })
    const exited = once(child, 'exit')
    const answers = createInterface(child.stdout)[Symbol.asyncIterator]()
    const kill = (signal = 'SIGKILL') => (child.kill(signal), exited)
    home.onTeardown(kill)
    const send = (request) => child.stdin.write(`${JSON.stringify(request)}\n`)
    const look = async (command?) => (send({ command }), JSON.parse((await answers.next()).value))

    return {
      kill,
      exited,
      look,
      type: (keys) => send({ keys }),
      /** Waits for windows with these sizes, views and directories. */
      async hasPlace(place, message) {
        await until(async () => isDeepStrictEqual((await look()).place, place)).catch(() => undefined)
        t.strictSame((await look()).place, place, message)
      },
      /** Waits for tab pages of windows, each as "file: text". */
      async shows(tabs, message) {
        const isShown = async () => JSON.stringify((await look()).tabs) === JSON.stringify(tabs)
        await until(isShown).catch(() => undefined)
        t.strictSame((await look()).tabs, tabs, message)
      },
    }
  }

  async function workspace() {
    const { items } = await retrace.get(workspaces)
    return retrace.get(`${workspaces}/${items[0].id}`)
  }

  return {
    retrace,
    start,
    workspace,
    file: (name) => join(directory, name),
    edit: async (changes) => {
      const { id, revision } = await workspace()
      return retrace.send('PATCH', `${workspaces}/${id}`, { baseRevision: revision, ...changes })
    },
    holds: (pattern) => until(async () => pattern.test(JSON.stringify(await workspace()))),
    /** Waits until the server has just these drafts and, if given, tabs. */
    stored: (drafts, labels?) =>
      until(
        async () => {
          const { documents, tabs } = await workspace()
          const same = (a, b) => JSON.stringify(a.toSorted()) === JSON.stringify(b.toSorted())
          const hasTabs =
            !labels ||
            same(
              tabs.map(({ label }) => label),
              labels,
            )
          return (
            hasTabs &&
            same(
              documents.flatMap(({ draft }) => draft ?? []),
              drafts,
            )
          )
        },
        `the drafts ${JSON.stringify(drafts).slice(0, 200)} and the tabs ${labels}`,
      ),
  }
}

/** The same with its server running, which after `serveInProcess` spares the plugin the start of one. */
export async function servedProject(t) {
  const project = neovimProject(t)
  await project.retrace.serve()
  return project
}
