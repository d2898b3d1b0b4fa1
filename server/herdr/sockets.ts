import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'

const socketName = 'herdr.sock'

/** One spelling for a socket's path, whether or not its file exists now. */
export function canonicalPath(path: string): string {
  const absolute = resolve(path)
  // macOS ignores case, and only the native call gives a name as it is on disk.
  return existsSync(absolute)
    ? realpathSync.native(absolute)
    : join(canonicalPath(dirname(absolute)), basename(absolute))
}

export function isSocket(path: string): boolean {
  return existsSync(path) && statSync(path).isSocket()
}

/** The sockets in herdr's config folder, each with its session's name; the default session has none. */
export function sessionSockets(herdrConfig: string): { socket: string; session?: string }[] {
  const folder = join(herdrConfig, 'sessions')
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^[\w.-]+$/.test(name)) : []
  return [
    { socket: canonicalPath(join(herdrConfig, socketName)) },
    ...names.map((session) => ({ socket: canonicalPath(join(folder, session, socketName)), session })),
  ]
}

/** herdr has no id for one run of its server, but each run binds a new socket file. */
export function incarnationOf(socket: string): string | undefined {
  const file = statSync(socket, { bigint: true, throwIfNoEntry: false })
  return file && `${file.ino}:${file.mtimeNs}`
}

/** When the herdr on this socket started, which is when it bound the socket file. */
export const startTimeOf = (socket: string) => statSync(socket, { throwIfNoEntry: false })?.mtimeMs ?? 0
