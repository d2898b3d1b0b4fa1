// Much of a pane's output only repeats what search finds elsewhere, and would make one thing several hits:
//
//   $ make                A line that the hook has reported is a command's hit.
//   $ retrace search x    retrace prints what it has found.
//   $ claude              An agent's screen shows its transcript.
import { basename } from 'node:path'
import { gapMark, reopenMark } from '../../../common/output-marks.js'
import { positionIn } from '../../model/agent-position.js'
import type { OutputChange } from '../../search/output.js'
import { mainCommandIn } from '../../shells/main-command.js'
import type { Start } from '../../shells/starts.js'
import type { Reports, TypedLines } from './typed-lines.js'

/** More than a screen has. */
const mostRemembered = 1000
/** A hit's heading. It tells retrace's results also where an alias or another host has printed them. */
const hitHeading = /^(place|command|output|conversation) {2,}\S.* {2}[a-z]+_[\da-z]{8,}( {2}|$)/

/** What the read knows of agents whose conversations are searched. */
export interface AgentSight {
  isInFront: boolean
  /** For output that nobody watched being printed. */
  isStartedBy?: (words: string[]) => boolean
}

const isRetrace = (words: string[]) => /^retrace(\.js)?$/.test(basename(words[positionIn(words).index] ?? ''))

/** Follows one terminal's output, and says which of its lines are repeats. */
export class Repeats {
  /** Whether each of the last lines belongs to a program that prints only repeats. */
  #isWithin: boolean[] = []
  /** The last reported line whose output has all been read. */
  #finished?: Start

  constructor(private readonly typed: TypedLines) {}

  in({ dropped, lines }: Pick<OutputChange, 'dropped' | 'lines'>, reports: Reports, agent: AgentSight) {
    this.#isWithin.length = Math.max(0, this.#isWithin.length - dropped)
    const within: boolean[] = []
    const repeats: boolean[] = []
    let [isWithin, lastEcho, echoEnd] = [this.#isWithin.at(-1) ?? false, -1, 0]
    for (const [index, line] of lines.entries()) {
      const { text, reportedRows = 0 } = this.typed.echoAt(lines, index, reports) ?? {}
      const isUnreported = reports.shell === 'unknown'
      // An agent draws prompts of its own.
      const isPrompt =
        text !== undefined && (reportedRows > 0 || !isWithin || (!agent.isInFront && (!text || isUnreported)))
      if (isPrompt) {
        const words = mainCommandIn(text)
        isWithin = isRetrace(words) || (agent.isStartedBy?.(words) ?? false)
        echoEnd = index + (text ? reportedRows : 1)
        if (reportedRows > 0 || (isUnreported && text)) lastEcho = index
      }
      const isHit =
        hitHeading.test(line) || (line.startsWith('    ') && hitHeading.test(lines[index - 1] ?? ''))
      within.push(isWithin)
      const isOurs = isHit || line.startsWith('retrace: ') || line === gapMark || line === reopenMark
      repeats.push(isWithin || isOurs || index < echoEnd)
    }
    // Either may have cleared its own line off the screen.
    const latest = reports.starts.at(-1)
    const { line = '', shell } = (latest !== this.#finished && latest?.launch) || {}
    if (reports.shell === 'waiting') this.#finished = latest
    if (agent.isInFront || isRetrace(mainCommandIn(line, shell)))
      for (const flags of [within, repeats]) flags.fill(true, Math.max(0, lastEcho))
    this.#isWithin = [...this.#isWithin, ...within].slice(-mostRemembered)
    return repeats
  }
}
