import type { Context } from '../../http/context.js'
import { openPanes } from '../../model/tree.js'
import { paneKeyText } from '../../search/output.js'
import type { PaneKey } from '../../search/tables/commands.js'
import { echoesOf, type Echo } from '../../search/text/echo.js'
import type { HookedShell } from '../../shells/hooked-shells.js'
import type { ForgettingIntent } from '../../store/forgetting.js'
import { openWithheldPanes, type WithheldPanes } from '../../store/withheld-panes.js'
import { TypedLines } from './typed-lines.js'

const mostPanes = 1000
const mostEchoes = 1000

/** Says when a pane's output is not kept: in an ignored folder, while its shell's history is off, and if it is the echo of a forgotten command. */
export class Withholding {
  private constructor(
    private readonly context: Context,
    private readonly withheld: WithheldPanes,
  ) {}

  static async open(context: Context): Promise<Withholding> {
    const { withheld, warnings } = await openWithheldPanes(context.locations.withheldPanes)
    context.warnings.push(...warnings)
    return new Withholding(context, withheld)
  }

  get goesByFolder(): boolean {
    return this.context.ignoring.hasFolders
  }

  typedLines(): TypedLines {
    return new TypedLines(this.context)
  }

  /** Outermost first, with all that they have reported. */
  async shellsIn(firstPid?: number): Promise<HookedShell[]> {
    return firstPid ? this.context.hooked.inPane(firstPid) : []
  }

  /** By what the hook has reported in the pane whose first process this is. It costs herdr nothing. */
  async appliesToShell(pane: PaneKey, firstPid: number): Promise<boolean> {
    const shell = (await this.shellsIn(firstPid)).at(-1)
    return this.appliesTo(pane, [shell?.state.cwd], shell?.state.isHistoryOff)
  }

  async appliesTo(pane: PaneKey, folders: (string | undefined)[], isHistoryOff = false): Promise<boolean> {
    const { ignoring } = this.context
    await ignoring.followLinksIn(...folders)
    if (!isHistoryOff && !folders.some((folder) => ignoring.mayHideFolder(folder))) return false
    await this.#note(paneKeyText(pane))
    return true
  }

  /** A pane that comes back has another terminal, which never showed the line. */
  noteHiddenLineIn(terminalId: string): Promise<void> {
    return this.#note(terminalId)
  }

  /** Whether the terminal may show a hidden line that only an earlier server could tell from the others. */
  hadHiddenLine(terminalId: string, shells: HookedShell[]): boolean {
    return (
      this.withheld.data.panes.includes(terminalId) ||
      shells.some(({ state, recent }) => state.hasHidden && state.linesStarted > recent.length)
    )
  }

  async #note(name: string): Promise<void> {
    if (this.withheld.data.panes.includes(name)) return
    await this.withheld.commitEvenIfUnwritten((stored) => ({
      ...stored,
      panes: [...stored.panes, name].slice(-mostPanes),
    }))
  }

  echoesIn(paneId: string): Echo[] {
    return this.withheld.data.echoes?.filter((echo) => echo.paneId === paneId) ?? []
  }

  /** Those of panes that have closed since are dropped, as their screens are gone. */
  withholdEchoes(commands: ForgettingIntent['commands']): Promise<void> {
    const open = this.context.catalog
      .own()
      .flatMap(({ records }) => openPanes(records.data).map(({ pane }) => pane.id))
    const added = open
      .filter((paneId) => commands.some(({ paneIds }) => paneIds.includes(paneId)))
      .flatMap((paneId) => echoesOf(commands, paneId).map((echo) => ({ paneId, ...echo })))
    return this.withheld.commit(({ panes, echoes = [] }) => ({
      panes,
      echoes: [...echoes.filter(({ paneId }) => open.includes(paneId)), ...added].slice(-mostEchoes),
    }))
  }

  /** Also under an earlier server, whose memory of which lines those were is gone. */
  hasAppliedTo(pane: PaneKey): boolean {
    return this.withheld.data.panes.includes(paneKeyText(pane))
  }
}
