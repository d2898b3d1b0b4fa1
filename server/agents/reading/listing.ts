// Finds the transcripts of an account, without opening any file of lines.
import { basename } from 'node:path'
import { codeOf } from '../../../common/errors.js'
import { shortHash } from '../../../common/hash.js'
import { adapters, formsOf } from '../adapters.js'
import type { DatabaseForm, DatabaseSession, Form } from '../forms.js'
import type { Account, TranscriptAddress } from '../messages.js'
import { databaseAt } from './database.js'
import { pathsLike, side, stampOf, statsOf } from './disk.js'

export interface ListedTranscript extends TranscriptAddress {
  key: string
  /** Changes whenever the transcript, its side files or the way to read them does. */
  stamp: string
  changedAt: number
  bytes: number
}

export const versionOf = (agent: string) => adapters.get(agent)?.transcripts?.version ?? 0

const listedSessions = new Map<string, { stamp: string; sessions: DatabaseSession[] }>()

function allSessionsIn(form: DatabaseForm, path: string): DatabaseSession[] {
  const [known, stamp] = [listedSessions.get(path), stampOf(statsOf(path)) + stampOf(statsOf(`${path}-wal`))]
  const sessions = known?.stamp === stamp ? known.sessions : form.sessions(databaseAt(path))
  listedSessions.set(path, { stamp, sessions })
  return sessions
}

/** A database that is damaged or of another form is listed as one session with no id, whose reading names the cause. */
function sessionsIn(form: DatabaseForm, path: string, sought?: string): DatabaseSession[] {
  try {
    return sought ? form.sessions(databaseAt(path), sought) : allSessionsIn(form, path)
  } catch (error) {
    if (!/^SQLITE_(ERROR|NOTADB|CORRUPT)/.test(codeOf(error) ?? '')) throw error
    return [{ sessionId: '', stamp: '', bytes: 0 }]
  }
}

/** The conversations in one file: all of them, or of a database the one that is sought. */
export function listedIn(
  { agent, account }: Account,
  form: Form,
  path: string,
  sought?: string,
): ListedTranscript[] {
  const stats = statsOf(path)
  if (!stats) return []
  const stamped = (...facts: unknown[]) => shortHash(JSON.stringify([versionOf(agent), ...facts]))
  const file = { agent, account, path, changedAt: stats.mtimeMs }
  if (form.kind === 'database')
    return sessionsIn(form, path, sought).map((session) => {
      const { sessionId, bytes, changedAt = file.changedAt } = session
      return { ...file, key: `${path} ${sessionId}`, sessionId, stamp: stamped(session), changedAt, bytes }
    })
  if (form.isConversation?.({ path, account, side }) === false) return []
  const facts = form.beside?.({ path, account, side })
  return [
    {
      ...file,
      key: path,
      sessionId: facts?.sessionId ?? '',
      stamp: stamped(stampOf(stats), facts),
      bytes: stats.size,
    },
  ]
}

const nameOf = ({ path }: ListedTranscript) => basename(path).split('.')[0] ?? ''
/** Names begin with their time, if they have one. That outlasts copying, unlike the time of a file. */
const newestFirst = (a: ListedTranscript, b: ListedTranscript) =>
  +(nameOf(b) > nameOf(a)) - +(nameOf(b) < nameOf(a)) || b.changedAt - a.changedAt

/** One for each conversation. With `sought`, only those that may be that session. Throws unless it is sure. */
export function listTranscripts(account: Account, sought?: string): ListedTranscript[] {
  const mayHold = (form: Form, path: string) =>
    !sought || form.kind === 'database' || (form.mayHold?.(path, sought) ?? path.includes(sought))
  const { files } = adapters.get(account.agent)?.transcripts?.movedBy ?? {}
  const moved = (account.moved ?? []).flatMap((store) => (files ? pathsLike(store, files) : store))
  const all = formsOf(account.agent).flatMap((form, index) =>
    [
      ...new Set([
        ...form.files.flatMap((pattern) => pathsLike(account.account, pattern)),
        ...(index === 0 ? moved : []),
      ]),
    ]
      .flatMap((path) => (mayHold(form, path) ? listedIn(account, form, path, sought) : []))
      .sort(form.kind === 'database' ? (a, b) => b.changedAt - a.changedAt : newestFirst),
  )
  const seen = new Set<string>()
  return all.filter(({ sessionId }) => !sessionId || (!seen.has(sessionId) && seen.add(sessionId)))
}
