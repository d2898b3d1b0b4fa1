import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { userInfo } from 'node:os'
import { dirname, join } from 'node:path'
import { packageRoot } from '../../common/release.js'
import { createHome } from './home.js'
import { retraceIn } from './retrace.js'
import { until } from './until.js'

const sshd = '/usr/sbin/sshd'

/** For tap's `skip`. In CI a missing sshd is a failure. */
export const withoutSshd = !existsSync(sshd) && !process.env.CI && `there is no ${sshd}`

/** The public half of a key, which is made at its first use. */
function keyIn(file) {
  if (!existsSync(file)) execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', file])
  return readFileSync(`${file}.pub`, 'utf8')
}

/** A loopback port in front of sshd, where a test can cut or freeze the network. */
async function createWire(home, serve) {
  const open = new Set()
  const wire = { isCut: false, isFrozen: false, bytes: 0, attempts: 0, cutsAtBytes: Infinity }
  const listener = createServer({ noDelay: true }, (near) => {
    wire.attempts += 1
    if (wire.isCut) return near.destroy()
    const far = connect({ port: serve(), host: '127.0.0.1', noDelay: true })
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      open.add(from)
      from.on('data', (chunk) => wire.isFrozen || ((wire.bytes += chunk.length), to.write(chunk)))
      from.on('data', () => wire.bytes > wire.cutsAtBytes && wire.cut())
      from.on('error', () => {}).on('close', () => open.delete(from) && (wire.isFrozen || to.destroy()))
    }
  })
  await once(listener.listen(0, '127.0.0.1'), 'listening')
  const dropAll = () => open.forEach((socket) => socket.destroy())
  home.onTeardown(() => (listener.close(), dropAll()))
  return Object.assign(wire, {
    port: listener.address().port,
    connections: () => open.size / 2,
    cut: () => ((wire.isCut = true), dropAll()),
    freeze: () => (wire.isFrozen = true),
    mend() {
      if (wire.isFrozen) dropAll()
      wire.isCut = wire.isFrozen = false
      wire.cutsAtBytes = Infinity
    },
  })
}

export async function freePort() {
  const listener = createServer()
  await once(listener.listen(0, '127.0.0.1'), 'listening')
  const { port } = listener.address()
  await once(listener.close(), 'close')
  return port
}

/** A home with retrace, throw-away keys, an ssh that reads only this home's config, and an sshd when asked. */
export function createMachine(t, { isInstalled = true, home = createHome(t), retrace = undefined } = {}) {
  const file = (name) => join(home.directory('ssh'), name)

  const program = (path, line) => {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, `#!/bin/sh\n${line} "$@"\n`, { mode: 0o755 })
  }
  // ssh finds its config through the password file, whatever HOME is.
  const ssh = '/usr/bin/ssh'
  program(join(home.path, 'bin/ssh'), `exec ${ssh} -F ${file('config')}`)
  home.env.PATH = `${join(home.path, 'bin')}:${home.env.PATH}`
  writeFileSync(file('config'), '')
  const install = () =>
    program(
      join(home.path, '.local/bin/retrace'),
      `exec '${process.execPath}' '${packageRoot}/dist/retrace.js'`,
    )
  if (isInstalled) install()

  retrace ??= retraceIn(home)
  let daemon, port
  const machine = {
    home,
    retrace,
    hostKey: () => keyIn(file('host-key')),
    install,
    program,
    authorize: (key) => appendFileSync(file('authorized'), key),
    host: async (name) => (await retrace.get('/v1/hosts')).items.find((host) => host.name === name),
    sees: (partition, status, timeoutMs?) =>
      until(
        async () => (await retrace.get(`/v1/partitions/${partition}`)).status === status,
        `${partition} to be ${status}`,
        timeoutMs,
      ),

    async startSshd(config = '') {
      port = await freePort()
      machine.hostKey()
      if (userInfo().uid === 0) mkdirSync('/run/sshd', { recursive: true })
      const lines = [
        `ListenAddress 127.0.0.1:${port}`,
        `HostKey ${file('host-key')}`,
        `AuthorizedKeysFile ${file('authorized')}`,
        `SetEnv HOME=${home.path} PATH=${join(home.path, 'bin')}:/usr/bin:/bin`,
        // The default, post-quantum exchange is slow, and nothing here depends on it.
        'KexAlgorithms curve25519-sha256',
        'StrictModes no\nUsePAM no\nPidFile none\nPermitUserRC no',
      ]
      writeFileSync(file('sshd_config'), [config, ...lines].join('\n'))
      daemon = spawn(sshd, ['-D', '-e', '-f', file('sshd_config')], { stdio: ['ignore', 'ignore', 'pipe'] })
      let log = ''
      daemon.stderr.on('data', (text) => (log += text))
      await until(() => log.includes('Server listening') || Promise.reject(new Error(log)), 'sshd')
      machine.wire ??= await createWire(home, () => port)
    },

    async stopSshd() {
      machine.wire?.cut()
      if (daemon?.kill()) await once(daemon, 'exit')
      daemon = undefined
    },

    /** Makes `alias` lead to the other machine, as a user's ~/.ssh/config would. */
    async knows(other, alias, { config = '', isTrusted = true, isAuthorized = true } = {}) {
      if (!other.wire) await other.startSshd()
      if (isAuthorized) other.authorize(keyIn(file('key')))
      appendFileSync(file('known'), isTrusted ? `${alias} ${other.hostKey()}` : '')
      const lines = [
        `Host ${alias}\nHostName 127.0.0.1\nPort ${other.wire.port}\nHostKeyAlias ${alias}`,
        `IdentityFile ${file('key')}\nIdentitiesOnly yes\nUserKnownHostsFile ${file('known')}`,
      ]
      appendFileSync(file('config'), `${[...lines, config].join('\n')}\n`)
    },
  }
  home.onTeardown(machine.stopSshd)
  return machine
}

/** A laptop that has added `devbox`. `prepare` runs on devbox before that, and its result is passed on. */
export async function createHostScene(t, prepare?) {
  const [devbox, laptop] = [createMachine(t), createMachine(t)]
  await Promise.all([laptop.knows(devbox, 'devbox'), laptop.retrace.serve(), devbox.retrace.serve()])
  const prepared = await prepare?.(devbox)
  const { body } = await laptop.retrace.send('PUT', '/v1/hosts/devbox')
  if (body.status !== 'live') throw new Error(JSON.stringify(body))
  return { laptop, devbox, ...prepared }
}
