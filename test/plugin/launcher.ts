import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { packageRoot } from '../../common/release.js'
import { run } from '../support/retrace.js'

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
