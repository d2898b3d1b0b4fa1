import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { packageRoot } from '../../common/release.js'
import { run } from '../support/retrace.js'
import { until } from '../support/until.js'

/** Runs `plugin/launch` as herdr would. */
export const launch = ({ retrace, herdr }, args, { root = packageRoot, shell = ['/bin/sh'], ...env } = {}) =>
  run(shell[0], [...shell.slice(1), 'plugin/launch', ...args], {
    cwd: root,
    env: { ...retrace.env, HERDR_SOCKET_PATH: herdr.socket, ...env },
  })

/** A PATH with nothing on it but the given shell scripts. */
export function pathWith(home, scripts = {}) {
  const folder = home.directory(`bin-${Object.keys(scripts).join('-')}`)
  for (const [name, script] of Object.entries(scripts))
    writeFileSync(join(folder, name), `#!/bin/sh\n${script}`, { mode: 0o755 })
  return folder
}

export const noNode = { RETRACE_NODE: '/nonexistent' }

/**
 * A key turns to Node if the server takes half a second. On this PATH, whose only program stretches each `sleep` while
 * a key is under way, that is ten seconds. It finds the real one only in the folders that `plugin/launch` adds.
 */
export const patientPath = (home) =>
  pathWith(home, {
    sleep: `PATH=\${PATH#*:} pause=$1 naps=0
while set -- "\${RETRACE_HOME:-$HOME/.local/state/herdr/plugins/retrace}"/inbox/action-*; [ -e "$1" ]; do
  sleep "$pause" && [ $((naps += 1)) -lt 25 ] || exit
done`,
  })

/** Waits until the disk has the latest visit, which a kill of the server would lose before that. */
export async function visitStored({ retrace, summary, seen }) {
  const file = join(retrace.locations.partitions, (await summary()).uid, 'visits.json')
  const { id } = await seen()
  await until(() => JSON.parse(readFileSync(file, 'utf8')).here.paneId === id, 'the visit to be stored')
}
