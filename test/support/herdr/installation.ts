import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse, stringify } from 'smol-toml'

/** Writes herdr's config.toml, and says where herdr keeps things for this home and session. */
export function prepareInstallation(
  home,
  { session, config = '', env: extraEnv, macos = false, realShells = false },
) {
  const env = { ...home.env, ...extraEnv, ...(session && { HERDR_SESSION: session }) }
  const configDirectory = join(env.XDG_CONFIG_HOME ?? join(home.path, '.config'), 'herdr')
  const stateDirectory = join(env.XDG_STATE_HOME ?? join(home.path, '.local/state'), 'herdr')
  const sessionDirectory = session ? join(configDirectory, 'sessions', session) : configDirectory
  const configFile = join(configDirectory, 'config.toml')

  mkdirSync(sessionDirectory, { recursive: true })
  const quiet = { onboarding: false, update: { version_check: false, manifest_check: false } }
  try {
    // Sessions share the file, so one that asks for nothing leaves another's settings alone.
    writeFileSync(configFile, `${stringify({ ...quiet, ...parse(config) })}\n`, { flag: config ? 'w' : 'wx' })
  } catch (error) {
    if (error.code !== 'EEXIST') throw error
  }

  return {
    home: home.path,
    env,
    /** Makes the simulator's terminals behave as those of macOS. */
    macos,
    /** Makes the simulator start real shells in real terminals. */
    realShells,
    configDirectory,
    configFile,
    stateDirectory,
    sessionDirectory,
    socket: join(sessionDirectory, 'herdr.sock'),
    sessionFile: join(sessionDirectory, 'session.json'),
  }
}
