import { whyNoOutput } from '../../../common/output-marks.js'
import type { Context } from '../../http/context.js'
import type { Referent } from '../../http/ids.js'
import { isoTime } from '../../http/schemas.js'
import { pathLabel } from '../../model/labels.js'
import type { PanePlace } from '../../model/tree.js'
import type { CommandRow, PaneKey } from '../../search/tables/commands.js'
import { timeOf } from '../../search/tables/word-index.js'
import { ownOutputs, type TimedLine } from '../../search/text/own-output.js'
import type { Session } from '../../sessions/session.js'
import type { Partition } from '../../store/partition.js'
import { withTimeout } from '../../timing/timeout.js'
import { panesToShow } from './preview.js'
import type { PageQuery, ShownPage } from './schemas.js'

export interface OutputSources {
  readNow(session: Session, paneId: string): Promise<unknown>
  linesOf(partition: Partition, paneId: string, count?: number): Promise<string[]>
  timedLinesOf(partition: Partition, paneId: string): Promise<TimedLine[]>
  /** The oldest first. */
  commandsIn(pane: PaneKey): Promise<CommandRow[]>
}

/** What is remembered is worth showing even while herdr stalls. */
const longestReadMs = 1200

function pageOf(lines: TimedLine[], { before, from, around, limit }: PageQuery) {
  const count = Math.min(Number(limit ?? Infinity), lines.length)
  const end = Math.min(Number(before ?? Infinity), lines.length)
  const start = Math.max(0, from ? Number(from) : around ? Number(around) - (count >> 1) : end - count)
  const stop = Math.min(start + count, end)
  return {
    items: lines.slice(start, stop).map(({ text, at }, index) => ({
      position: String(start + index),
      speaker: 'output',
      at: isoTime(at),
      text,
    })),
    earlier: start > 0 ? String(start) : undefined,
    later: stop < lines.length ? String(stop) : undefined,
  }
}

/** What panes and commands have printed, as of now. */
export class Outputs {
  constructor(
    private readonly context: Context,
    private readonly sources: OutputSources,
  ) {}

  /** The pane that stands for a record, with its last lines. */
  async ofPlace(named: Referent, count?: number): Promise<{ place?: PanePlace; lines: string[] }> {
    const { partition } = named
    const places = await this.#readPanesOf(named)
    for (const place of places) {
      const lines = partition ? await this.sources.linesOf(partition, place.pane.id, count) : []
      if (lines.length > 0) return { place, lines }
    }
    return { place: places[0], lines: [] }
  }

  /** Nothing if none of it is kept. */
  async ofCommand(named: Referent): Promise<TimedLine[] | undefined> {
    const { partition, command } = named
    const [place] = await this.#readPanesOf(named)
    if (!partition || !place) return undefined
    const lines = await this.sources.timedLinesOf(partition, place.pane.id)
    const commands = await this.sources.commandsIn({ uid: partition.uid, paneId: place.pane.id })
    const entered = commands.map(({ id, launch: { line = '', cwd } }) => ({
      line,
      cwd,
      startedAt: timeOf(id),
    }))
    const own = ownOutputs(lines, entered)[commands.findIndex(({ id }) => id === command?.id)]
    const unended = own?.unended ? [{ at: lines[own.to]?.at ?? 0, text: own.unended }] : []
    return own && [...lines.slice(own.from, own.to), ...unended]
  }

  async page(named: Referent, query: PageQuery): Promise<ShownPage> {
    const { id, partition, command } = named
    const why = whyNoOutput[this.context.settings.keep_last_lines] ?? ''
    if (command) {
      const lines = await this.ofCommand(named)
      const note = lines ? undefined : `The output of that command is not kept.${why}`
      const { line = '', cwd } = command.launch
      return {
        kind: 'command',
        id,
        title: line,
        cwd,
        exitStatus: command.status,
        ...pageOf(lines ?? [], query),
        note,
      }
    }
    const { place } = await this.ofPlace(named, 1)
    const lines = place && partition ? await this.sources.timedLinesOf(partition, place.pane.id) : []
    return {
      kind: 'output',
      id: place?.pane.id ?? id,
      title: place ? pathLabel(place, 'pane') : '',
      cwd: place?.pane.cwd,
      ...pageOf(lines, query),
      note: lines.length === 0 ? `There is no output of that pane.${why}` : undefined,
    }
  }

  async #readPanesOf({ partition, place }: Referent): Promise<PanePlace[]> {
    const places = place ? panesToShow(place) : []
    const session = partition && this.context.sessions.watcherOf(partition)?.session
    const [first] = places
    if (session && first)
      await withTimeout(
        this.sources.readNow(session, first.pane.id).catch(() => undefined),
        longestReadMs,
      )
    return places
  }
}
