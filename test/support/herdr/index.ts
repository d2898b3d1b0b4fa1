import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { resolve } from 'node:path'
import { isNewer } from '../../../common/release.js'
import { prepareInstallation } from './installation.js'
import { createRealHerdr } from './real/driver.js'
import { createSimulator } from './simulator/driver.js'
import { standInPath } from './simulator/plugins/stand-in.js'
import { VERSIONS } from './simulator/versions.js'
import { call, subscribe } from './wire.js'

export const isReal = Boolean(process.env.HERDR_BIN)

const simulatedVersion = process.env.HERDR_SIMULATOR_VERSION || '0.9.5'
if (!Object.hasOwn(VERSIONS, simulatedVersion)) {
  throw new Error(`HERDR_SIMULATOR_VERSION must be one of ${Object.keys(VERSIONS).join(', ')}`)
}

/** The version that a test gets unless it names one: that of HERDR_BIN, or else HERDR_SIMULATOR_VERSION. */
export const herdrVersion = isReal
  ? execFileSync(resolve(process.env.HERDR_BIN), ['--version'], { encoding: 'utf8' }).trim().split(' ')[1]
  : simulatedVersion

/** What the simulator holds true of that version, or of the nearest before it. */
export const quirks = Object.entries(VERSIONS).findLast(([version]) => !isNewer(version, herdrVersion))[1]

/** Starts a herdr in `home`: the one at HERDR_BIN if that is set and will do, else the simulator. */
export async function startHerdr(home, options = {}) {
  const { simulated = false } = options
  const canPlay = !simulated || Object.hasOwn(VERSIONS, herdrVersion)
  const { version = canPlay ? herdrVersion : simulatedVersion } = options
  const installation = prepareInstallation(home, options)
  const { socket, sessionFile } = installation
  const real = isReal && !simulated && version === herdrVersion
  const driver = real ? createRealHerdr(installation) : createSimulator(installation, version)
  const subscriptions = []
  // The simulator has no request poll to avoid, and it counts connections.
  const ask = (method, params) => call(socket, method, params, { redials: real ? 4 : 0 })

  home.onTeardown(async () => {
    for (const subscription of subscriptions) subscription.close()
    await driver.dispose()
  })
  await driver.start()

  return Object.assign(driver, {
    version,
    socket,
    configFile: installation.configFile,
    /** What a shell in one of its panes is told. */
    paneEnv: {
      HERDR_SOCKET_PATH: socket,
      HERDR_BIN_PATH: real ? resolve(process.env.HERDR_BIN) : standInPath(installation),
    },
    call: ask,
    type: (paneId, line) => ask('pane.send_input', { pane_id: paneId, text: line, keys: ['Enter'] }),
    forgetSession: () => rmSync(sessionFile, { force: true }),
    async subscribe(types) {
      const subscription = await subscribe(socket, types)
      subscriptions.push(subscription)
      return subscription
    },
    async restart() {
      await driver.stop()
      await driver.start()
    },
  })
}
