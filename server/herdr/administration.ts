// Calls that need no session, and so also reach a herdr that retrace cannot watch.
import { isNewer } from '../../common/release.js'
import { Connections } from './connection.js'
import { newestKnown, quirksOf } from './quirks.js'
import { checked, type Method } from './wire.js'

async function call<Name extends Method>(socket: string, method: Name) {
  return checked(method, await new Connections(socket).request(method, {}))
}

/** Throws for a herdr that is too old. */
export async function supportedVersionOf(socket: string): Promise<{ version: string; newestKnown?: string }> {
  const { version } = await call(socket, 'ping')
  quirksOf(version)
  return isNewer(version, newestKnown) ? { version, newestKnown } : { version }
}

/** herdr keeps the sections that it can read, so only a failure of the whole, or of one of ours, counts. */
export async function reloadConfig(socket: string): Promise<void> {
  const { status, diagnostics = [] } = await call(socket, 'server.reload_config')
  const faults = diagnostics.filter(
    (text) => status === 'failed' || /^invalid (keybinding|ui) config/.test(text),
  )
  if (faults.length > 0) throw new Error(faults.join(' '))
}
