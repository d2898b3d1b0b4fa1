import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { chmod, readFile, rm, symlink } from 'node:fs/promises'
import { createServer, type AddressInfo } from 'node:net'
import { dirname } from 'node:path'
import { ignoreMissing, messageOf } from '../../common/errors.js'
import { assertSocketFolderIsOurs, type Locations } from '../../common/locations.js'
import type { App } from '../http/context.js'
import { makePrivateFolder, writePrivateFile } from '../store/disk.js'

/** Only for the holder of the server lock, to whom any socket already there is a dead server's. */
export async function listenOnSocket(app: App, locations: Locations): Promise<void> {
  const { socket, socketInHome } = locations
  await makePrivateFolder(dirname(socket))
  assertSocketFolderIsOurs(locations)
  await Promise.all([socket, socketInHome].map((path) => rm(path, { force: true })))
  await app.listen({ path: socket })
  await chmod(socket, 0o600)
  // An earlier release's `plugin/launch` connects from inside the data folder, where the relative path is short.
  if (socket !== socketInHome) await symlink(socket, socketInHome)
}

/** Hands loopback connections to the same HTTP server, whose gate tells them apart. */
export async function listenOnPort(app: App, port: number) {
  const listener = createServer({ noDelay: true }, (connection) => app.server.emit('connection', connection))
  await once(listener.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    throw new Error(`Could not open port ${port}: ${messageOf(error)}`)
  })
  return {
    url: `http://127.0.0.1:${(listener.address() as AddressInfo).port}`,
    close: () => void listener.close(),
  }
}

export async function readOrCreateToken(file: string): Promise<string> {
  const existing = (await readFile(file, 'utf8').catch(ignoreMissing))?.trim()
  if (existing) return existing
  const token = randomBytes(32).toString('base64url')
  await writePrivateFile(file, token)
  return token
}
