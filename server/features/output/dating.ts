// herdr does not say when a line was printed. What a pane showed before retrace first read it is dated by the commands
// that ran there, and by the time of the last write to its terminal.
import { files, orIfUnknown } from '../../platform/outside/files.js'
import { processOf } from '../../platform/processes.js'
import type { CommandRow } from '../../search/tables/commands.js'
import { timeOf } from '../../search/tables/word-index.js'
import { ownOutputs } from '../../search/text/own-output.js'

/** Linux moves a terminal's time only in steps of this much. */
const terminalClockStepMs = 8000

/** No line of the shell's terminal is later than this. */
export async function lastWriteTo(shellPid?: number): Promise<number> {
  const terminal = shellPid && (await processOf(shellPid).catch(orIfUnknown(undefined)))?.terminal
  const writtenAt = terminal ? await files.writtenAt(terminal).catch(orIfUnknown(0)) : 0
  return writtenAt > 0 ? Math.min(Date.now(), Math.floor(writtenAt) + terminalClockStepMs) : Date.now()
}

/** A command's lines get the time of its end, and those above it the time of its start. `commands` are oldest first. */
export function timesOf(lines: string[], commands: CommandRow[], lastWriteAt: number): number[] {
  const times = lines.map(() => lastWriteAt)
  const entered = commands.map(({ id, launch: { line = '', cwd } }) => ({ line, cwd, startedAt: timeOf(id) }))
  const outputs = ownOutputs(
    lines.map((text) => ({ text, at: Infinity })),
    entered,
  )
  for (const [index, { id, durationMs = Infinity }] of [...commands.entries()].reverse()) {
    const { echo, to } = outputs[index] ?? {}
    if (echo === undefined) continue
    times.fill(Math.min(lastWriteAt, Math.ceil(timeOf(id) + durationMs)), echo, to)
    times.fill(timeOf(id), 0, echo)
  }
  return times
}
