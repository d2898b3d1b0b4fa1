// herdr gives a popup every key, so the reader that the next key has opened must know that key itself.
import type { Key } from 'node:readline'
import { herdrSettingsOrNone } from '../../common/herdr-config.js'
import { keyOf, ownersOf } from '../../common/herdr-keys.js'
import { locate, pluginId } from '../../common/locations.js'
import { reachServer } from '../client/server.js'

export interface NextKey {
  name?: string
  /** Whether the key is the prefix or the next key, and so not the reader's. */
  takes: (key: Key) => boolean
}

function herdrNameOf({ ctrl, meta, shift, name, sequence = '' }: Key): string {
  const bare = sequence === '\0' ? 'space' : (name ?? sequence)
  return [ctrl && 'ctrl', meta && 'alt', shift && 'shift', bare].filter(Boolean).join('+')
}

export function nextKey(): NextKey {
  const locations = locate()
  const settings = herdrSettingsOrNone(locations)
  const query = new URLSearchParams({ herdrSocket: process.env.HERDR_SOCKET_PATH ?? '' })
  let isAfterPrefix = false
  const takes = (key: Key) => {
    const [owner] = ownersOf(`${isAfterPrefix ? 'prefix+' : ''}${herdrNameOf(key)}`, settings)
    isAfterPrefix = !isAfterPrefix && owner?.name === 'the prefix'
    if (owner?.entry?.command !== `${pluginId}.next`) return isAfterPrefix
    // The server closes this popup.
    reachServer(locations)(`/internal/actions/next?${query.toString()}`, { method: 'POST' }).catch(() =>
      process.exit(),
    )
    return true
  }
  return { name: keyOf('next', settings), takes }
}
