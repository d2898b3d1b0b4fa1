// Other programs that search agents' transcripts, as processes in a private home.
import { spawnSync } from 'node:child_process'
import { pathOf } from '../test/support/real-shells.js'

const peers = {
  'fast-resume': {
    program: 'fr',
    index: ['--json', '--limit', '1'],
    search: ['--json', '--no-refresh', '--limit', '20', '--'],
    sessionsIn: ({ sessions }) => sessions.map(({ id }) => id),
  },
  'deja-vu': {
    program: 'deja',
    index: ['index'],
    search: ['search', '--json', '--no-embed', '--limit', '20'],
    sessionsIn: ({ hits }) => (hits ?? []).map(({ session }) => session.id),
  },
}

/** Those that are on the PATH. `search` gives session ids, the best first. */
export function peersIn(home) {
  return Object.entries(peers).flatMap(([name, { program, index, search, sessionsIn }]) => {
    const path = pathOf(program)
    const run = (args) =>
      spawnSync(path, args, { env: home.env, cwd: home.path, encoding: 'utf8', maxBuffer: Infinity })
    const answer = (args) => {
      const { stdout, stderr, status } = run(args)
      if (status !== 0 && !stdout) throw new Error(`${program} ${args.join(' ')} failed: ${stderr}`)
      return stdout
    }
    return path
      ? { name, index: () => answer(index), search: (q) => sessionsIn(JSON.parse(answer([...search, q]))) }
      : []
  })
}
