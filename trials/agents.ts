import { equal, ok } from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'

/** Codex's daemon and an agent's tasks outlive their panes. They end with the namespace of processes. */
const namespaces = [
  ...['--net', '--pid', '--kill-child', '--mount-proc'],
  // An sshd that takes itself for root needs other users, which a namespace of users lacks.
  ...(process.getuid() === 0 ? [] : ['--map-current-user', '--keep-caps']),
]

/** Runs a program whose agents can reach nothing but its mock model. */
export function inNamespaces(file, args) {
  const { AGENTS_PATH, HERDR_BIN, PATH } = process.env
  ok(
    AGENTS_PATH && HERDR_BIN,
    'Set HERDR_BIN, and AGENTS_PATH to the folders with the agents, Node 22 and Bun.',
  )
  const program = [process.execPath, '--import', 'tsx', file, ...args.map(String)]
  const { status } = spawnSync(
    'unshare',
    [...namespaces, 'sh', '-c', 'ip link set lo up && "$@"; exit', 'sh', ...program],
    {
      env: { AGENTS_PATH, HERDR_BIN, PATH },
      stdio: 'inherit',
    },
  )
  equal(status, 0, 'A check failed, or the network namespace could not be made.')
}

/** `size` is the number of times that each agent is woken. */
export async function agents(_t, { size }) {
  inNamespaces(join(import.meta.dirname, 'agents/run.ts'), [
    size,
    ...(process.env.AGENTS_ONLY ?? '').split(' '),
  ])
  return { summary: 'Every check held.' }
}
