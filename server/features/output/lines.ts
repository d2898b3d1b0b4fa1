// From what herdr gives of a terminal to lines that are safe to store and to show.
import { withoutOffers } from '../../../common/output-marks.js'
import { maskTextInSteps, splitLines, startOf, type Masked } from '../../../common/secrets.js'
import { printable } from '../../../common/text.js'
import { withoutStyles } from '../../herdr/styles.js'
import { echoAsTyped } from '../../shells/borrowed-echo.js'
import { mapInSlices } from '../../timing/slices.js'

export interface ShownLines {
  lines: Masked[]
  /** The same lines, never to be stored. A mask may take a quote or the rest of a row, so only these spell out a typed line. */
  unmasked: string[]
}

const longestLine = 10_000

/** Leaves at most so many of a line in a row. */
function withShortRuns(lines: string[], text: string, most: number): string[] {
  let run = 0
  return lines.filter((line) => (run = line === text ? run + 1 : 0) <= most)
}

/** All lines are masked as one text, and before any cut, since one may show what another is. */
async function maskedLines(lines: string[]): Promise<Masked[]> {
  let masked: Masked[] = []
  function* steps() {
    masked = splitLines(yield* maskTextInSteps(lines.join('\n')))
  }
  await mapInSlices(steps(), () => undefined)
  return masked.map((line) => startOf(line, longestLine))
}

/** A read that is cut may begin in the middle of a line, which is left out. */
export async function linesOf(styled: string, isCut: boolean): Promise<ShownLines> {
  const plain = await mapInSlices(styled.split(/\r?\n/), (line) =>
    echoAsTyped(printable(withoutStyles(line)).trimEnd()),
  )
  // An editor fills its screen with `~`.
  const shown = withShortRuns(withShortRuns(withoutOffers(plain), '', 2), '~', 1)
  const lines = (await maskedLines(shown)).slice(+isCut)
  while (lines.at(-1) === '') lines.pop()
  const unmasked = lines.map((_, index) => shown[index + +isCut]?.slice(0, longestLine) ?? '')
  return { lines, unmasked }
}
