// Hands the resuming of agents after a restart from herdr to retrace. It changes a setting of each.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { parse } from 'smol-toml'
import { unlessMissing } from '../../common/errors.js'
import { readHerdrConfig } from '../../common/herdr-config.js'
import type { Locations } from '../../common/locations.js'
import { stopServer } from '../client/stop-server.js'
import { replaceConfig } from './config-file.js'
import { withAddition } from './config-text.js'
import { readJournal, updateJournal } from './journal.js'

/** It goes first in the file, where it is outside every table. */
const ownLine = 'auto_restore = true # Added by "retrace setup", and removed by "retrace setup --undo".\n'

const readSettings = ({ settings }: Locations) =>
  new TextDecoder().decode(unlessMissing(() => readFileSync(settings)))

async function writeSettings(locations: Locations, text: string): Promise<void> {
  const { settings } = locations
  mkdirSync(dirname(settings), { recursive: true })
  // In place, so that a link to a file of dotfiles stays one.
  writeFileSync(settings, text, { flush: true })
  // The server reads its settings only as it starts. One that a hook has started meanwhile has read them.
  await stopServer(locations).catch(() => undefined)
}

export const resumePitch =
  'herdr resumes agents without their account, wrapper and flags. retrace can do it instead, with all that was lost: ' +
  'that sets session.resume_agents_on_restore = false for herdr, and auto_restore = true.'

/** Nothing if it is done, cannot be done, or the user's settings say that they want no automatic restore. */
export function offeredResumeStep(locations: Locations) {
  try {
    const { auto_restore: isOn, relaunch } = parse(readSettings(locations))
    const config = readHerdrConfig(locations)
    const was = config.settings.session?.resume_agents_on_restore
    const changed = was === false ? undefined : withAddition(config.text ?? '', { kind: 'resume', was })
    if (!changed || isOn === false || relaunch === 'none') return undefined
    return {
      summary: "Let retrace resume agents in herdr's place",
      async run() {
        if (!isOn) await writeSettings(locations, ownLine + readSettings(locations))
        replaceConfig(locations, config, changed.text)
        updateJournal(locations, { edits: [...readJournal(locations).edits, changed.edit] })
        return "From herdr's next start, retrace resumes your agents."
      },
    }
  } catch {
    // Doctor says what is wrong with either file.
    return undefined
  }
}

export function removeAutoRestoreSteps(locations: Locations) {
  const run = () => writeSettings(locations, readSettings(locations).replace(ownLine, ''))
  return readSettings(locations).includes(ownLine)
    ? [{ summary: `Remove auto_restore from ${locations.settings}`, run }]
    : []
}
