// How an agent's file says where its transcripts are and how to parse them. Nothing here touches a disk: the reader
// in `reading/` does that, and masks the text. The forms are private to their makers, so an unknown record says nothing.
import type { Speaker, TranscriptFacts } from './messages.js'

export type JsonFields = Record<string, unknown>

export interface ParsedCall {
  name: string
  input: string
  files?: string[]
  command?: string
}

export interface ParsedFacts extends Omit<
  TranscriptFacts,
  'title' | 'titleKind' | 'lastAt' | 'givesNothing' | 'recap'
> {
  recap?: string
  title?: string
  /** The user chose the title, so a later automatic one does not replace it. */
  isTitleChosen?: boolean
}

/** What one record says: facts, a message, both or neither. A message has a speaker, and text or tools. */
export interface Parsed extends ParsedFacts {
  speaker?: Speaker
  text?: string
  tools?: ParsedCall[]
  at?: number
  /** For an agent that writes a message again as it grows. Of neighbours with the same id, only the last counts. */
  messageId?: string
  /** The record is known, and is no message. A file with no messages is reported unless each record has this, or a fact. */
  isQuiet?: boolean
}

/** A function is called only when its record is wanted. */
export type ParsedRecords = (Parsed | (() => Parsed))[]

/** Other files of the agent. What is missing or cannot be read is empty. Never name a file with credentials. */
export interface SideFiles {
  names(folder: string): string[]
  json(path: string): JsonFields
  /** What `parse` makes of a file, or of its start. It is remembered until the file changes, so pass the same function each time. */
  parsed<Value>(path: string, parse: (text: string) => Value, mostBytes?: number): Value
}

export interface FileContext {
  path: string
  account: string
  side: SideFiles
}

interface FileForm {
  /** Patterns below the account, in which `*` stands for part of one name. */
  files: string[]
  /**
   * What the file's path and its side files say. This counts for more than its content, and is asked of every file at
   * every look. Give `sessionId` if the path has it: of the files with one id only the newest is read, in the first form that has one.
   */
  beside?: (file: FileContext) => ParsedFacts
  /** False for a file that is another agent's, or in which no conversation has begun. It then counts as missing. */
  isConversation?: (file: FileContext) => boolean
  /** Whether a look-up should open this file. By default, if its path has the id in it. */
  mayHold?: (path: string, sessionId: string) => boolean
}

/** A scheduled task outlasts its process, since a resume takes it up again. A background task does not. */
export type TaskKind = 'scheduled' | 'background'

export interface TaskEvent {
  id: string
  /** Absent if the task has ended. */
  kind?: TaskKind
  at?: number
  /** When it ends by itself. */
  until?: number
}

/** A file of JSON lines for each conversation, which only grows, or is packed as `.zst`. Each line is parsed by itself, in any order. */
export interface LinesForm extends FileForm {
  kind: 'lines'
  parse: (line: JsonFields, dialect?: string) => Parsed
  /** For lines whose meaning depends on how the file begins. */
  dialectOf?: (firstLines: Iterable<JsonFields>) => string | undefined
  /** Near the start of a line, this marks one that says nothing, such as a tool's result. Those are most of the bytes. */
  unspoken?: RegExp
  /** Text in each line with a title, for an agent that writes it once, which may be far from both ends. */
  titleMarker?: string
  /** For a file that goes on from the first `bytes` of another. */
  baseOf?: (firstLine: JsonFields) => { isAt: (path: string) => boolean; bytes: number } | undefined
  /** Each line that tells of a task has one of the markers. */
  tasks?: { markers: string[]; eventsIn: (line: JsonFields) => TaskEvent[] }
  /** For an agent that may lose the line feed before a record: how each record begins. */
  recordStart?: string
}

/** A file for each conversation that is parsed whole, and again whenever it changes. */
export interface DocumentForm extends FileForm {
  kind: 'document'
  parse: (text: string, file: FileContext) => ParsedRecords
}

/** Opened for reading only. Never name a table with credentials. */
export interface AgentDatabase {
  all<Row>(sql: string, ...values: (string | number)[]): Row[]
  has(table: string, column?: string): boolean
}

export interface DatabaseSession extends ParsedFacts {
  sessionId: string
  /** Changes whenever its messages do. */
  stamp: string
  changedAt?: number
  bytes: number
}

/** An SQLite file with many conversations. */
export interface DatabaseForm extends Pick<FileForm, 'files'> {
  kind: 'database'
  /** All of them, or the one with this id. */
  sessions: (database: AgentDatabase, sessionId?: string) => DatabaseSession[]
  records: (database: AgentDatabase, sessionId: string) => ParsedRecords
  liveTask?: (database: AgentDatabase, sessionId: string) => TaskKind | undefined
}

export type Form = LinesForm | DocumentForm | DatabaseForm

export interface TranscriptForms {
  /** Raise it with any change to what is parsed, and the index reads this agent's files again. */
  version: number
  /** The newest first. */
  forms: Form[]
  /** What can put the first form's store outside the account. */
  movedBy?: {
    variable: string
    /** Below the account: what a relative value is relative to. */
    within?: string
    /** A JSON file below the account. */
    setting?: { file: string; field: string }
    /** The pattern of the transcripts in it, if it is a folder. */
    files?: string
  }
}
