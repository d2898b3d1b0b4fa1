// A test's process that is killed runs no teardown, and tmux, herdr and servers would outlive it.
import { spawn } from 'node:child_process'

/**
 * Collects homes until its input ends, as it does however this process ends. Of each that is still there, it ends
 * the processes that have it as their HOME, which only Linux tells. A server elsewhere stops once its folder has gone.
 */
const script = `
for home in $(cat); do
  [ -d "$home" ] || continue
  for round in 1 2; do
    kill -s KILL $(grep -lsz "^HOME=$home" /proc/[0-9]*/environ | cut -d / -f 3)
  done
  rm -rf "$home"
done`

let cleaner

export function clearAtExit(homePath) {
  if (!cleaner) {
    // Detached, so that a signal to the whole run spares it.
    const options = { detached: true, env: { PATH: '/usr/bin:/bin' }, stdio: ['pipe', 'ignore', 'ignore'] }
    cleaner = spawn('/bin/sh', ['-c', script], options)
    cleaner.unref()
    cleaner.stdin.unref()
  }
  cleaner.stdin.write(`${homePath}\n`)
}
