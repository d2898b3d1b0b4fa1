import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { run } from '../test/support/retrace.js'

let lastTerminal = 0

/**
 * herdr's client, or another command, in tmux's control mode, which takes keys and reports output with no process in between.
 * `press` resolves with the milliseconds from the key to the first output that holds `expected`.
 */
export async function attachTerminal(home, command = [process.env.HERDR_BIN], ready = 'spaces') {
  const socket = ['-u', '-f', '/dev/null', '-S', join(home.path, `bench-${++lastTerminal}.sock`)]
  const tmux = spawn('tmux', [...socket, '-C', 'new-session', '-x', '120', '-y', '40', 'env', ...command], {
    env: home.env,
    cwd: home.path,
  })
  home.onTeardown(async () => {
    await Promise.all([once(tmux, 'close'), run('tmux', [...socket, 'kill-server'], { env: home.env })])
  })

  let output = ''
  let onOutput = () => {}
  tmux.stdout.setEncoding('latin1').on('data', (chunk) => {
    output += chunk
    onOutput()
  })

  const drawn = (expected) =>
    new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`"${expected}" was not drawn`)), 5000)
      onOutput = () => {
        // tmux cuts the output into lines of its own at any byte.
        if (!output.replace(/\n%output %\d+ /g, '').includes(expected)) return
        clearTimeout(timer)
        resolve(performance.now())
      }
    })
  await drawn(ready)

  const send = (key) => {
    output = ''
    tmux.stdin.write(`send-keys ${key}\n`)
  }
  return {
    send,
    async press(key, expected) {
      const startedAt = performance.now()
      send(key)
      return (await drawn(expected)) - startedAt
    },
  }
}
