import type { Warning } from '../../../common/internal.js'
import type { App, Context } from '../../http/context.js'
import type { Session } from '../../sessions/session.js'
import { unwritable } from '../../store/disk.js'
import type { Partition } from '../../store/partition.js'
import { LastLines } from './last-lines.js'
import { followPanes, readLines, type IsReturning } from './line-reader.js'
import { LinesFile, removeLinesFiles } from './lines-file.js'

export type KeptLines = ReturnType<typeof keepLastLines>

/** Keeps the panes' last lines where the settings say. */
export function keepLastLines(app: App, context: Context, isReturning: IsReturning) {
  const { catalog, sessions, settings, locations, warnings } = context
  const warn = (warning: Warning) => {
    if (!warnings.some(({ text }) => text === warning.text)) warnings.push(warning)
  }
  let lastLines: LastLines | undefined
  let file: LinesFile | undefined

  app.addHook('onReady', async () => {
    const mode = settings.keep_last_lines
    if (mode !== 'disk' && context.areSettingsSound)
      await removeLinesFiles(locations.home).catch((error: unknown) => warn(unwritable(error)))
    if (mode === 'never' || mode === 'paused') return
    const wanted = mode === 'disk' ? new LinesFile(locations.home, warn) : undefined
    const stored = await wanted?.read()
    // A file that could not be read is left as it is.
    file = stored ? wanted : undefined
    const kept = (lastLines = new LastLines(catalog, file, stored ?? []))
    sessions.on('attached', (session) => followPanes(session, kept, isReturning))
  })
  app.addHook('onClose', async () => file?.flush())

  return {
    of: (partition: Partition, paneId: string) => lastLines?.of(partition, paneId),
    /** Resolves once the file has every change so far, such as the removal of a forgotten pane's lines. */
    written: async () => file?.flush(),
    readNow: async (session: Session, paneId: string) =>
      lastLines && readLines(session, paneId, lastLines, isReturning),
  }
}
