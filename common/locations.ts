import { lstatSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { shortHash } from './hash.js'
import { userId } from './user.js'

export const pluginId = 'retrace'

// macOS has the smallest sun_path: 104 bytes, of which one ends the string.
const longestSocketPath = 103

export type Locations = ReturnType<typeof locate>

/** Where everything lives. `plugin/launch` repeats the rule for `home`. */
export function locate(env: NodeJS.ProcessEnv = process.env) {
  const userHome = env.HOME || homedir()
  const herdrConfig = join(env.XDG_CONFIG_HOME || join(userHome, '.config'), 'herdr')
  const herdrState = join(env.XDG_STATE_HOME || join(userHome, '.local/state'), 'herdr')
  // Another plugin that calls retrace has these variables set to its own folders.
  const ours = env.HERDR_PLUGIN_ID === pluginId ? env : {}
  const home = resolve(
    env.RETRACE_HOME || ours.HERDR_PLUGIN_STATE_DIR || join(herdrState, 'plugins', pluginId),
  )
  // Not TMPDIR: it can be long too, and the plugin and a shell may disagree about it.
  const shortSockets = `/tmp/retrace-${userId}`
  const socketInHome = join(home, 'retrace.sock')
  const fits = Buffer.byteLength(socketInHome) <= longestSocketPath
  return {
    userHome,
    herdrConfig,
    home,
    socketInHome,
    socket: fits ? socketInHome : `${shortSockets}/${shortHash(home)}.sock`,
    shortSockets,
    settings: join(
      ours.HERDR_PLUGIN_CONFIG_DIR || join(herdrConfig, 'plugins/config', pluginId),
      'config.toml',
    ),
    partitions: join(home, 'partitions'),
    rememberedSettings: join(home, 'settings.json'),
    clock: join(home, 'clock.json'),
    withheldPanes: join(home, 'withheld.json'),
    forgetting: join(home, 'forgetting.json'),
    hosts: join(home, 'hosts.json'),
    approvals: join(home, 'approvals.json'),
    /** Search's databases, and what says which transcripts to index. */
    search: join(home, 'search'),
    indexing: join(home, 'indexing.json'),
    copies: join(home, 'transcripts'),
    /** Conversations on their way to an account. */
    carrying: join(home, 'carrying'),
    /** The hooks' reports; the copies of the hooks that profiles read; and launches that wait for a shell. */
    shells: join(home, 'shells'),
    shellHooks: join(home, 'hooks'),
    launches: join(home, 'launches'),
    inbox: join(home, 'inbox'),
    serverLock: join(home, 'server.lock'),
    startLock: join(home, 'start.lock'),
    startLog: join(home, 'start.log'),
    log: join(home, 'server.log'),
    token: join(home, 'token'),
  }
}

/** Anyone can make a folder in /tmp, so one there is not trusted unchecked. */
export function assertFolderIsOurs(path: string): void {
  const folder = lstatSync(path, { throwIfNoEntry: false })
  if (folder && (!folder.isDirectory() || folder.uid !== userId || folder.mode & 0o077))
    throw new Error(`${path} is not a private folder of yours. Remove it, or shorten RETRACE_HOME.`)
}

export function assertSocketFolderIsOurs({ socket, socketInHome }: Locations): void {
  if (socket !== socketInHome) assertFolderIsOurs(dirname(socket))
}
