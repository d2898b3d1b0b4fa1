import { existsSync, mkdirSync, rmSync } from 'node:fs'
import type { Locations } from '../../../common/locations.js'
import {
  hasHookCopy,
  hookCopy,
  hookShells,
  writeHookCopy,
  type HookShell,
} from '../../../common/shell-hooks.js'
import { tellServer } from '../herdrs.js'
import { readJournal, updateJournal } from '../journal.js'
import { shortPath, whyNotOurs } from '../paths.js'
import type { Remark, Topic } from '../row.js'
import { diagnose } from '../shell/diagnosis.js'
import { findPaneShell, type PaneShell } from '../shell/pane-shell.js'
import {
  hasBlock,
  hookLine,
  namesHook,
  placeBlock,
  removeBlock,
  shortHookLines,
  usualProfiles,
} from '../shell/profile.js'
import { tryShell } from '../shell/trial.js'

const gain = 'Keep commands as typed'

/** Puts the hook where the shell reads it, and then starts that shell to see it report. */
async function addHook(locations: Locations, shell: PaneShell & { kind: HookShell }): Promise<Remark> {
  const { name, kind, first, profiles } = shell
  const line = hookLine(locations, kind)
  const ours = profiles.filter((profile) => !whyNotOurs(locations, profile))
  const place = (where: 'end' | 'top') => ours.forEach((profile) => placeBlock(profile, line, where))
  const start = () => tryShell(locations, first, { expectsReport: true })

  const edited = Object.fromEntries(ours.map((profile) => [profile, { wasCreated: !existsSync(profile) }]))
  updateJournal(locations, { profiles: { ...edited, ...readJournal(locations).profiles } })
  mkdirSync(locations.shells, { recursive: true, mode: 0o700 })
  writeHookCopy(locations, kind)
  place('end')
  await tellServer(locations, { hasAddedHook: true })

  const [main = ''] = profiles
  const byHand = {
    toDo: [
      `${shortPath(locations, main)} ${whyNotOurs(locations, main)}, so setup has left it alone. Add this to its end:`,
      '',
      ...shortHookLines(locations, kind),
    ],
  }
  const isLeftToUser = !ours.includes(main) && !namesHook(main)
  if (isLeftToUser && ours.length === 0) return byHand

  const works = `A new ${name} has reported, so new panes keep your commands.`
  const trial = await start()
  if (trial?.hasReported) return works
  if (isLeftToUser) return byHand
  if (!trial) return 'Open a new pane, and "retrace doctor" says whether the shell hook reports.'
  const { cause, fix, isSkipped } = await diagnose(locations, shell, trial)
  if (isSkipped && ours.length > 0) {
    place('top')
    if ((await start())?.hasReported) return works
    place('end')
  }
  throw new Error(`Commands are not kept yet. ${cause}${fix === 'retrace setup' ? '' : ` ${fix}`}`)
}

export const hook: Topic = {
  async rows({ locations, config, shell: asked }) {
    const shell = await findPaneShell(locations, config.settings, {
      named: asked === true ? undefined : asked,
      expectsReport: hasHookCopy(locations),
    })
    const { name, kind, profiles, trial } = shell
    const does = 'Search finds them, and they come back with their aliases, pipes and variables.'
    if (!kind) {
      const why = `The shell hook is for bash, zsh and fish, and herdr's panes run ${name}.`
      if (asked) throw new Error(`${why} Name one: --shell bash`)
      return [{ gain, file: '', about: does, notes: [why], state: 'left' }]
    }
    const [main = ''] = profiles
    const files = profiles.map((profile) => shortPath(locations, profile)).join(' and ')
    const why = whyNotOurs(locations, main)
    const how = why
      ? `${shortPath(locations, main)} ${why}, so setup will give you the lines to add.`
      : `Two lines in ${files} have ${name} report them, in panes that you open from now on.`
    const isDone = trial?.hasReported ?? (profiles.every(namesHook) && existsSync(hookCopy(locations, kind)))
    return [
      {
        gain,
        file: why && !isDone ? 'you add the lines' : shortPath(locations, main),
        about: `${does} ${isDone ? `${name} reports them.` : how}`,
        state: isDone ? 'done' : 'ticked',
        step: {
          summary: why ? `Give the shell hook's lines for ${files}` : `Add the shell hook to ${files}`,
          run: () => addHook(locations, { ...shell, kind }),
        },
      },
    ]
  },

  undo(locations) {
    const { profiles = {} } = readJournal(locations)
    const edited = [...new Set([...Object.keys(profiles), ...usualProfiles(locations)])].filter(hasBlock)
    // A line that the user has added does nothing once the file that it reads has gone.
    const removeCopies = () => {
      for (const shell of hookShells) rmSync(hookCopy(locations, shell), { force: true })
      updateJournal(locations, { profiles: undefined })
    }
    return [
      ...edited.map((profile) => ({
        summary: `Remove the shell hook from ${shortPath(locations, profile)}`,
        run: () => removeBlock(profile, profiles[profile]?.wasCreated ?? false),
      })),
      ...(hasHookCopy(locations) ? [{ summary: "Remove the shell hook's file", run: removeCopies }] : []),
    ]
  },
}
