// What the server asks of its worker for transcripts.
import { basename } from 'node:path'
import { codeOf, messageOf } from '../../../common/errors.js'
import type { SideFiles, TaskKind } from '../forms.js'
import type { Account, MessagePage, PageRequest, Transcript, TranscriptAddress } from '../messages.js'
import { readCopy } from './manifest.js'
import { isBehindCopy } from './copies.js'
import { side } from './disk.js'
import { listedIn, listTranscripts, type ListedTranscript } from './listing.js'
import { formOf, OpenTranscript } from './open.js'
import { lastExchangeOf, pageOf } from './pages.js'
import { liveTaskIn } from './tasks.js'

export interface Unreadable {
  problem: string
  isMissing: boolean
}

export interface LookedUp {
  transcript: Transcript
  /** The files whose change may change it. */
  sources: string[]
}

function described({ agent, account, path, sessionId, copy }: TranscriptAddress): LookedUp {
  const address = { agent, account, path, sessionId, ...(copy && { copy }) }
  const sources = formOf(agent, path).kind === 'database' ? [path, `${path}-wal`] : [path]
  const noting: SideFiles = {
    ...side,
    parsed: (file, ...how) => (sources.push(file), side.parsed(file, ...how)),
  }
  try {
    const opened = new OpenTranscript(address, noting)
    const { sessionId: named = sessionId, ...facts } = opened.facts()
    return {
      transcript: { ...address, sessionId: named, ...facts, lastExchange: lastExchangeOf(opened) },
      sources,
    }
  } catch {
    return { transcript: { ...address, lastExchange: {} }, sources }
  }
}

function lookUp(account: Account, sessionId: string, told?: string): LookedUp | 'missing' | 'unknown' {
  const form = formOf(account.agent, told ?? '')
  const [there] = told ? listedIn(account, form, told, sessionId) : []
  const isUnreadable = (listed?: ListedTranscript) =>
    listed?.sessionId === '' && formOf(account.agent, listed.path).kind === 'database'
  if (isUnreadable(there)) return 'unknown'
  const mayHaveSplit = form.kind === 'lines' && form.baseOf
  if (there && !mayHaveSplit) return described({ ...there, sessionId })

  // An agent moves a transcript when it changes to another folder.
  const isPath = sessionId.startsWith('/')
  const endings = isPath ? [`/${basename(sessionId)}`] : [`_${sessionId}.jsonl`, `-${sessionId}.jsonl`]
  const all = listTranscripts(account, isPath ? basename(sessionId) : sessionId)
  for (const listed of all) {
    const isNamed = listed.sessionId === sessionId || endings.some((each) => listed.path.endsWith(each))
    const found = isNamed || !listed.sessionId ? described(listed) : undefined
    if (found && (isNamed || found.transcript.sessionId === sessionId)) return found
  }
  return there ? described({ ...there, sessionId }) : all.some(isUnreadable) ? 'unknown' : 'missing'
}

/** No call throws, since that would end the worker. */
export class TranscriptReader {
  /** `told` is where it was last seen. A transcript that cannot be read is found, with no facts. */
  find(account: Account, sessionId: string, told?: string): LookedUp | 'missing' | 'unknown' {
    try {
      return lookUp(account, sessionId, told)
    } catch {
      return 'unknown'
    }
  }

  /** A copy that cannot be read is not ahead. */
  isBehind(address: TranscriptAddress, copy: string): boolean {
    try {
      return isBehindCopy(address, copy)
    } catch {
      return false
    }
  }

  /** What a kept copy says. */
  findIn(copy: string): Transcript | Unreadable {
    try {
      return described({ ...readCopy(copy).origin, copy }).transcript
    } catch (error) {
      return { problem: messageOf(error), isMissing: codeOf(error) === 'ENOENT' }
    }
  }

  /** `startedAt` is when the agent's process did. */
  liveTask(address: TranscriptAddress, startedAt: number): TaskKind | 'none' | 'unknown' {
    try {
      return liveTaskIn(address, startedAt) ?? 'none'
    } catch {
      return 'unknown'
    }
  }

  page(address: TranscriptAddress, request: PageRequest): MessagePage | Unreadable {
    try {
      return pageOf(new OpenTranscript(address), request)
    } catch (error) {
      return {
        problem: `${address.path} could not be read: ${messageOf(error)}`,
        isMissing: codeOf(error) === 'ENOENT',
      }
    }
  }
}
