import { messageOf } from '../../common/errors.js'
import { withTilde } from '../../common/picker/entries.js'
import type { Size } from '../../common/picker/screen.js'
import { dim, fitted } from '../../common/picker/style.js'
import { bodyOf, type SlimClient, type Schemas } from '../client/client.js'
import { keyOf, type PickerEntry } from './entries.js'
import { hitPreview, type PreviewRows } from './hit-preview.js'
import { sketch } from './sketch.js'

type Fetched = Schemas['Preview'] & { exchangeRows?: (width: number) => PreviewRows }

/** An entry that is only scrolled past is not asked about. */
const settleMs = 25

/** The lower part of the picker. Each preview is fetched once, after the frame that wants it. */
export class Previews {
  readonly #known = new Map<string, Fetched | string>()
  #timer?: NodeJS.Timeout
  #passagePreview?: (hit: Schemas['SearchHit'], width: number) => PreviewRows
  #scrolled: { entry?: PickerEntry; rows: number } = { rows: 0 }

  constructor(
    private readonly client: SlimClient,
    private readonly onArrival: () => void,
  ) {}

  clear(): void {
    this.#known.clear()
  }

  scroll(entry: PickerEntry | undefined, rows: number): void {
    this.#scrolled = { entry, rows: rows + (entry === this.#scrolled.entry ? this.#scrolled.rows : 0) }
  }

  rows(entry: PickerEntry, { width, height }: Size): string[] {
    const { previewId } = entry
    const preview = previewId && this.#known.get(keyOf(entry))
    clearTimeout(this.#timer)
    if (previewId && preview === undefined)
      this.#timer = setTimeout(() => void this.#fetch(entry, previewId), settleMs)
    const fetched = typeof preview === 'object' ? preview : undefined
    // Words need the room more than a layout does.
    const hasSketch =
      fetched && fetched.panes.length > 1 && width >= (fetched.exchange ? 100 : 40) && height >= 3
    const size = { width: Math.min(36, Math.floor(width * 0.3)), height: Math.min(height, 11) }
    const boxes = hasSketch ? sketch(fetched, size) : []
    const margin = ' '.repeat(hasSketch ? size.width : 1)
    const {
      rows,
      middle = Infinity,
      pinned = [],
    } = this.#passageOf(entry, width - 2) ?? contentOf(entry, preview, Math.max(2, width - margin.length - 1))

    const within = (top: number) => Math.max(0, Math.min(top, rows.length - height))
    const usual = within(middle - Math.floor((height - 1) / 2))
    const top = within(usual + (entry === this.#scrolled.entry ? this.#scrolled.rows : 0))
    this.#scrolled = { entry, rows: top - usual }
    const above = top === usual && top > 0 && height > pinned.length + 1 ? pinned : []
    const shown = [...above, ...rows.slice(top + above.length, top + height)]
    return Array.from(
      { length: height },
      (_, row) => `${dim(boxes[row] ?? '') || margin} ${shown[row] ?? ''}`,
    )
  }

  /** An agent's words are Markdown, whose parser is loaded for the first of them. */
  #passageOf({ hit, previewId }: PickerEntry, width: number): PreviewRows | undefined {
    if (hit?.speaker !== 'agent' || previewId) return undefined
    if (this.#passagePreview) return this.#passagePreview(hit, Math.max(2, width))
    void import('./reader/index.js').then(({ passagePreview }) => {
      this.#passagePreview = passagePreview
      this.onArrival()
    })
    return { rows: [] }
  }

  async #fetch(entry: PickerEntry, id: string): Promise<void> {
    const params = { path: { partition: entry.partition, id } }
    const fetched = async (): Promise<Fetched> => {
      const preview = await bodyOf(
        this.client.GET('/v1/partitions/{partition}/records/{id}/preview', { params }),
      )
      if (!preview.exchange) return preview
      return { ...preview, exchangeRows: (await import('./reader/index.js')).exchangePreview(preview) }
    }
    this.#known.set(keyOf(entry), '')
    this.#known.set(keyOf(entry), await fetched().catch(messageOf))
    this.onArrival()
  }
}

/** A preview that is text has failed, or is on its way. */
function contentOf(entry: PickerEntry, preview: Fetched | string | undefined, width: number): PreviewRows {
  const { hit, previewId, contents = [] } = entry
  const inWords = (lines: string[]) => ({ rows: lines.map((line) => dim(fitted(line, width))), middle: 0 })
  if (!previewId) return hit ? hitPreview(hit, width) : inWords(contents.map(withTilde))
  if (typeof preview !== 'object') return inWords([preview ?? ''])
  if (preview.exchangeRows) return preview.exchangeRows(width)
  // Of a command with no output to show, the commands around it say most.
  if (hit && preview.lines.length === 0) return hitPreview(hit, width)
  return { rows: preview.lines.map((line) => fitted(line, width)) }
}
