// Finds the transcripts that copies are made from.
import { adapters, formsOf } from '../agents/adapters.js'
import type { Account, TranscriptAddress, TranscriptFacts } from '../agents/messages.js'
import { side } from '../agents/reading/disk.js'
import { listedIn, listTranscripts, type ListedTranscript } from '../agents/reading/listing.js'
import { formOf, OpenTranscript } from '../agents/reading/open.js'
import { transcriptIdOf } from '../search/transcripts/ids.js'

/** A conversation, and where it was last seen. */
export type Whereabouts = Account & Pick<TranscriptAddress, 'sessionId'> & { path?: string }

/** A transcript names its session and its folder at its start. */
const mostRecordsForFacts = 200

export function firstFactsOf(address: TranscriptAddress, wanted: 'cwd' | 'sessionId'): TranscriptFacts {
  const facts: TranscriptFacts = {}
  try {
    const entries = new OpenTranscript(address).entries(0, facts)
    for (let count = 0; count < mostRecordsForFacts && !facts[wanted] && !entries.next().done;) count++
  } catch {
    // One that cannot be understood can still be copied.
  }
  return facts
}

export const isInDatabase = ({ agent, path }: TranscriptAddress) => formOf(agent, path).kind === 'database'

/** Such an agent deletes nothing by itself, and a copy takes its export. */
export const hasDatabase = ({ agent }: Account) => formsOf(agent).some(({ kind }) => kind === 'database')

export function besideOf({ agent, account, path }: TranscriptAddress) {
  const form = formOf(agent, path)
  return form.kind === 'database' ? undefined : form.beside?.({ account, path, side })
}

/** For how many days its agent keeps an account's transcripts. */
export const daysKeptIn = ({ agent, account }: Account): number =>
  adapters.get(agent)?.cleanUp?.days(account, side) ?? Infinity

/** Lists each account at most once, so make one for each look. An account that cannot be listed has nothing. */
export class Originals {
  readonly #accounts = new Map<string, Map<string, ListedTranscript>>()

  find(sought: Whereabouts): ListedTranscript | undefined {
    const { agent, sessionId, path } = sought
    const form = formOf(agent, path ?? '')
    const [there] = path ? orNone(() => listedIn(sought, form, path, sessionId)) : []
    const isThere = there && (form.kind !== 'database' || there.sessionId)
    const seen = isThere ? { ...there, sessionId: there.sessionId || sessionId } : undefined
    const mayHaveSplit = form.kind === 'lines' && form.baseOf
    return seen && !mayHaveSplit ? seen : (this.#in(sought).get(transcriptIdOf(sought)) ?? seen)
  }

  /** By id. Of a conversation that is in several accounts, the one that changed last. */
  allIn(accounts: Account[]): Map<string, ListedTranscript> {
    const all = accounts.flatMap((account) => [...this.#in(account)])
    return new Map(all.sort(([, a], [, b]) => a.changedAt - b.changedAt))
  }

  #in({ agent, account, moved = [] }: Account): Map<string, ListedTranscript> {
    const key = JSON.stringify([agent, account, moved])
    const list = () =>
      orNone(() => listTranscripts({ agent, account, moved })).flatMap((listed) => {
        const sessionId = listed.sessionId || firstFactsOf(listed, 'sessionId').sessionId
        return sessionId ? [[transcriptIdOf({ agent, sessionId }), { ...listed, sessionId }] as const] : []
      })
    const listed = this.#accounts.get(key) ?? new Map(list())
    this.#accounts.set(key, listed)
    return listed
  }
}

function orNone(list: () => ListedTranscript[]): ListedTranscript[] {
  try {
    return list()
  } catch {
    return []
  }
}
