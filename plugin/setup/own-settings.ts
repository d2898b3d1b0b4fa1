// The lines that setup adds to retrace's own settings.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { parse } from 'smol-toml'
import { unlessMissing } from '../../common/errors.js'
import type { Locations } from '../../common/locations.js'
import { stopServer } from '../client/stop-server.js'

const values = { auto_restore: 'true', keep_last_lines: '"disk"' }

type Key = keyof typeof values

const lineFor = (key: Key) =>
  `${key} = ${values[key]} # Added by "retrace setup", and removed by "retrace setup --undo".\n`

const textOf = ({ settings }: Locations) =>
  new TextDecoder().decode(unlessMissing(() => readFileSync(settings)))

export const readOwnSettings = (locations: Locations) => parse(textOf(locations))

async function write(locations: Locations, text: string): Promise<void> {
  const { settings } = locations
  mkdirSync(dirname(settings), { recursive: true })
  // In place, so that a link to a file of dotfiles stays one.
  writeFileSync(settings, text, { flush: true })
  // The server reads its settings only as it starts. One that a hook has started meanwhile has read them.
  await stopServer(locations).catch(() => undefined)
}

/** The line goes first in the file, where it is outside every table. */
export const addOwnSetting = (locations: Locations, key: Key) =>
  write(locations, lineFor(key) + textOf(locations))

export function removeOwnSettingSteps(locations: Locations) {
  return (Object.keys(values) as Key[])
    .filter((key) => textOf(locations).includes(lineFor(key)))
    .map((key) => ({
      summary: `Remove ${key} from ${locations.settings}${key === 'keep_last_lines' ? ', which deletes the output on disk' : ''}`,
      run: () => write(locations, textOf(locations).replace(lineFor(key), '')),
    }))
}
