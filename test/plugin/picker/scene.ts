import { join } from 'node:path'
import { packageRoot } from '../../../common/release.js'
import { inTerminal } from '../../support/tmux.js'
import { until } from '../../support/until.js'

export const pickerCommand = [
  'sh',
  '-c',
  '"$@"; echo "exit $?"; read _',
  'sh',
  '/bin/sh',
  join(packageRoot, 'plugin/launch'),
  'popup',
  'picker',
]

/** The built picker in a real terminal, with what herdr would tell it, once it has drawn its list. */
export async function openPicker({ home, herdr }, options = {}) {
  const terminal = await inTerminal(home, pickerCommand, {
    env: { HERDR_SOCKET_PATH: herdr.socket },
    ...options,
  })
  await terminal.shows(/tab filter/)
  return {
    ...terminal,
    ended: () => terminal.shows(/^exit 0$/m),
    /** Replaces the search text, and returns the selected row. */
    async search(text) {
      await terminal.press('C-u')
      await terminal.type(text)
      const isDrawn = (rows) =>
        rows[0].slice(2).split('  ')[0] === text && !rows[1].includes('Searching') && rows
      const rows = await until(async () => isDrawn(await terminal.rows()), `the search for ${text}`)
      return rows.find((row) => row.startsWith('> ')) ?? rows[1]
    },
  }
}
