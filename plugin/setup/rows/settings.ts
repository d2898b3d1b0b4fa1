// The rows that add a line to retrace's own settings.
import { messageOf } from '../../../common/errors.js'
import type { Locations } from '../../../common/locations.js'
import { megabytes } from '../../../common/text.js'
import { callInternal } from '../../client/internal.js'
import { reachServer } from '../../client/server.js'
import { readLink } from '../herdr-program.js'
import { addSettingStep, isSetupsSetting, readOwnSettings, removeSettingSteps } from '../own-settings.js'
import type { SetupRow, Topic } from '../row.js'

type Described = Pick<SetupRow, 'gain' | 'file' | 'shortFile' | 'about'>

const left = (why: string) => ({ state: 'left' as const, notes: [why] })

/** The row as the settings decide it. A file that does not parse is left alone. */
function bySettings(
  locations: Locations,
  row: Described,
  decide: (settings: Record<string, unknown>) => Omit<SetupRow, keyof Described>,
): SetupRow[] {
  try {
    return [{ ...row, ...decide(readOwnSettings(locations)) }]
  } catch (error) {
    return [{ ...row, ...left(messageOf(error)) }]
  }
}

export const resuming: Topic = {
  isBasic: true,
  rows({ locations, config }) {
    const about =
      'After a reboot herdr drops their flags and account, so retrace takes over. It restores other panes too, but ' +
      'runs only harmless commands and those that you approve.'
    const was = config.settings.session?.resume_agents_on_restore
    const row = {
      gain: 'Resume agents as launched',
      file: "herdr's config and retrace's",
      shortFile: 'herdr and retrace',
      about,
    }
    return bySettings(locations, row, ({ auto_restore: isOn, relaunch }) => {
      if (isOn === false || relaunch === 'none')
        return left('herdr goes on resuming agents, since your settings keep retrace from doing that.')
      if (isOn && was === false) return { state: 'done' }
      const step = addSettingStep(locations, 'auto_restore', "Let retrace resume agents in herdr's place")
      const run = () => {
        // Otherwise nobody would resume them.
        if (!readLink(locations)?.enabled)
          throw new Error('herdr goes on resuming agents, since it does not run retrace.')
        if (!isOn) return step.run()
      }
      return {
        // Whoever has turned herdr's resuming off may want none.
        state: was === false || readLink(locations)?.enabled === false ? 'unticked' : 'ticked',
        step: { ...step, run },
        additions: was === false ? [] : [{ kind: 'resume', was }],
      }
    })
  },
  undo: (locations) => removeSettingSteps(locations, 'auto_restore', 'Leave the resuming of agents to herdr'),
}

const indexAgain = (locations: Locations) =>
  removeSettingSteps(locations, 'search_transcripts', "Index your agents' transcripts again")

export const indexing: Topic = {
  rows({ locations }) {
    const about =
      "Indexes your agents' transcripts, also those from before today. The index stays on this machine, and its " +
      'words can be read from it.'
    return bySettings(
      locations,
      { gain: 'Search past conversations', file: "retrace's index", about },
      (settings) => {
        if (isSetupsSetting(locations, 'search_transcripts'))
          return { state: 'unticked', step: indexAgain(locations)[0] }
        if (settings.search_transcripts === false) return left('Transcripts stay unindexed, as you set it.')
        if (settings.search_transcripts) return { state: 'done' }
        const stepIfUnticked = addSettingStep(
          locations,
          'search_transcripts',
          'Keep transcripts out of search',
        )
        return { state: 'ticked', stepIfUnticked }
      },
    )
  },
  undo: indexAgain,
}

export const keeping: Topic = {
  async rows({ locations }) {
    const space = await callInternal(reachServer(locations), 'spaceForCopies', {}).catch(() => undefined)
    const size = space?.conversations ? `about ${megabytes(space.bytes)}` : undefined
    const about =
      'Claude Code and Gemini delete conversations after 30 days, and retrace copies only parked, marked and saved ' +
      `ones. This copies all, unmasked${size ? `: ${size} today` : ''}.`
    const row = {
      gain: 'Keep every conversation',
      file: `retrace's data${size ? `, ${size}` : ''}`,
      shortFile: size,
      about,
    }
    return bySettings(locations, row, ({ keep_transcripts: kept }) => {
      if (kept === 'all') return { state: 'done' }
      if (kept !== undefined) return left('Not every conversation is kept, as you set it.')
      return {
        state: 'unticked',
        step: addSettingStep(locations, 'keep_transcripts', 'Keep a copy of every conversation'),
      }
    })
  },
  undo: (locations) =>
    removeSettingSteps(
      locations,
      'keep_transcripts',
      'Copy only the conversations that are parked, marked or saved',
    ),
}

export const outputOnDisk: Topic = {
  rows({ locations }) {
    const about =
      'Panes come back with what they showed, and search finds it. The last 5,000 lines of each go to disk. Known ' +
      'kinds of secret are masked, and any other is stored.'
    return bySettings(
      locations,
      { gain: 'Keep output through reboots', file: "retrace's config", about },
      (settings) => {
        if (settings.keep_last_lines === 'disk') return { state: 'done' }
        if (settings.keep_last_lines !== undefined) return left('Output stays off the disk, as you set it.')
        return {
          state: 'ticked',
          step: addSettingStep(locations, 'keep_last_lines', "Keep panes' output on disk"),
        }
      },
    )
  },
  undo: (locations) =>
    removeSettingSteps(
      locations,
      'keep_last_lines',
      'Stop keeping output on disk. It is deleted in 10 minutes, unless you uninstall first',
    ),
}
