import type { Context } from '../../http/context.js'
import type { Offer, Variables } from '../../model/launch.js'
import type { HerdrPane } from '../../model/workspace.js'
import type { Notice } from '../../sessions/notices.js'
import type { Session } from '../../sessions/session.js'
import type { Partition } from '../../store/partition.js'

export interface FromOthers {
  /** The id of a conversation's record, for its own id or for that of a search's hit. */
  recordIdOf: (partition: Partition, id: string) => Promise<string>
  /** Brings a lost pane back as a bare shell. Nothing if it is not lost, or cannot come back. */
  restoreShell: (
    session: Session,
    paneId: string,
    cwd: string,
    env: Variables,
  ) => Promise<HerdrPane | undefined>
  /** Returns the offer's id. */
  leaveOffer: (
    session: Session,
    paneId: string,
    offer: Pick<Offer, 'launch' | 'reason' | 'conversationId'>,
  ) => Promise<string>
  /** Nothing if the pane has no offer that the key may run. */
  runNewestOffer: (session: Session, herdrPaneId?: string) => Promise<Notice | undefined> | undefined
}

export type Means = FromOthers & Pick<Context, 'agents' | 'transcripts' | 'launcher' | 'resumer' | 'settings'>
