import { messageOf } from '../../../common/errors.js'
import type { App, Context } from '../../http/context.js'
import { findRecord, isOpen } from '../../model/tree.js'
import type { Session } from '../../sessions/session.js'
import { LastLines } from './last-lines.js'
import { LinesFile, removeLinesFiles } from './lines-file.js'

/** By then herdr has drawn the switch, which a read would have held up. */
const afterLeavingMs = 50
/** The focused pane is read at every step while it changes, and at every few once it has been still for long. */
const stepsUntilStill = 15
const stepsApartWhenStill = 4

/** Reads an open pane now. Returns whether it shows something new. */
export async function readLines(session: Session, paneId: string, lastLines: LastLines): Promise<boolean> {
  const { partition, beingFilled, herdr } = session
  const record = findRecord(partition.records.data, paneId)?.record
  // A pane on its way back is still blank, and its old lines are yet to be shown.
  if (!record || !isOpen(record) || beingFilled.has(paneId)) return false
  return lastLines.keep(partition, paneId, (await herdr.bottomOfScreen(record.herdrId)) ?? '')
}

/** Reads a pane as the focus leaves it. The focused one is read meanwhile, since a close gives no warning. */
function follow(session: Session, lastLines: LastLines): void {
  let stillSteps = 0
  const read = async (paneId: string) => {
    if (await readLines(session, paneId, lastLines)) stillSteps = 0
  }
  session.lastLinesOf = (paneId) => lastLines.of(session.partition, paneId)
  session.on('left', (paneId) => {
    stillSteps = 0
    setTimeout(() => void read(paneId).catch(session.logFailure), afterLeavingMs).unref()
  })
  session.on('stepped', () => {
    const isDue = ++stillSteps < stepsUntilStill || stillSteps % stepsApartWhenStill === 0
    if (isDue && session.focus.latest) read(session.focus.latest.paneId).catch(session.logFailure)
  })
}

/** Keeps the panes' last lines where the settings say. Returns how to reach them once the app is ready. */
export function keepLastLines(app: App, context: Context): () => LastLines | undefined {
  const { catalog, sessions, settings, locations, warnings } = context
  const warn = (problem: unknown) => {
    if (!warnings.includes(messageOf(problem))) warnings.push(messageOf(problem))
  }
  let lastLines: LastLines | undefined
  let file: LinesFile | undefined

  app.addHook('onReady', async () => {
    const mode = settings.keep_last_lines
    if (mode !== 'disk' && context.areSettingsSound) await removeLinesFiles(locations.home).catch(warn)
    if (mode === 'never' || mode === 'paused') return
    const wanted = mode === 'disk' ? new LinesFile(locations.home, warn) : undefined
    const stored = await wanted?.read().catch(warn)
    // A file that could not be read is left as it is.
    file = stored ? wanted : undefined
    const kept = (lastLines = new LastLines(catalog, file, stored ?? []))
    sessions.on('attached', (session) => follow(session, kept))
  })
  app.addHook('onClose', async () => file?.flush())
  return () => lastLines
}
