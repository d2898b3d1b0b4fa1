// The lines that retrace adds to a pane's output.

/** The pane printed more between two reads than herdr gives in one. */
export const gapMark = '── some output is missing here ──'

/** Keeps an old line from passing for the new shell's output. */
export const reopenMark = '── end of earlier output ──'

/** Stands for what has been taken out of a typed line. */
export const cutMark = '…'

const offerStart = /^(Not run|Not resumed|Parked): /
const offerEnd = / (runs|resumes|wakes|lists) it$|^To \w+ it: retrace resume /

/** An offer is no output, and among earlier output its keys would pass for those of the present one. */
export function withoutOffers<Line extends string>(lines: Line[]): Line[] {
  const kept: Line[] = []
  for (const line of lines) {
    const start = offerEnd.test(line) ? kept.findLastIndex((each) => !each.startsWith('(')) : -1
    if (offerStart.test(kept[start] ?? '')) kept.length = start
    else kept.push(line)
  }
  return kept
}

/** To follow a sentence which says that there is none. By the setting `keep_last_lines`. */
export const whyNoOutput: Record<string, string> = {
  memory: ' It is kept in memory only, unless you set keep_last_lines = "disk".',
  never: ' keep_last_lines is "never".',
  paused: ' None is kept while the settings are wrong.',
}
