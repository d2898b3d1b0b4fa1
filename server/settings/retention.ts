import type { Retention } from '../model/retention.js'
import type { Clock } from '../store/clock.js'
import type { SettingsFile } from './settings-file.js'

/** Each field is the one in force when it is read. */
export const retentionOf = (file: SettingsFile, clock: Clock, hasCopy?: Retention['hasCopy']): Retention => ({
  hasCopy,
  get days() {
    return file.kept('closed_days')
  },
  get count() {
    return file.kept('closed_limit')
  },
  get conversationDays() {
    return file.kept('conversation_days')
  },
  get conversationCount() {
    return file.kept('conversation_limit')
  },
  get believedNow() {
    return clock.now
  },
  get setBacks() {
    return clock.setBacks
  },
})
