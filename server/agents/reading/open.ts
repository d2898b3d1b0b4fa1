// Opens one conversation. These calls can hang with the user's disk, so only a worker makes them.
import { basename, join } from 'node:path'
import type { Masked } from '../../../common/secrets.js'
import { formsOf } from '../adapters.js'
import type { Form, ParsedFacts, SideFiles } from '../forms.js'
import type { Message, TranscriptAddress, TranscriptFacts } from '../messages.js'
import { namePattern } from '../parsing.js'
import { bytesOfFile } from './bytes.js'
import { chainOf, type ChainFiles } from './chain.js'
import { bytesOfPart, readCopy, type KeptPart } from './manifest.js'
import { databaseAt } from './database.js'
import { side, stampOf, statsOf, wholeText } from './disk.js'
import { noteFacts, noteUnderstanding } from './facts.js'
import { versionOf } from './listing.js'
import { isMessage, lineOf, messageIn } from './masking.js'
import { recordsOfLines, recordsOfList, type PlacedRecord, type TranscriptRecords } from './records.js'

/** What one record says. Most say nothing. */
export interface TranscriptEntry {
  position: number
  /** Where reading goes on after it. */
  next: number
  message?: Message
  /** A title that the record gives. */
  title?: Masked
}

/** By the file's name, since a setting may have moved it anywhere. */
export function formOf(agent: string, path: string): Form {
  const forms = formsOf(agent)
  const isNamed = ({ files }: Form) => files.some((each) => namePattern(basename(each)).test(basename(path)))
  const form = forms.find(isNamed) ?? forms[0]
  if (!form) throw new Error(`The transcripts of ${agent} cannot be read.`)
  return form
}

/** A kept copy is read as its original was, by the names of its parts. */
function sourceOf({ agent, account, path, copy }: TranscriptAddress, side: SideFiles) {
  if (!copy) {
    const form = formOf(agent, path)
    return {
      form,
      path,
      beside: form.kind === 'database' ? undefined : form.beside?.({ path, account, side }),
    }
  }
  const { parts, beside, stamp } = readCopy(copy)
  const named = new Map(parts.map((part) => [join(account, part.name), part]))
  const files: ChainFiles = {
    paths: () => [...named].flatMap(([path, { role }]) => (role === 'base' ? path : [])),
    contentOf: (path) => bytesOfPart(copy, named.get(path) as KeptPart),
  }
  const [first = ''] = named.keys()
  return { form: formOf(agent, first), path: first, beside, files, stamp }
}

/** The records, and the facts that count for more than they do. */
function contentOf(address: TranscriptAddress, side: SideFiles): [TranscriptRecords, ParsedFacts?] {
  const { account, sessionId } = address
  const { form, path, beside, files, stamp } = sourceOf(address, side)
  if (form.kind === 'lines') {
    const { bytes, firstLines } = chainOf(form, account, path, files)
    const stated = [beside ?? {}, ...firstLines.map((line) => form.parse(line))].reverse()
    const defined = stated
      .flatMap((facts) => Object.entries(facts))
      .filter(([, value]) => value !== undefined)
    return [recordsOfLines(form, bytes), Object.fromEntries(defined)]
  }
  if (form.kind === 'document') {
    const readStamp = stamp ?? stampOf(statsOf(path))
    const text = wholeText(files?.contentOf(path) ?? bytesOfFile(path))
    return [recordsOfList(form.parse(text, { path, account, side }), readStamp), beside]
  }
  const database = databaseAt(path)
  const [session] = form.sessions(database, sessionId)
  return [recordsOfList(form.records(database, sessionId), session?.stamp ?? ''), session]
}

/** A conversation as it was when it was opened. It holds nothing that needs closing. */
export class OpenTranscript {
  readonly records: TranscriptRecords
  readonly #beside: ParsedFacts

  constructor(
    readonly address: TranscriptAddress,
    sideFiles = side,
  ) {
    ;[this.records, this.#beside = {}] = contentOf(address, sideFiles)
  }

  /** While this stays the same, what was read up to the position still holds, and reading can go on from there. */
  fingerprint(position: number): string {
    return `${versionOf(this.address.agent)} ${this.records.fingerprint(position)}`
  }

  /** Every record from a position on. `facts` are those of what lies before it, and are kept up to date. */
  *entries(from: number, facts: TranscriptFacts): Generator<TranscriptEntry> {
    noteFacts(facts, this.#beside, true)
    let readUpTo = from
    for (const record of this.records.from(from)) {
      const title = noteFacts(facts, record.parsed) ? facts.title : undefined
      if (title) noteFacts(facts, this.#beside)
      noteUnderstanding(facts, record.parsed)
      yield {
        position: record.position,
        next: (readUpTo = record.next),
        message: this.messageOf(record),
        title,
      }
    }
    if (readUpTo < this.records.end || (readUpTo === 0 && statsOf(this.address.path)?.size))
      facts.givesNothing ??= true
  }

  entryAt(position: number): TranscriptEntry | undefined {
    const [record] = this.records.from(position)
    const title = record?.parsed.title ? lineOf(record.parsed.title) : undefined
    return record && { position, next: record.next, message: messageIn(record), title }
  }

  /** As far as the two ends of the transcript tell them. */
  facts(): TranscriptFacts {
    const { records } = this
    const facts: TranscriptFacts = {}
    let readUpTo = 0
    noteFacts(facts, this.#beside)
    for (const { parsed, next } of records.from(0)) {
      noteFacts(facts, parsed)
      if ((readUpTo = next) > records.reach * (facts.title ? 1 : 16)) break
    }
    const end = []
    for (const { parsed, position } of records.before(records.end)) {
      if (position < readUpTo) break
      end.push({ ...parsed, text: undefined })
      if (position < records.end - records.reach) break
    }
    for (const parsed of [records.lastTitled?.() ?? {}, ...end.reverse(), this.#beside])
      noteFacts(facts, parsed)
    return facts
  }

  messageOf(record: PlacedRecord, withTools = true): Message | undefined {
    return this.#isWrittenAgain(record) ? undefined : messageIn(record, withTools)
  }

  #isWrittenAgain({ parsed: { messageId }, next }: PlacedRecord): boolean {
    for (const { parsed } of messageId ? this.records.from(next) : [])
      if (isMessage(parsed)) return parsed.messageId === messageId
    return false
  }
}
