// A tmux server of the simulator's own, asked through control mode. The simulator needs its answers at once, and a
// process for each question would cost a test more than all else that it does. It needs tmux 3.2.
import { execFileSync, spawn } from 'node:child_process'
import { closeSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs'
import { StringDecoder } from 'node:string_decoder'

const octal = (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`
const quoted = (word) => `"${word.replace(/[^\w\u0080-\uffff]/g, octal)}"`

/** Notices of what has happened lie between the replies, and the reply to the start has the flag 0. */
const reply = /^%begin (\d+ \d+ 1)\n([^]*?)^%(end|error) \1\n/m

export function startTmux(socket, home) {
  const pipes = [`${socket}.in`, `${socket}.out`]
  execFileSync('mkfifo', pipes)
  const [input, theirInput] = [openSync(pipes[0], 'r+'), openSync(pipes[0], 'r')]
  const [theirOutput, output] = [openSync(pipes[1], 'r+'), openSync(pipes[1], 'r')]
  const args = ['-u', '-C', '-f', '/dev/null', '-S', socket, 'new-session', '-f', 'no-output', 'cat', '-']
  // By this HOME `clearAtExit` finds it, should the test be killed.
  spawn('tmux', args, {
    env: { ...process.env, HOME: home },
    stdio: [theirInput, theirOutput, 'ignore'],
  }).unref()
  for (const theirs of [theirInput, theirOutput]) closeSync(theirs)
  for (const pipe of pipes) rmSync(pipe)

  const [buffer, decoder] = [Buffer.alloc(65_536), new StringDecoder()]
  let [unread, isStopped] = ['', false]

  function readUntil(pattern) {
    for (;;) {
      const found = pattern.exec(unread)
      if (found) {
        unread = unread.slice(found.index + found[0].length)
        return found
      }
      const length = readSync(output, buffer)
      if (length === 0) throw new Error('tmux has ended.')
      unread += decoder.write(buffer.subarray(0, length))
    }
  }

  function ask(...words) {
    if (isStopped) throw new Error('tmux has ended.')
    writeFileSync(input, `${words.map(quoted).join(' ')}\n`)
    const [, , text, ending] = readUntil(reply)
    if (ending === 'error') throw new Error(`tmux ${words[0]}: ${text}`)
    return text
  }

  readUntil(/^%session-changed /m)
  ask('set', '-g', 'status', 'off')
  return {
    ask,
    stop() {
      isStopped = true
      execFileSync('tmux', ['-S', socket, 'kill-server'])
      for (const ours of [input, output]) closeSync(ours)
    },
  }
}
