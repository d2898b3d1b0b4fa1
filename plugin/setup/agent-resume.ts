// Hands the resuming of agents after a restart from herdr to retrace. It changes a setting of each.
import { readHerdrConfig } from '../../common/herdr-config.js'
import type { Locations } from '../../common/locations.js'
import { replaceConfig } from './config-file.js'
import { withAddition } from './config-text.js'
import { readJournal, updateJournal } from './journal.js'
import { addOwnSetting, readOwnSettings } from './own-settings.js'

export const resumePitch =
  'herdr resumes agents without their account, wrapper and flags. retrace can do it instead, with all that was lost: ' +
  'that sets session.resume_agents_on_restore = false for herdr, and auto_restore = true.'

/** Nothing if it is done, cannot be done, or the user's settings say that they want no automatic restore. */
export function offeredResumeStep(locations: Locations) {
  try {
    const { auto_restore: isOn, relaunch } = readOwnSettings(locations)
    const config = readHerdrConfig(locations)
    const was = config.settings.session?.resume_agents_on_restore
    const changed = was === false ? undefined : withAddition(config.text ?? '', { kind: 'resume', was })
    if (!changed || isOn === false || relaunch === 'none') return undefined
    return {
      summary: "Let retrace resume agents in herdr's place",
      async run() {
        if (!isOn) await addOwnSetting(locations, 'auto_restore')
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
