import type { Locations } from '../../common/locations.js'
import { addOwnSetting, readOwnSettings } from './own-settings.js'

export const outputPitch =
  'Search and reopened panes then have it after a reboot too. Known shapes of secrets are masked, and any other ' +
  'would be stored. That sets keep_last_lines = "disk".'

/** Nothing if the user's settings have an answer already. */
export function offeredOutputStep(locations: Locations) {
  try {
    if (readOwnSettings(locations).keep_last_lines !== undefined) return undefined
  } catch {
    // Doctor says what is wrong with the file.
    return undefined
  }
  return {
    summary: "Keep panes' output on disk",
    run: () => addOwnSetting(locations, 'keep_last_lines').then(() => 'Output is kept on disk from now on.'),
  }
}
