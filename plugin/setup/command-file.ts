import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync } from 'node:fs'
import { delimiter, dirname, join, resolve } from 'node:path'
import type { Locations } from '../../common/locations.js'
import { packageRoot } from '../../common/release.js'
import { shellWord } from '../../common/text.js'
import { readLink, registryFile } from './herdr-program.js'
import { replaceFile } from './replace-file.js'

const signature = '#!/bin/sh\n# Written by "retrace setup", and removed by "retrace setup --undo".\n'

/** Variables that the script carries. A command over SSH reads no profile, and would start a second server. */
const inherited = ['XDG_CONFIG_HOME', 'XDG_STATE_HOME', 'RETRACE_HOME', 'RETRACE_NODE']

export function commandFile({ userHome }: Locations): string {
  return join(userHome, '.local/bin/retrace')
}

function pluginRoot(locations: Locations): string {
  const link = readLink(locations)
  return link?.exists ? link.root : packageRoot
}

/** The script looks the plugin up in herdr's registry at each run, since a reinstall may move it. */
export function commandScript(locations: Locations, fallbackRoot = pluginRoot(locations)): string {
  const defaults = inherited.map((name) => {
    const value = process.env[name]
    return value ? `[ -n "$${name}" ] || export ${name}=${shellWord(value)}\n` : ''
  })
  return `${signature}${defaults.join('')}
run_from() {
  root=$1
  shift
  [ -f "$root/dist/retrace.js" ] && [ -f "$root/plugin/command" ] && exec /bin/sh "$root/plugin/command" "$@"
}

registry=${shellWord(registryFile(locations))}
registered=$(sed -n '/"plugin_id": "retrace"/,/"plugin_root"/s/.*"plugin_root": "\\(.*\\)".*/\\1/p' "$registry" 2>/dev/null)
run_from "$registered" "$@"
run_from ${shellWord(fallbackRoot)} "$@"
# Not built. The plugin's own script says what to do.
[ -f "$registered/plugin/command" ] && exec /bin/sh "$registered/plugin/command" "$@"
echo 'retrace is no longer installed. Install it again, or delete' "$0" >&2
exit 127
`
}

/** `script` is the file's text, if setup wrote it. Any other file is foreign, except npm's link to retrace. */
export function readCommand(locations: Locations): { script?: string; isForeign?: boolean } | undefined {
  const file = commandFile(locations)
  const found = lstatSync(file, { throwIfNoEntry: false })
  if (!found) return undefined
  const script = found.isFile() && found.size < 65_536 ? readFileSync(file, 'utf8') : ''
  return script.startsWith(signature) ? { script } : { isForeign: !isNpmCommand(file) }
}

/** With ~/.local as its prefix, npm puts its own link there. */
function isNpmCommand(file: string): boolean {
  return existsSync(file) && /\/(plugin\/npm-command|dist\/retrace)\.js$/.test(realpathSync(file))
}

export function writeCommand(locations: Locations, script: string): void {
  const file = commandFile(locations)
  const present = readCommand(locations)
  if (present && !present.script) throw new Error(`${file} has appeared meanwhile, and was left alone.`)
  mkdirSync(dirname(file), { recursive: true })
  replaceFile(file, script, 0o755)
}

/** How to put the command on the PATH, unless it or another `retrace` is there. */
export function pathAdvice(locations: Locations): string | undefined {
  const ours = dirname(commandFile(locations))
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean)
  if (folders.some((folder) => resolve(folder) === ours || existsSync(join(folder, 'retrace'))))
    return undefined
  return 'Add this to your shell\'s profile: export PATH="$HOME/.local/bin:$PATH"'
}
