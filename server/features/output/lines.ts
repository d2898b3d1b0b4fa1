// From what herdr gives of a terminal to lines that are safe to store and to show.
import { maskPrivateKeys, maskText } from '../../../common/secrets.js'
import { printable } from '../../../common/text.js'
import { withoutStyles } from '../../herdr/styles.js'
import { mapInSlices } from '../../timing/slices.js'

const longestLine = 10_000
/** A secret that the cut would halve is still recognised. */
const readBeyondCut = 500

/** Leaves at most so many of a line in a row. */
export function withShortRuns(lines: string[], text: string, most: number): string[] {
  let run = 0
  return lines.filter((line) => (run = line === text ? run + 1 : 0) <= most)
}

const safeLine = (styled: string) =>
  maskText(printable(withoutStyles(styled).slice(0, longestLine + readBeyondCut)))
    .slice(0, longestLine)
    .trimEnd()

/** A read that is cut may begin in the middle of a line, which is left out. */
export async function linesOf(styled: string, isCut: boolean): Promise<string[]> {
  const lines = maskPrivateKeys(await mapInSlices(styled.split(/\r?\n/).slice(+isCut), safeLine))
  while (lines.at(-1) === '') lines.pop()
  // An editor fills its screen with `~`.
  return withShortRuns(withShortRuns(lines, '', 2), '~', 1)
}
