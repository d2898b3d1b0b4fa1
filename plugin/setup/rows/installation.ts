import { rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { pluginId } from '../../../common/locations.js'
import { packageRoot } from '../../../common/release.js'
import { commandFile, commandScript, pathAdvice, readCommand, writeCommand } from '../command-file.js'
import { changePlugins, readLink } from '../herdr-program.js'
import { readJournal, updateJournal } from '../journal.js'
import { shortPath } from '../paths.js'
import type { Topic } from '../row.js'

export const plugin: Topic = {
  isBasic: true,
  rows({ locations }) {
    const link = readLink(locations)
    const row = {
      gain: 'Run retrace inside herdr',
      file: "herdr's plugins",
      about: `herdr will run retrace from ${shortPath(locations, packageRoot)}, so leave it there. All else needs this.`,
    }
    if (link?.exists) {
      const notes = [`The plugin stays disabled. To use it: herdr plugin enable ${pluginId}`]
      return link.enabled ? [] : [{ ...row, about: 'All else needs this.', state: 'left', notes }]
    }
    const run = async () => {
      await changePlugins('link', packageRoot)
      updateJournal(locations, { linkedRoot: packageRoot })
    }
    return [{ ...row, state: 'ticked', step: { summary: `Link ${packageRoot} as herdr's plugin`, run } }]
  },
  undo(locations) {
    const { linkedRoot } = readJournal(locations)
    const run = async () => {
      // Unlike `unlink`, this works with no herdr running. It deletes no linked folder.
      await changePlugins('uninstall', pluginId)
      updateJournal(locations, { linkedRoot: undefined })
    }
    return linkedRoot && readLink(locations)?.root === linkedRoot
      ? [{ summary: "Unlink herdr's plugin", run }]
      : []
  },
}

export const command: Topic = {
  isBasic: true,
  rows({ locations }) {
    const [file, script] = [commandFile(locations), commandScript(locations)]
    const [present, advice] = [readCommand(locations), pathAdvice(locations)]
    const isWanted = !present || (present.script !== undefined && present.script !== script)
    return [
      {
        gain: 'Use retrace from a shell',
        file: shortPath(locations, dirname(file)),
        about: 'Adds the retrace command, for you, your scripts and your other machines.',
        notes: [
          ...(present?.isForeign ? [`${file} was not written by setup, and is left alone.`] : []),
          ...(advice ? [`~/.local/bin is not on the PATH here. ${advice}`] : []),
        ],
        state: isWanted ? 'ticked' : present.isForeign ? 'left' : 'done',
        step: {
          summary: `${present ? 'Update' : 'Add'} the command ${file}`,
          run: () => writeCommand(locations, script),
        },
      },
    ]
  },
  undo(locations) {
    const file = commandFile(locations)
    return readCommand(locations)?.script
      ? [{ summary: `Remove the command ${file}`, run: () => rmSync(file) }]
      : []
  },
}
