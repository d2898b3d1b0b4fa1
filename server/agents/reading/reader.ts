// What the server asks of its worker for transcripts.
import { basename } from 'node:path'
import { codeOf, messageOf } from '../../../common/errors.js'
import type { Account, MessagePage, PageRequest, Transcript, TranscriptAddress } from '../messages.js'
import { listedIn, listTranscripts } from './listing.js'
import { formOf, OpenTranscript } from './open.js'
import { lastExchangeOf, pageOf } from './pages.js'

export interface Unreadable {
  problem: string
  isMissing: boolean
}

function described({ agent, account, path, sessionId }: TranscriptAddress): Transcript {
  const address = { agent, account, path, sessionId }
  try {
    const transcript = new OpenTranscript(address)
    const { sessionId: named = sessionId, ...facts } = transcript.facts()
    return { ...address, sessionId: named, ...facts, lastExchange: lastExchangeOf(transcript) }
  } catch {
    return { ...address, lastExchange: {} }
  }
}

/** No call throws, since that would end the worker. */
export class TranscriptReader {
  /** `told` is where it was last seen. A transcript that cannot be read is found, with no facts. */
  find(account: Account, sessionId: string, told?: string): Transcript | 'missing' | 'unknown' {
    try {
      const [there] = told ? listedIn(account, formOf(account.agent, told), told, sessionId) : []
      if (there) return described({ ...there, sessionId })
      // An agent moves a transcript when it changes to another folder.
      const isPath = sessionId.startsWith('/')
      const endings = isPath ? [`/${basename(sessionId)}`] : [`_${sessionId}.jsonl`, `-${sessionId}.jsonl`]
      for (const listed of listTranscripts(account, isPath ? basename(sessionId) : sessionId)) {
        const isNamed = listed.sessionId === sessionId || endings.some((each) => listed.path.endsWith(each))
        const found = isNamed || !listed.sessionId ? described(listed) : undefined
        if (found && (isNamed || found.sessionId === sessionId)) return found
      }
      return 'missing'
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
