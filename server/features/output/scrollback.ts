// herdr gives a pane's last rows, and says neither what is new in them nor what was only redrawn. So each read is
// laid over the one before:
//
//   seen   a b c d 40%            The read begins in what was seen, and agrees with it up to `d`.
//   read       c d 100% e f       The output loses one line, and gains three.
//
// Only lines that were on screen can be lost that way. A full-screen program thus replaces its own last frame.
import { cutMark, gapMark, reopenMark } from '../../../common/output-marks.js'
import { mask, maskText, startOf, type Masked } from '../../../common/secrets.js'
import type { OutputChange } from '../../search/output.js'

export interface Read {
  lines: Masked[]
  /** The terminal has more rows above these. */
  isCut: boolean
  screenRows: number
  /** As far as herdr's count of scrolled rows tells, so many of the read's rows were there at the last one. */
  oldRows: number
  /** No program was running, so the screen holds finished output and a prompt. */
  isAtPrompt: boolean
}

/** Where a read lies over what was seen: its line `i` is line `i + shift` there, up to its line `agreed`. */
interface Overlap {
  shift: number
  agreed: number
}

/** A little more than herdr gives in one read. */
export const mostSeenLines = 1100
/** Fewer lines can agree by chance. */
const fewestAgreeing = 3
/** A prompt and the line being typed may vanish. More than that is output, which has been cleared. */
const mostPromptLines = 3
/** If this share of a read is known, a program has drawn its history again. */
const redrawnShare = 0.25

/** FNV-1a, cut to what V8 stores as a small integer. */
function hashOf(line: string): number {
  let hash = 0x811c9dc5
  for (let index = 0; index < line.length; index++)
    hash = Math.imul(hash ^ line.charCodeAt(index), 0x01000193)
  return hash >> 2
}

const blank = hashOf('')
const altered = hashOf(cutMark)

/** The longest agreement that lasts into the last screen of `seen`. Where output repeats, the scrolling decides. */
function overlapOf(seen: number[], read: number[], about: Read, seenFromTop = false): Overlap | undefined {
  const { screenRows, oldRows, isCut } = about
  const expectedShift = seen.length - oldRows + +isCut
  let best: (Overlap & { length: number }) | undefined
  for (let shift = seen.length - 1; shift > (seenFromTop ? -1 : -read.length); shift--) {
    if (best && shift < expectedShift) break
    const first = Math.max(0, -shift)
    let agreed = first
    while (agreed < read.length && read[agreed] === seen[agreed + shift]) agreed++
    const length = agreed - first
    const isSameStart = !isCut && shift === 0 && length === seen.length
    const isEnough = (isSameStart || length >= fewestAgreeing) && agreed + shift >= seen.length - screenRows
    if (isEnough && (length > (best?.length ?? 0) || shift === expectedShift))
      best = { shift, agreed, length }
  }
  return best
}

function overlapFromTop(seen: number[], read: number[]): Overlap | undefined {
  let agreed = 0
  while (agreed < read.length && read[agreed] === seen[agreed]) agreed++
  return agreed > 0 ? { shift: 0, agreed } : undefined
}

/** Follows one terminal from read to read, and says how its output changes. It keeps hashes, and no text. */
export class Scrollback {
  /** A read has been taken. */
  hasBegun = false
  #seen: number[]
  /** How many of the last lines were on screen, and may still change. */
  #loose = 0
  /** How many of the last lines have come since a read at a prompt. Those above them are other commands' output. */
  #sincePrompt = 0
  #wasAtPrompt = false
  /** The last read held all of the terminal. */
  #wasWhole = false
  /** What a full-screen program has covered, and gives back when it ends. */
  #covered: number[] = []
  /** The last lines that were seen and must not be kept. */
  #withheld: number[] = []

  /** Until the first read, the stored lines that are as they were shown. Any other may be what an altered one was. */
  #unaltered?: Set<number>

  /** Takes the end of the output that is stored already. */
  constructor(stored: string[] = []) {
    this.#seen = stored.map((line) =>
      line.includes(cutMark) || line.includes(mask) ? altered : hashOf(line),
    )
    if (this.#seen.includes(altered)) this.#unaltered = new Set(this.#seen)
  }

  /** Whether a longer read could add nothing. */
  fits(read: Read): boolean {
    return !read.isCut || this.#overlap(read.lines.map(hashOf), read) !== undefined
  }

  /** What is on screen now stays in the output, whatever the terminal shows next. */
  settle(): void {
    this.#loose = 0
  }

  /** Takes a read whose new lines are not to be kept, now or when they are drawn again. */
  withhold(read: Read): void {
    const hashes = this.take(read).lines.map(hashOf)
    this.#withheld = [...new Set([...this.#withheld, ...hashes])].slice(-2 * mostSeenLines)
    this.settle()
  }

  take(read: Read): Omit<OutputChange, 'at'> {
    const { lines, isCut, screenRows } = read
    const hashes = lines.map(hashOf)
    const own = this.#overlap(hashes, read)
    const uncovered = own ? undefined : overlapOf(this.#covered, hashes, read)
    const overlap = own ?? uncovered
    const redrawn = overlap ? undefined : this.#withoutRedrawn(read, hashes)
    const isGap = isCut && !overlap && !redrawn
    const fresh = overlap
      ? lines.slice(overlap.agreed)
      : (redrawn ?? (isGap ? [maskText(gapMark), ...lines] : lines))

    const vanished = this.#seen.length - (own ? own.agreed + own.shift : 0)
    const keepsScreen = isGap || (this.#wasAtPrompt && vanished > (own ? mostPromptLines : 0))
    // Of a screen that is kept, only a prompt goes.
    const dropped = Math.min(
      this.#loose,
      keepsScreen ? +this.#wasAtPrompt : own ? vanished : this.#sincePrompt,
    )
    const stillLoose = own && !keepsScreen ? this.#loose - dropped : 0
    const kept = this.#seen.slice(0, this.#seen.length - dropped)
    const above = (own ? this.#seen : this.#covered).slice(0, isCut ? Math.max(0, overlap?.shift ?? 0) : 0)
    if (uncovered) this.#covered = []
    else if (!own && kept.length > 0) this.#covered = kept

    // A reopened pane shows its old output again, above the mark.
    const marked = fresh.lastIndexOf(maskText(reopenMark))
    const withheld = new Set(!own || vanished > mostPromptLines ? this.#withheld : [])
    const added = fresh
      .slice(Math.max(0, marked))
      .map((line) => (withheld.size > 0 && withheld.has(hashOf(line)) ? startOf(line, 0) : line))
    this.#loose = Math.min(
      screenRows,
      lines.length,
      marked < 0 ? stillLoose + added.length : added.length - 1,
    )
    this.#seen = [...above, ...hashes].slice(-mostSeenLines)
    this.#sincePrompt = read.isAtPrompt ? 0 : Math.max(0, this.#sincePrompt - dropped) + added.length
    this.#wasAtPrompt = read.isAtPrompt
    this.#wasWhole = !isCut
    this.hasBegun = true
    this.#unaltered = undefined
    return { dropped, lines: added }
  }

  #overlap(shown: number[], read: Read): Overlap | undefined {
    const hashes = shown.map((hash) => (this.#unaltered?.has(hash) === false ? altered : hash))
    // Otherwise a pager's every step would look like new output.
    if (!this.#wasWhole || read.isCut) return overlapOf(this.#seen, hashes, read, this.#wasWhole)
    const overlap = overlapFromTop(this.#seen, hashes)
    return overlap && overlap.agreed >= this.#seen.length - Math.max(this.#loose, read.screenRows)
      ? overlap
      : undefined
  }

  /** The read without the lines that are stored already, if a program has drawn those again. */
  #withoutRedrawn({ lines, screenRows, oldRows, isAtPrompt }: Read, hashes: number[]): Masked[] | undefined {
    if (isAtPrompt || this.#wasAtPrompt || oldRows <= 0) return undefined
    const known = new Set([...this.#seen.slice(0, this.#seen.length - this.#loose), ...this.#covered])
    const aboveScreen = Math.max(0, lines.length - screenRows)
    const written = hashes.slice(0, aboveScreen).filter((hash) => hash !== blank)
    return written.filter((hash) => known.has(hash)).length > redrawnShare * written.length
      ? lines.filter((_line, index) => index >= aboveScreen || !known.has(hashes[index] ?? 0))
      : undefined
  }
}
