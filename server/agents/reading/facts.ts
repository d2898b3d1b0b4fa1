import type { Parsed } from '../forms.js'
import { titleKinds, type TranscriptFacts } from '../messages.js'
import { isMessage, isSpoken, lineOf, timeOf } from './masking.js'

/** Of each of these the first record that has it counts. */
const lasting = [
  'sessionId',
  'cwd',
  'parentSessionId',
  'isSubagents',
  'isHeadless',
  'isArchived',
  'generation',
] as const

const rankOf = (kind?: TranscriptFacts['titleKind']) => (kind ? titleKinds.indexOf(kind) : -1)

/** Adds what a record says to the facts. Returns whether it gave them a new title, other than the first message. */
export function noteFacts(facts: TranscriptFacts, parsed: Parsed, overrules = false): boolean {
  for (const name of lasting)
    if (parsed[name] !== undefined && (overrules || facts[name] === undefined || facts[name] === ''))
      Object.assign(facts, { [name]: parsed[name] })
  facts.lastAt = timeOf(parsed) ?? facts.lastAt
  if (parsed.recap || parsed.speaker) facts.recap = parsed.recap ? lineOf(parsed.recap) : undefined
  if (!facts.title && parsed.speaker === 'user' && isSpoken(parsed))
    Object.assign(facts, { title: lineOf(parsed.text ?? ''), titleKind: 'first message' })

  const titleKind = parsed.isTitleChosen ? 'chosen' : 'automatic'
  const title = parsed.title && rankOf(titleKind) >= rankOf(facts.titleKind) && lineOf(parsed.title)
  if (!title) return false
  const isNew = title !== facts.title
  Object.assign(facts, { title, titleKind })
  return isNew
}

export function noteUnderstanding(facts: TranscriptFacts, parsed: Parsed): void {
  if (facts.givesNothing === false) return
  const hasFacts = parsed.title !== undefined || lasting.some((name) => parsed[name] !== undefined)
  if (isMessage(parsed)) facts.givesNothing = false
  else if (!parsed.isQuiet && (parsed.speaker || !hasFacts)) facts.givesNothing = true
}
