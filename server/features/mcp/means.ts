// What the tools need of the features that own search, reading and what is unread.
import type { Referent, Resolve } from '../../http/ids.js'
import type { ConversationRef } from '../../model/conversation.js'
import type { CommandRow, PaneKey } from '../../search/tables/commands.js'
import type { TimedLine } from '../../search/text/own-output.js'
import type { Partition } from '../../store/partition.js'

type Texts<Names extends string> = Partial<Record<Names, string>>

export interface ToldHit extends Texts<
  'paneId' | 'cwd' | 'state' | 'agent' | 'title' | 'sessionId' | 'position' | 'speaker'
> {
  kind: string
  id: string
  partition: string
  label: string
  snippet: string
  at: string
  offset?: number
  exitStatus?: number
  edited?: boolean
  missing?: string[]
}

export interface ToldItem {
  position: string
  speaker: string
  at?: string
  text: string
  tools?: { name: string; input: string }[]
}

export interface ToldPage extends Texts<
  'agent' | 'sessionId' | 'cwd' | 'forkOf' | 'earlier' | 'later' | 'note'
> {
  kind: string
  id: string
  title: string
  exitStatus?: number
  items: ToldItem[]
}

export interface ToldUnread extends Texts<'commandId' | 'paneState' | 'agent' | 'name' | 'title' | 'line'> {
  id: string
  partition: string
  state: string
  since: string
  label: string
}

export interface ToolMeans {
  resolve: Resolve
  /** On this host, and only in `folders` if there are any. */
  search(
    asked: { q: string; failed?: 'true' | 'false' } & Texts<
      'kind' | 'file' | 'agent' | 'since' | 'limit' | 'cwd' | 'partition'
    >,
    folders?: string[],
  ): Promise<{ items: ToldHit[]; notes: string[]; corrections?: { from: string; to: string }[] }>
  read(
    address: string,
    named: Referent,
    query: Texts<'before' | 'from' | 'limit'> & { tools?: 'true' | 'false' },
    ofOutput: object,
  ): Promise<ToldPage>
  /** What herdr calls its agent. */
  nameOf(conversation: ConversationRef): string | undefined
  unread(own?: Partition): Promise<ToldUnread[]>
  timedLinesOf(partition: Partition, paneId: string): Promise<TimedLine[]>
  commandsIn(pane: PaneKey): Promise<CommandRow[]>
}
