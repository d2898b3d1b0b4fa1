import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { tryFileLock } from '../../common/file-lock.js'
import { locate } from '../../common/locations.js'
import { packageRoot } from '../../common/release.js'
import { until } from './until.js'

/** Runs a program to its end. */
export async function run(program, args, options) {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options })
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ])
  return { code, stdout, stderr }
}

function replyOf({ statusCode, headers }, content) {
  const isJson = /json/.test(headers['content-type'] ?? '')
  return { status: statusCode, headers, body: isJson ? JSON.parse(content) : content }
}

/** One HTTP exchange. A string body goes as it is, and anything else as JSON, with no content type. */
export async function exchange(target, method, path, body?, headers = {}) {
  const sent = request({ agent: false, ...target, method, path, headers })
  // A refusal can come, and the server hang up, while the body is still being sent.
  sent.on('error', () => {})
  sent.end(typeof body === 'string' ? body : JSON.stringify(body))
  const [response] = await once(sent, 'response')
  return replyOf(response, await text(response))
}

/** The same exchange with an app in this process, and no socket. */
export async function inject(app, method, url, body?, headers = {}) {
  const payload = typeof body === 'string' ? body : JSON.stringify(body)
  const response = await app.inject({ method, url, payload, headers })
  return replyOf(response, response.body)
}

/**
 * The built product as a user of `home` has it. Any server in that home is ended with the test.
 * With `injects`, requests to a server in the test's process skip its socket.
 */
export function retraceIn(home, { root = packageRoot, env: extraEnv = {}, injects = false } = {}) {
  const env = { ...home.env, ...extraEnv }
  const locations = locate(env)
  const program = join(root, 'dist/retrace.js')
  const served = []
  /** The latest server that `serveInProcess` started for this home. */
  let inProcessServer
  const send = (method, path, body?, headers?) =>
    injects && inProcessServer?.isRunning()
      ? inject(inProcessServer.app, method, path, body, headers)
      : exchange({ socketPath: locations.socket }, method, path, body, headers)

  function requireOwnProcess() {
    if (inProcessServer?.isRunning()) throw new Error('This test needs the option { ownProcess: true }.')
  }

  async function pid() {
    requireOwnProcess()
    const reply = await send('GET', '/v1/health').catch(() => undefined)
    return reply?.body.pid
  }

  function isStopped() {
    if (!existsSync(locations.serverLock)) return true
    const release = tryFileLock(locations.serverLock)
    release?.()
    return Boolean(release)
  }

  async function kill(signal = 'SIGKILL') {
    requireOwnProcess()
    process.kill(await until(pid, 'a server to signal'), signal)
    await until(isStopped, 'the server to end')
  }

  async function succeed(method, path, body?) {
    const reply = await send(method, path, body)
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${JSON.stringify(reply.body)}`)
    return reply.body
  }

  async function serveInChild(args, wrapper) {
    const [command, ...rest] = [...wrapper, process.execPath, program, 'serve', ...args]
    const child = spawn(command, rest, { env, stdio: ['ignore', 'pipe', 'pipe'] })
    served.push(child)
    const errors = text(child.stderr)
    const exited = once(child, 'close').then(([code]) => code)
    const failed = exited.then(async () => Promise.reject(new Error(`retrace serve ended: ${await errors}`)))
    const [banner] = await Promise.race([once(child.stdout, 'data'), failed])
    return { child, exited, banner: String(banner) }
  }

  home.onTeardown(async () => {
    await inProcessServer?.stop()
    home.inProcess?.release(home)
    for (const child of served) child.kill('SIGKILL')
    await until(async () => {
      const running = await pid()
      if (running) process.kill(running, 'SIGKILL')
      return isStopped()
    }, 'the server to end')
  })

  return {
    env,
    locations,
    send,
    pid,
    kill,
    isStopped,
    get: (path) => succeed('GET', path),
    post: (path, body?) => succeed('POST', path, body),
    stop: () => (inProcessServer?.isRunning() ? inProcessServer.stop() : kill('SIGTERM')),
    cli: (args, more = {}) =>
      run(process.execPath, [program, ...args], { env: { ...env, ...more }, cwd: home.path }),

    /** Starts `retrace serve`, optionally through a wrapper command. In a process, it resolves with its banner. */
    async serve(args = [], wrapper = []) {
      const isPlain = args.length + wrapper.length === 0 && root === packageRoot
      if (!isPlain || !home.inProcess?.claim(home)) return serveInChild(args, wrapper)
      inProcessServer = await home.inProcess.start(env)
    },

    configure(toml) {
      mkdirSync(dirname(locations.settings), { recursive: true })
      writeFileSync(locations.settings, toml)
    },
  }
}
