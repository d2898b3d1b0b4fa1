import { basename } from 'node:path'
import type { Launch } from '../../model/launch.js'
import { asForgotten, type Program } from '../../model/program.js'
import type { Records } from '../../model/records.js'
import { forgetOffer, jobsOf, offersOf, setJobs } from '../../model/to-run.js'
import { panesIn } from '../../model/tree.js'
import type { Pane } from '../../model/workspace.js'
import { launchText } from '../../shells/launch-text.js'
import type { ForgettingIntent } from '../../store/forgetting.js'

type ForgottenCommand = ForgettingIntent['commands'][number]
type StoredCommand = Pick<Launch, 'line' | 'argv' | 'assignments'>

const keptOfProgram = (program: Program): StoredCommand =>
  program.typed ?? program.wrapper ?? { argv: program.argv }
const textOf = (kept: StoredCommand) => launchText({ ...kept, cwd: '' })

/** Where the hook did not prove a job's line, the pane that ran the line has its arguments instead. */
function isCommand(kept: StoredCommand, { line, paneIds }: ForgottenCommand, paneId: string): boolean {
  const [program, ...others] = kept.argv ?? []
  const isInLine = program && [basename(program), ...others].every((word) => line.includes(word))
  return textOf(kept) === line || (Boolean(isInLine) && paneIds.includes(paneId))
}

function keptIn(pane: Pane): StoredCommand[] {
  const programs = [pane.program ?? [], jobsOf(pane).map(({ program }) => program)].flat()
  return [
    ...programs.filter(({ isForgotten }) => !isForgotten).map(keptOfProgram),
    ...offersOf(pane).map(({ launch }) => launch),
  ]
}

/** What a pane runs, should run or offers, as the user is shown it. */
export const linesIn = (pane: Pane) => keptIn(pane).flatMap((kept) => textOf(kept) ?? [])

export const holdsCommand = (pane: Pane, command: ForgottenCommand) =>
  keptIn(pane).some((kept) => isCommand(kept, command, pane.id))

/** Drops the jobs and offers of these commands. One that runs is marked, since the next snapshot would bring it back. */
export function forgetCommands(next: Records, commands: ForgottenCommand[]): void {
  if (commands.length === 0) return
  const pending = next.pending?.restores?.flatMap(({ tabs }) => tabs.flatMap(({ panes }) => panes)) ?? []
  for (const pane of [...panesIn(next.workspaces).map(({ pane }) => pane), ...pending]) {
    const goes = (kept: StoredCommand) => commands.some((command) => isCommand(kept, command, pane.id))
    const marked = (program: Program) =>
      !program.agent && goes(keptOfProgram(program)) ? asForgotten(program) : program
    for (const { id, launch } of offersOf(pane)) if (goes(launch)) forgetOffer(pane, id)
    const jobs = jobsOf(pane).map((job) => ({ ...job, program: marked(job.program) }))
    // The hook's last report may tell of an ended job again.
    setJobs(
      pane,
      jobs.filter(({ state, program }) =>
        program.isForgotten ? state !== 'lacking' : !goes(keptOfProgram(program)),
      ),
    )
    if ('program' in pane) pane.program &&= marked(pane.program)
  }
}
