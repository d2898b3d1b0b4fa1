import type { KeyCommand } from '../../common/herdr-config.js'
import { pluginId } from '../../common/locations.js'

/** Each action's key after the prefix, and a spare for when that is taken. */
export const suggestedKeys = [
  { action: 'last', keys: ['a', 'shift+a'], description: 'Previous workspace' },
  { action: 'last-tab', keys: ['backspace', 't'], description: 'Previous tab of this workspace' },
  { action: 'back', keys: ['left', 'comma'], description: 'Go back' },
  { action: 'forward', keys: ['right', 'period'], description: 'Go forward' },
  { action: 'reopen', keys: ['u', 'y'], description: 'Reopen what was closed last' },
  { action: 'resume', keys: ['i', 'shift+i'], description: 'Run again what this pane had' },
  { action: 'approve', keys: ['shift+i', 'shift+o'], description: 'Run it again, and after every reboot' },
  { action: 'review-restore', keys: ['shift+u', 'shift+y'], description: 'Choose what comes back' },
  { action: 'next', keys: ['space', 'enter'], description: 'Go to what needs you' },
  { action: 'mark', keys: ['m', 'shift+m'], description: 'Mark this pane as unread, or as read' },
  { action: 'picker', keys: ['f', 'shift+f'], description: 'Search everything' },
]

export function bindingFor(action: string, key: string, description: string): KeyCommand {
  return { key, type: 'plugin_action', command: `${pluginId}.${action}`, description }
}
