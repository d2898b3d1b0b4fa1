// The server's way to agents' transcripts. A worker reads them, and nothing writes them.
import { join } from 'node:path'
import { messageOf } from '../../common/errors.js'
import type { Conversation } from '../model/conversation.js'
import { files } from '../platform/outside/files.js'
import type { Ignoring } from '../settings/ignoring.js'
import { accountOf, formsOf, storesOf } from './adapters.js'
import type { MessagePage, PageRequest, Transcript, TranscriptAddress } from './messages.js'
import type { TranscriptReader, Unreadable } from './reading/reader.js'

export type Sought = Pick<Conversation, 'agent' | 'sessionId' | 'transcriptPath' | 'env' | 'account'>
type InAccount = Pick<Sought, 'agent' | 'env' | 'account'>

export interface ReadingWorker {
  call(method: string, args: unknown[]): Promise<unknown>
  close(): Promise<void>
}

export class Transcripts {
  constructor(
    readonly home: string,
    private readonly worker: ReadingWorker,
    private readonly ignoring?: Ignoring,
  ) {}

  accountOf({ agent, env, account }: InAccount): string | undefined {
    return account ?? accountOf(agent, env, this.home)
  }

  /** The folders and files that hold an account's transcripts, the usual one first. */
  storesOf(sought: InAccount): string[] {
    const account = this.accountOf(sought)
    return account ? storesOf(sought.agent).map((store) => join(account, store)) : []
  }

  /**
   * `unknown` if the disk or the database gives no answer. A transcript that cannot be read is found, with no facts.
   * So is one in an ignored folder, with none of its text: its agent still resumes.
   */
  async find(sought: Sought): Promise<Transcript | 'missing' | 'unknown'> {
    const found = await this.#find(sought).catch(() => 'unknown' as const)
    if (typeof found === 'string' || !(await this.#isIgnored(found))) return found
    return { ...found, title: undefined, titleKind: undefined, lastExchange: {} }
  }

  /** Of a conversation that `find` or the index gave. One in an ignored folder counts as missing. */
  async page(
    transcript: TranscriptAddress & { cwd?: string },
    request: PageRequest,
  ): Promise<MessagePage | Unreadable> {
    const { agent, account, path, sessionId } = transcript
    if (await this.#isIgnored(transcript)) return { problem: 'Its folder is ignored.', isMissing: true }
    return files
      .exists(path)
      .then(() => this.#ask('page', { agent, account, path, sessionId }, request))
      .catch((error: unknown) => ({
        problem: `${path} could not be read: ${messageOf(error)}`,
        isMissing: false,
      }))
  }

  close(): Promise<void> {
    return this.worker.close()
  }

  async #isIgnored({ cwd }: { cwd?: string }): Promise<boolean> {
    await this.ignoring?.followLinksIn(cwd)
    return this.ignoring?.hidesFolder(cwd) ?? false
  }

  async #find(sought: Sought): Promise<Transcript | 'missing' | 'unknown'> {
    const { agent, sessionId } = sought
    const account = this.accountOf(sought) ?? ''
    const told = sought.transcriptPath ?? (sessionId.startsWith('/') ? sessionId : undefined)
    // These fail soon on a mount that hangs, where the worker would keep all other callers waiting.
    const places = [told ?? [], this.storesOf(sought)].flat()
    if (!(await Promise.all(places.map((place) => files.exists(place)))).includes(true)) return 'missing'
    if (formsOf(agent).length === 0) return { agent, account, sessionId, path: told ?? '', lastExchange: {} }
    return this.#ask('find', { agent, account }, sessionId, told ?? '')
  }

  #ask<Method extends keyof TranscriptReader>(method: Method, ...args: Parameters<TranscriptReader[Method]>) {
    return this.worker.call(method, args) as Promise<ReturnType<TranscriptReader[Method]>>
  }
}
