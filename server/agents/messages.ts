// What the reader gives, whatever the agent. All its text is masked, and has no control characters but tabs and line feeds.
import type { Masked } from '../../common/secrets.js'

export type Speaker = 'user' | 'agent'

/** A tool's result is never read. */
export interface ToolCall {
  name: Masked
  /** One line that says what it was given. */
  input: Masked
  /** The files that it edits, as the agent named them: absolute, or within the conversation's folder. */
  files?: Masked[]
  /** What a shell was told to run. */
  command?: Masked
}

/** An agent's turn is often several messages. */
export interface Message {
  /** Rises through a conversation, and stays the same as that grows. It serves as a cursor. */
  position: number
  speaker: Speaker
  at?: number
  /** Empty if it only calls tools. */
  text: Masked
  tools?: ToolCall[]
}

/** With no position, it asks for the last page. */
export interface PageRequest {
  /** The messages that lie before this position. */
  before?: number
  /** The messages at this position and after it. 0 is the start. */
  from?: number
  /** The message at this position, with those on both sides. */
  around?: number
  limit: number
  /** Without this, tool calls are left out, and so are the messages that have nothing else. */
  withTools?: boolean
}

/** A page is short of its limit if its messages are very long or very far apart. Only the cursors say that it is the last. */
export interface MessagePage {
  /** The oldest first. */
  messages: Message[]
  /** The `before` of the page above. Absent at the start. */
  earlier?: number
  /** The `from` of the page below. Absent at the end. */
  later?: number
}

/** The last thing that the user said, and the last that the agent has said since. */
export interface Exchange {
  user?: Message
  agent?: Message
}

export interface Account {
  agent: string
  /** Its folder. */
  account: string
  /** Its stores that lie elsewhere. */
  moved?: string[]
}

/** All that the reader needs in order to open a conversation. */
export interface TranscriptAddress extends Omit<Account, 'moved'> {
  /** A file of its own, or a database. */
  path: string
  /** What resumes it. In a listing it is empty if only the file's content tells. */
  sessionId: string
  /** The folder of the kept copy that is read in place of the original, which has gone. */
  copy?: string
}

/** A title of a later kind is never replaced by one of an earlier kind. */
export const titleKinds = ['first message', 'automatic', 'chosen'] as const

export interface TranscriptFacts {
  sessionId?: string
  cwd?: string
  title?: Masked
  titleKind?: (typeof titleKinds)[number]
  /** The session that it was forked from. */
  parentSessionId?: string
  /** An agent started it, so nobody has seen it. */
  isSubagents?: boolean
  /** It ran without a terminal, as it does for a script. */
  isHeadless?: boolean
  /** The agent has put it away, and does not resume it from there. */
  isArchived?: boolean
  /** The major version that keeps it, of an agent whose versions take different flags. */
  generation?: number
  lastAt?: number
  /** The agent's own summary for a user who has been away, unless a message has followed it. */
  recap?: Masked
  /** It has content that is not understood, and no message. False once it has given one. */
  givesNothing?: boolean
}

/** A conversation as a look-up finds it. */
export interface Transcript extends TranscriptAddress, Omit<TranscriptFacts, 'sessionId'> {
  lastExchange: Exchange
}
