// The gate between what an agent's file has parsed and all who read it.
import { stripVTControlCharacters } from 'node:util'
import { maskSecrets, maskText, startOf, type Masked } from '../../../common/secrets.js'
import type { Parsed, ParsedCall } from '../forms.js'
import type { Message, ToolCall } from '../messages.js'
import type { PlacedRecord } from './records.js'

const longestMessage = 200_000
const longestCommand = 4000
const longestLine = 200
const mostListed = 100
/** A time beyond this is a mistake. */
export const latestTime = Date.UTC(2200, 0)

/** All but the tab and the line feed. */
const controls = /[^\P{Cc}\t\n]/gu

/** Codes go first, since one in the middle of a secret would hide it from the gate. */
function plain(text: string, longest: number): string {
  const start = text.slice(0, longest)
  return (start.search(controls) < 0 ? start : stripVTControlCharacters(start).replace(controls, '')).trim()
}

function inOneLine(text: Masked, mask = maskText, lineEnd = ' '): Masked {
  const line = text.slice(0, 2 * longestLine).replace(/\s+/g, (gap) => (gap.includes('\n') ? lineEnd : ' '))
  return startOf(line === text ? text : mask(line), longestLine)
}

export const lineOf = (text: string) => inOneLine(maskText(plain(text, longestCommand)))

function maskedCall({ name, input, files, command }: ParsedCall): ToolCall {
  const run = command === undefined ? undefined : maskSecrets(plain(command, longestCommand))
  return {
    name: lineOf(name),
    input: run && input === command ? inOneLine(run, maskSecrets, ' ⏎ ') : lineOf(input),
    files: files?.slice(0, mostListed).map((path) => maskText(plain(path, longestCommand))),
    command: run,
  }
}

export const timeOf = ({ at = 0 }: Parsed) => (at > 0 && at < latestTime ? at : undefined)
export const isSpoken = ({ speaker, text = '' }: Parsed) => speaker !== undefined && /\S/.test(text)
export const isMessage = (parsed: Parsed) =>
  isSpoken(parsed) || Boolean(parsed.speaker && parsed.tools?.length)

export function messageIn({ parsed, position }: PlacedRecord, withTools = true): Message | undefined {
  const { speaker, text = '', tools = [] } = parsed
  if (!speaker || !(withTools ? isMessage : isSpoken)(parsed)) return undefined
  const message = { position, speaker, at: timeOf(parsed), text: maskText(plain(text, longestMessage)) }
  return withTools && tools.length > 0
    ? { ...message, tools: tools.slice(0, mostListed).map(maskedCall) }
    : message
}
