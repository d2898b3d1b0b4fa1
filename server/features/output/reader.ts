import { shortHash } from '../../../common/hash.js'
import { reopenMark } from '../../../common/output-marks.js'
import { adapters } from '../../agents/adapters.js'
import { mostRowsPerRead } from '../../herdr/herdr.js'
import type { Context } from '../../http/context.js'
import { agentIn } from '../../model/agent-position.js'
import type { ObservedPane } from '../../model/observation.js'
import { findRecord, locatePane, openPane } from '../../model/tree.js'
import type { HerdrPane } from '../../model/workspace.js'
import { runsOf } from '../../search/output.js'
import type { CommandRow, PaneKey } from '../../search/tables/commands.js'
import { withoutEchoes } from '../../search/text/echo.js'
import type { Session } from '../../sessions/session.js'
import { endsInBarePrompt, looksUsed } from '../../shells/bare-prompt.js'
import type { HookedShell } from '../../shells/hooked-shells.js'
import { KeyedQueue } from '../../timing/keyed-queue.js'
import { lastWriteTo, timesOf } from './dating.js'
import { showsEditor } from './editors.js'
import { linesOf } from './lines.js'
import { Repeats } from './repeats.js'
import { mostSeenLines, Scrollback, type Read } from './scrollback.js'
import type { Shelf } from './shelf.js'
import type { Reports, TypedLines } from './typed-lines.js'
import type { Withholding } from './withholding.js'

export interface CommandsIn {
  inPane(pane: PaneKey): Promise<CommandRow[]>
}

/** What is known of one terminal from its last read. */
interface ReadTerminal {
  paneId: string
  shelf: Shelf
  scrollback: Scrollback
  typed: TypedLines
  repeats: Repeats
  shells: HookedShell[]
  scrolledRows: number
  /** Set if what it showed belongs to a forgotten record. An agent may draw that again until it ends. */
  forgotten?: { hadAgent: boolean; endHash: string }
  screenHash?: string
}

/** These rows were above the screen at the last read, so they cannot have changed since. */
const anchorRows = 20
const usualScreenRows = 50
/** Behind these is a shell that the process list does not show. */
const remoteShells = /^(ssh|mosh-client|et|docker|podman|kubectl|sudo|su)$/
/** A line that starts or ends during a read makes it void. Its report brings another. */
const mostTries = 3
/** A pane with no more lines than this has shown only a prompt. */
const promptLines = 3

/** `earlier` are the shells of the last read, of which one may have ended since. */
function reportsOf(shells: HookedShell[], earlier: HookedShell[], program = ''): Reports {
  const starts = [...new Set([...earlier, ...shells])].flatMap(({ recent }) => recent)
  const { state } = shells.at(-1) ?? {}
  const isUnknown = !state || state.running?.does === 'shell' || (state.running && remoteShells.test(program))
  return {
    starts: starts.sort((a, b) => a.at - b.at),
    shell: isUnknown ? 'unknown' : state.running ? 'running' : 'waiting',
  }
}

/** Reads what is new in the panes of one herdr onto the shelf. */
export class OutputReader {
  /** By terminal id, so that a pane which is forgotten and recorded anew is not read from its start again. */
  readonly #terminals = new Map<string, ReadTerminal>()
  /** The panes that may have printed, since their last read, what must not be kept. */
  readonly #withheld = new Set<string>()
  readonly #turns = new KeyedQueue()

  constructor(
    private readonly session: Session,
    private readonly shelves: { current?: Shelf },
    private readonly withholding: Withholding,
    private readonly context: Pick<Context, 'door' | 'agents' | 'settings'> & { journal: CommandsIn },
  ) {}

  /** Whether herdr's record shows the pane to have output that has not been read. */
  isBehind({ terminalId, scroll }: ObservedPane): boolean {
    return scroll !== undefined && scroll.rows !== this.#known({ terminalId })?.scrolledRows
  }

  hasRead(pane: { terminalId: string }): boolean {
    return this.#known(pane) !== undefined
  }

  /** Whether the pane has been forgotten and recorded anew since its last read. */
  isRenewed({ id, terminalId }: HerdrPane): boolean {
    return (this.#terminals.get(terminalId)?.paneId ?? id) !== id
  }

  keepOnly(terminalIds: Set<string>): void {
    for (const id of this.#terminals.keys()) if (!terminalIds.has(id)) this.#terminals.delete(id)
  }

  /** Reads wait their turn, and by then a pane may have left an ignored folder again. So it is asked at each report. */
  async noteReport(paneId: string): Promise<void> {
    const { uid, records } = this.session.partition
    const shellPid = openPane(records.data, paneId)?.shellPid
    if (shellPid && (await this.withholding.appliesToShell({ uid, paneId }, shellPid)))
      this.#withheld.add(paneId)
  }

  /** Returns whether the output has changed. */
  read(paneId: string): Promise<boolean> {
    return this.#turns.take(paneId, () => this.#read(paneId))
  }

  /** The same, but a screen that has not changed costs herdr only one cheap call. */
  async readIfScreenChanged(paneId: string): Promise<boolean> {
    const record = this.#readable(paneId)
    const screenHash = record && shortHash((await this.session.herdr.bottomOfScreen(record.herdrId)) ?? '')
    if (!record || screenHash === this.#known(record)?.screenHash) return false
    const hasChanged = await this.read(paneId)
    Object.assign(this.#terminals.get(record.terminalId) ?? {}, { screenHash })
    return hasChanged
  }

  /** What was read onto another shelf is read again. */
  #known({ terminalId }: { terminalId: string }): ReadTerminal | undefined {
    const known = this.#terminals.get(terminalId)
    return known?.shelf === this.shelves.current ? known : undefined
  }

  /** A pane on its way back is still blank, and its old lines are yet to be shown. */
  #readable(paneId: string): HerdrPane | undefined {
    const { session, shelves } = this
    const { door } = this.context
    const isBlank = door.arrivals.has(session, paneId) || door.earlierOutput.isDueIn(session, paneId)
    return !shelves.current || isBlank ? undefined : openPane(session.partition.records.data, paneId)
  }

  async #read(paneId: string): Promise<boolean> {
    const { herdr, partition } = this.session
    const record = this.#readable(paneId)
    const shelf = this.shelves.current
    const pane = record && (await herdr.pane(record.herdrId))
    if (!pane || !shelf || pane.terminalId !== record.terminalId) return false
    const key = { uid: partition.uid, paneId }
    const { rows: scrolledRows = 0, screenRows = usualScreenRows } = pane.scroll ?? {}
    const known = this.#known(pane)
    const scrollback =
      known?.scrollback ?? new Scrollback((await shelf.lines(key, mostSeenLines)).map(({ text }) => text))
    const typed = known?.typed ?? this.withholding.typedLines()
    const repeats = known?.repeats ?? new Repeats(typed)

    const newRows = Math.max(0, scrolledRows - (known?.scrolledRows ?? 0))
    const readRows = async (rows: number) => {
      const sight = await this.#look(pane, record, rows, known?.shells)
      if (!sight) return undefined
      const { lines, isCut, program } = sight
      const mayWait = !program || remoteShells.test(program)
      const isAtPrompt = !program || (mayWait && endsInBarePrompt(lines.at(-1) ?? ''))
      const read: Read = { lines, isCut, screenRows, oldRows: known ? rows - newRows : Infinity, isAtPrompt }
      return { ...read, ...sight, allLines: lines, lines: typed.withoutInput(read, sight, mayWait) }
    }
    const wanted = Math.min(mostRowsPerRead, newRows + screenRows + anchorRows)
    const first = await readRows(wanted)
    // herdr's count stops growing once a pane's scrollback is full.
    const read =
      !first || wanted === mostRowsPerRead || scrollback.fits(first)
        ? first
        : await readRows(mostRowsPerRead).catch(() => first)

    const wasWithheld = await this.withholding.appliesTo(key, [pane.reportedCwd, pane.foregroundCwd])
    const isWithheld = await this.#isWithheld(key, pane)
    const isUntouched = read && !scrollback.hasBegun && (await this.#hasOnlyComeBack(pane, read))
    const hasPast = !known && !isUntouched && (read?.lines.length ?? 0) > promptLines
    const past = hasPast ? await this.#pastOf(key, record) : undefined
    const current = locatePane(partition.records.data, pane.herdrId)?.pane
    if ((current && current.id !== paneId) || shelf !== this.shelves.current) return false
    // The pane may have been forgotten while it was being read.
    if (!findRecord(partition.records.data, paneId)) return false
    if (isWithheld || wasWithheld) this.#withheld.add(paneId)
    if (!read) return false
    const { terminalId } = pane
    const { shells } = read
    const isOldWithheld =
      !known && (this.withholding.hasAppliedTo(key) || this.withholding.hadHiddenLine(terminalId, shells))
    const endHash = shortHash(read.allLines.slice(-anchorRows).join('\n'))
    const isStillForgotten = known?.forgotten?.hadAgent || known?.forgotten?.endHash === endHash
    const isForgotten = known ? known.paneId !== paneId || isStillForgotten : this.#wasForgotten(pane)
    this.#terminals.set(terminalId, {
      paneId,
      shelf,
      scrollback,
      typed,
      repeats,
      shells,
      scrolledRows,
      forgotten: isForgotten ? { hadAgent: read.hadAgent, endHash } : undefined,
    })
    if (read.lines.length === 0 || isUntouched) return false
    if (this.#withheld.has(paneId) || isOldWithheld) {
      const end =
        isWithheld || !known ? 0 : typed.indexAfterHidden(read.unmasked.slice(0, read.lines.length), read)
      scrollback.withhold(end > 0 ? { ...read, lines: read.lines.slice(0, end) } : read)
      typed.skip(read.starts)
      if (end > 0 || !(isWithheld || wasWithheld)) this.#withheld.delete(paneId)
      if (end === 0) return false
    }
    // A last line that passes for input may be output under which the prompt is yet to be drawn.
    const taken = isForgotten ? { ...read, lines: read.allLines } : read
    const shown = scrollback.take(taken)
    const { hasHidden, ...change } = typed.judge(shown, taken)
    const lines = withoutEchoes(change.lines, this.withholding.echoesIn(paneId))
    const times = past && timesOf(lines, past.commands, past.lastWriteAt)
    const areRepeats = repeats.in({ ...change, lines }, read, {
      isInFront: this.#isSearched(read.agent),
      isStartedBy: past && ((words) => this.#isSearched(agentIn(words, this.context.agents.names)?.agent)),
    })
    if (isForgotten) scrollback.settle()
    else for (const run of runsOf({ ...change, lines }, areRepeats, times)) shelf.change(key, run)
    if (hasHidden) await this.withholding.noteHiddenLineIn(terminalId)
    return !isForgotten && shown.dropped + shown.lines.length > 0
  }

  /** A pane's last rows, with what held all the while that they were read. Nothing while it shows an editor. */
  async #look(pane: ObservedPane, { shellPid }: HerdrPane, rows: number, earlier: HookedShell[] = []) {
    const { herdr, recorder } = this.session
    const state = async () => {
      const foreground = await recorder.foregrounds.readIfChanged(pane)
      const program = foreground?.program?.name
      const isEditing = (!foreground || program) && showsEditor(await herdr.job(pane.herdrId))
      const shells = await this.withholding.shellsIn(foreground?.shellPid ?? shellPid)
      const progress = shells.map(({ state }) => `${state.linesStarted} ${!state.running}`).join()
      const agent =
        foreground?.program?.kept === 'without subcommand' ? undefined : foreground?.program?.agent
      return { program, agent, isEditing, shells, progress }
    }
    let before = await state()
    for (let tries = 0; tries < mostTries && !before.isEditing; tries++) {
      const { text, isCut } = await herdr.lastRows(pane.herdrId, rows)
      const after = await state()
      const { program, agent, shells } = after
      if (!after.isEditing && after.progress === before.progress) {
        const reports = reportsOf(shells, earlier, program)
        const hadAgent = (before.agent ?? agent) !== undefined
        return { ...reports, program, agent, hadAgent, shells, isCut, ...(await linesOf(text, isCut)) }
      }
      before = after
    }
    return undefined
  }

  /** Asked after the rows are read, since the pane may have changed its folder just before they were printed. */
  async #isWithheld(key: PaneKey, before: ObservedPane): Promise<boolean> {
    const { herdr, recorder } = this.session
    const after = this.withholding.goesByFolder ? await herdr.pane(before.herdrId) : undefined
    const { hook, program } = (await recorder.foregrounds.readIfChanged(before)) ?? {}
    const folders = [after?.reportedCwd, after?.foregroundCwd]
    return this.withholding.appliesTo(key, [...folders, hook?.cwd, program?.cwd], hook?.isHistoryOff)
  }

  /** Nothing has run under its earlier output. Its rule and prompt would otherwise pile up with each reboot. */
  async #hasOnlyComeBack(pane: ObservedPane, { lines, isAtPrompt }: Read): Promise<boolean> {
    const mark = lines.findLastIndex((line) => line === reopenMark)
    if (mark < 0 || !isAtPrompt) return false
    const { hook } = (await this.session.recorder.foregrounds.readIfChanged(pane)) ?? {}
    if (hook?.linesStarted !== undefined) return hook.linesStarted === 0
    const since = lines.slice(mark + 1)
    // Without the hook, a launch is announced in a line like this.
    return !looksUsed(since.join('\n')) && !since.some((line) => line.startsWith('$ '))
  }

  async #pastOf(key: PaneKey, { shellPid }: HerdrPane) {
    const commands = await this.context.journal.inPane(key).catch(() => [])
    return { commands, lastWriteAt: await lastWriteTo(shellPid) }
  }

  #isSearched(agent = ''): boolean {
    return this.context.settings.search_transcripts && adapters.get(agent)?.transcripts !== undefined
  }

  #wasForgotten({ terminalId }: ObservedPane): boolean {
    return this.session.partition.records.data.forgotten.some((gone) => gone.terminalId === terminalId)
  }
}
