// The index of transcripts. It holds words and where each message is, and none of the text.
import { Database } from '../tables/database.js'
import { itemSchema } from '../tables/word-index.js'

/** What is known of one conversation from its transcript. */
export interface Transcript {
  /** As a hit gives it. Empty until the transcript has named its session. */
  id: string
  agent: string
  account: string
  path: string
  sessionId: string
  cwd?: string
  title?: string
  isTitleChosen?: boolean
  /** An agent started it, so nobody has seen it. */
  isSubagents?: boolean
  /** Equals its source's stamp once all of that is indexed. */
  stamp?: string
  /** How large a file was, how far it has been read, and a hash of both ends of that much. */
  bytes?: number
  readUpTo: number
  fingerprint?: string
  lastAt?: number
}

/** Where a message is: a line of a file, or a row of a database. */
export interface Position {
  position: number
  length: number
}

const schema = `${itemSchema('position INTEGER NOT NULL, length INTEGER NOT NULL')};
  CREATE TABLE transcript (number INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, json TEXT NOT NULL)`

export const openTranscriptIndex = (path: string) => new Database(path, schema)
