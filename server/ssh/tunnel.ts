import { execFile, spawn } from 'node:child_process'
import { rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { promisify } from 'node:util'
import { codeOf, messageOf } from '../../common/errors.js'
import { assertFolderIsOurs } from '../../common/locations.js'
import { makePrivateFolder } from '../store/disk.js'
import { HostUnavailable, lastLine, sshFailure } from './failures.js'
import { probe, socketIn } from './probe.js'

/** The first value of an option wins, so these override the user's config. Nothing here touches host keys. */
const options = [
  'BatchMode=yes',
  'ConnectTimeout=10',
  // The user's own forwardings would open ports, and take them from their next login.
  'ClearAllForwardings=yes',
  'PermitLocalCommand=no',
  'RemoteCommand=none',
  // Before OpenSSH 8.7 the next three are unknown. This replaces the user's own list, so it must cover theirs.
  'IgnoreUnknown=*',
  'SessionType=default',
  'StdinNull=no',
  'ForkAfterAuthentication=no',
  // Any quieter, and a refused login could not be told from a dead network.
  'LogLevel=INFO',
  // A connection of our own: on a shared one, our forwarding and its timeouts would be another's to keep.
  'ControlMaster=yes',
  'ControlPersist=no',
  'StreamLocalBindMask=0177',
  'ServerAliveInterval=5',
  'ServerAliveCountMax=2',
].flatMap((option) => ['-o', option])

const longestOpeningMs = 30_000
const outputKept = 64 * 1024

export interface Tunnel {
  socket: string
  /** What ssh has complained of. */
  errors(): Promise<string>
}

/**
 * Forwards `<prefix>.sock` to the retrace server on a host, until `link` is aborted. It aborts `link` itself
 * when ssh ends. One login serves for both: the forwarding is added once the far socket is known.
 */
export async function openTunnel(target: string, prefix: string, link: AbortController): Promise<Tunnel> {
  const { signal } = link
  const [control, socket] = [`${prefix}.ssh`, `${prefix}.sock`]
  await makePrivateFolder(dirname(prefix))
  assertFolderIsOurs(dirname(prefix))
  await removeSockets(prefix)
  signal.throwIfAborted()

  // BatchMode does not reach a jump host's ssh, which without a terminal or an askpass cannot prompt either.
  const ssh = spawn('ssh', ['-T', '-a', '-x', '-S', control, ...options, '--', target, 'sh'], {
    detached: true,
    env: { ...process.env, SSH_ASKPASS_REQUIRE: 'never', SSH_ASKPASS: 'false' },
  })
  let [output, errors, hasEnded] = ['', '', false]
  ssh.stderr.setEncoding('utf8').on('data', (text: string) => (errors = (errors + text).slice(-outputKept)))
  ssh.on('error', (error) =>
    link.abort(
      codeOf(error) === 'ENOENT' ? new HostUnavailable('ssh is not on the PATH.', 'Install OpenSSH.') : error,
    ),
  )
  ssh.on('close', () => {
    hasEnded = true
    link.abort(sshFailure(target, errors))
  })
  ssh.stdin.on('error', () => undefined).write(probe)
  signal.addEventListener('abort', () => hasEnded || killGroup(ssh.pid))

  const tooSlow = () =>
    link.abort(new HostUnavailable(`${target} did not answer within ${longestOpeningMs / 1000} s.`))
  const timer = setTimeout(tooSlow, longestOpeningMs)
  const farSocket = await new Promise<string>((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason as Error))
    ssh.stdout.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-outputKept)
      // The two streams are not in step, and a failure is explained on the other.
      setImmediate(() => {
        try {
          const found = socketIn(output, target, () => errors)
          if (found) resolve(found)
        } catch (error) {
          link.abort(error)
        }
      })
    })
  }).finally(() => clearTimeout(timer))

  await addForwarding(control, `${socket}:[${farSocket}]`, target, signal)
  // ssh complains before it drops a connection, but it takes a whole turn of the event loop to be sure of reading that.
  return {
    socket,
    errors: () =>
      nextTurn()
        .then(() => nextTurn())
        .then(() => errors),
  }
}

async function addForwarding(control: string, forwarding: string, target: string, signal: AbortSignal) {
  // With their config, the user's own forwardings would be added too.
  const command = ['-F', '/dev/null', '-S', control, '-O', 'forward', '-L', forwarding, '--', target]
  await promisify(execFile)('ssh', command, { signal, timeout: longestOpeningMs }).catch((error: unknown) => {
    throw new HostUnavailable(`ssh could not forward to ${target}: ${lastLine(messageOf(error))}`)
  })
}

/** ssh leaves them behind, and will not listen where a file is. */
export async function removeSockets(prefix: string): Promise<void> {
  await Promise.all(['ssh', 'sock'].map((suffix) => rm(`${prefix}.${suffix}`, { force: true })))
}

/** With any proxy command that ssh started. */
function killGroup(pid: number | undefined): void {
  try {
    if (pid) process.kill(-pid, 'SIGKILL')
  } catch {
    // It has just ended by itself.
  }
}
