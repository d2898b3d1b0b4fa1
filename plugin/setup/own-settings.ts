// The lines that setup adds to retrace's own settings.
import { readFileSync } from 'node:fs'
import { parse } from 'smol-toml'
import { unlessMissing } from '../../common/errors.js'
import type { Locations } from '../../common/locations.js'
import { describeTomlFault } from '../../common/toml.js'
import { isReadOnly, shortPath } from './paths.js'
import { writeUsersFile } from './replace-file.js'
import type { SetupStep } from './row.js'

const values = {
  auto_restore: 'true',
  keep_last_lines: '"disk"',
  keep_transcripts: '"all"',
  search_transcripts: 'false',
}

type Key = keyof typeof values

const assignment = (key: Key) => `${key} = ${values[key]}`
const lineFor = (key: Key) =>
  `${assignment(key)} # Added by "retrace setup", and removed by "retrace setup --undo".\n`

const textOf = ({ settings }: Locations) =>
  new TextDecoder().decode(unlessMissing(() => readFileSync(settings)))

export function readOwnSettings(locations: Locations): Record<string, unknown> {
  try {
    return parse(textOf(locations))
  } catch (error) {
    throw new Error(describeTomlFault(locations.settings, error), { cause: error })
  }
}

export const isSetupsSetting = (locations: Locations, key: Key) => textOf(locations).includes(lineFor(key))

/** An empty file would leave the last settings in force, and a comment gives the defaults. */
const noSettings = "# retrace's settings. None is set.\n"

const write = ({ settings }: Locations, text: string) =>
  writeUsersFile(settings, text.trim() ? text : noSettings)

const detailsOf = (locations: Locations, key: Key): SetupStep['details'] => [
  [shortPath(locations, locations.settings), assignment(key)],
]

/** The line goes first in the file, where it is outside every table. */
export function addSettingStep(locations: Locations, key: Key, summary: string): SetupStep {
  const run = () => {
    if (isReadOnly(locations.settings))
      throw new Error(`${locations.settings} is read-only. Put this at its top: ${assignment(key)}`)
    // The user may have set it while the screen was open, and a key that is there twice does not parse.
    if (readOwnSettings(locations)[key] === undefined)
      write(locations, lineFor(key) + textOf(locations).replace(noSettings, ''))
  }
  return { summary, details: detailsOf(locations, key), run }
}

export function removeSettingSteps(locations: Locations, key: Key, summary: string): SetupStep[] {
  const run = () => write(locations, textOf(locations).replace(lineFor(key), ''))
  return isSetupsSetting(locations, key) ? [{ summary, details: detailsOf(locations, key), run }] : []
}
