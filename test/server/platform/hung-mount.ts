import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { until } from '../../support/until.js'

function canMount() {
  const folder = mkdtempSync('/tmp/rt-')
  const isMounted = spawnSync('bindfs', ['--no-allow-other', folder, folder]).status === 0
  if (isMounted) spawnSync('fusermount', ['-uz', folder])
  rmSync(folder, { recursive: true })
  return isMounted
}

export const withoutFuse = process.platform === 'linux' && canMount() ? false : 'it needs bindfs and FUSE'

/** A mount in `home` whose every call hangs from `hang()` until `revive()`. Its files are prepared in `source`. */
export async function createMount(home) {
  const [source, path] = [home.directory('source'), home.directory('mount')]
  const daemon = spawn('bindfs', ['-f', '--no-allow-other', source, path], { stdio: 'ignore' })
  const ended = once(daemon, 'exit')
  home.onTeardown(async () => {
    daemon.kill('SIGKILL')
    await ended
    spawnSync('fusermount', ['-uz', path])
  })
  await until(() => readFileSync('/proc/mounts', 'utf8').includes(path), 'the mount')
  return {
    source,
    path,
    directory(name) {
      mkdirSync(join(source, name), { recursive: true })
      return join(path, name)
    },
    async hang() {
      daemon.kill('SIGSTOP')
      await until(() => readFileSync(`/proc/${daemon.pid}/stat`, 'utf8').includes(') T '), 'bindfs to stop')
    },
    revive: () => daemon.kill('SIGCONT'),
  }
}

/** How many helpers this process has. */
export function helpersOf(pid) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean)
  const commandOf = (child) => spawnSync('cat', [`/proc/${child}/cmdline`], { encoding: 'utf8' }).stdout
  return children.filter((child) => commandOf(child) === '/bin/sh\0').map(Number)
}
