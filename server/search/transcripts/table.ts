// The index of transcripts. It holds where each message is, and its words in their order, so it is as private as they are.
import type { TranscriptAddress, TranscriptFacts } from '../../agents/messages.js'
import { Database } from '../tables/database.js'
import { itemSchema } from '../tables/word-index.js'

/** What is known of one conversation from its transcript. */
export interface IndexedTranscript extends TranscriptAddress, Omit<TranscriptFacts, 'sessionId'> {
  /** As a hit gives it. Empty until the transcript has named its session. */
  id: string
  /** Equals its source's stamp once all of that is indexed. */
  stamp?: string
  /** How large a file was, how far it has been read, and the reader's fingerprint of that much. */
  bytes?: number
  readUpTo: number
  fingerprint?: string
  /** How much the index has of it, and from which times. */
  items: number
  characters: number
  earliest?: number
  latest?: number
}

/** It has a row from the removal of a transcript until no trace of that is left, so that a kill in between loses nothing. */
const duePurgeSchema = 'CREATE TABLE duePurge (id INTEGER PRIMARY KEY)'
export const markPurgeDue = 'INSERT OR IGNORE INTO duePurge VALUES (1)'

const schema = `${itemSchema('position INTEGER NOT NULL, at INTEGER NOT NULL, isSpoken INTEGER NOT NULL')};
  CREATE TABLE transcript (number INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, json TEXT NOT NULL);
  ${duePurgeSchema}`

/** An index of an earlier format is made anew, and the next look reads the transcripts again. */
function empty(database: Database): void {
  for (const { number } of database.all<{ number: number }>('SELECT number FROM shard'))
    database.exec(`DROP TABLE words${number}`)
  database.exec(`DROP TABLE shard; DROP TABLE item; DROP TABLE transcript; ${schema}; ${markPurgeDue}`)
}

export const openTranscriptIndex = (path: string) => new Database(path, schema, { 3: empty })
