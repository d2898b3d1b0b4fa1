// Takes over when `plugin/launch` sees no result: starts or replaces the server, and asks it over HTTP.
import { installedBuild } from '../../common/build.js'
import { messageOf } from '../../common/errors.js'
import { locate } from '../../common/locations.js'
import { printable } from '../../common/text.js'
import { reachServer } from '../client/server.js'

const { HERDR_SOCKET_PATH: herdrSocket = '', HERDR_PANE_ID: herdrPaneId = '' } = process.env
const query = new URLSearchParams({ herdrSocket, herdrPaneId, build: installedBuild() })
const [route, errand] = process.argv.slice(2)
if (errand) query.set('errand', errand)
const url = `/internal/${route}?${query.toString()}`

const call = reachServer(locate())

await call(url, { method: 'POST', isQuick: true }).catch((error: unknown) => {
  console.error(printable(messageOf(error)))
  process.exitCode = 1
})
