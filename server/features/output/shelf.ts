import type { OutputChange, OutputHit } from '../../search/output.js'
import type { PaneKey } from '../../search/tables/commands.js'
import type { TimedLine } from '../../search/text/own-output.js'
import type { Query } from '../../search/text/query.js'
import type { Speller } from '../../search/text/typos.js'

/** Where panes' output is kept. */
export interface Shelf {
  change(pane: PaneKey, change: OutputChange): void
  /** The last so many. */
  lines(pane: PaneKey, count: number): Promise<TimedLine[]>
  search(query: Query): Promise<OutputHit[]>
  speller: Speller
  /** The panes that have printed more than is kept. */
  withGaps(): Promise<PaneKey[]>
  /** Drops the panes that do not pass. With `erases`, it resolves once no file has a trace of them. */
  keepOnly(isKept: (pane: PaneKey) => boolean, erases: boolean): Promise<void>
}
