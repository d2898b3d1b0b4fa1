// The server's way to agents' transcripts. A worker reads them, and nothing writes them.
import { dirname, isAbsolute, join, resolve } from 'node:path'
import { messageOf } from '../../common/errors.js'
import type { Conversation, ConversationRef } from '../model/conversation.js'
import type { Variables } from '../model/launch.js'
import { files } from '../platform/outside/files.js'
import type { Ignoring } from '../settings/ignoring.js'
import { accountOf, adapters, formsOf, storesOf } from './adapters.js'
import type { TaskKind } from './forms.js'
import type { MessagePage, PageRequest, Transcript, TranscriptAddress } from './messages.js'
import { jsonIn, namePattern, textIn } from './parsing.js'
import type { TranscriptReader, Unreadable } from './reading/reader.js'

export type Sought = Pick<Conversation, 'agent' | 'sessionId' | 'transcriptPath' | 'env' | 'account'>
type InAccount = Pick<Sought, 'agent' | 'env' | 'account'>

export interface ReadingWorker {
  call(method: string, args: unknown[]): Promise<unknown>
  close(): Promise<void>
}

const mostRemembered = 200
/** Some file systems give times in whole seconds. */
const clockStepMs = 2000

export class Transcripts {
  readonly #remembered = new Map<string, { at: number; sources: string[]; answer: Transcript | 'missing' }>()

  constructor(
    readonly home: string,
    private readonly worker: ReadingWorker,
    private readonly ignoring?: Ignoring,
    /** The folder of a conversation's kept copy. */
    readonly copyOf: (conversation: ConversationRef) => string | undefined = () => undefined,
  ) {}

  accountOf({ agent, env, account }: InAccount): string | undefined {
    return account ?? accountOf(agent, env, this.home)
  }

  canRead({ agent }: Pick<Sought, 'agent'>): boolean {
    return formsOf(agent).length > 0
  }

  /** The folders and files that hold an account's transcripts, the usual one first. */
  storesOf(sought: InAccount): string[] {
    const account = this.accountOf(sought)
    return account ? storesOf(sought.agent).map((store) => join(account, store)) : []
  }

  /** The stores outside the account that a variable names, or that a conversation was seen in. */
  movedStoresOf(sought: InAccount & Partial<Sought>): string[] {
    const { movedBy } = adapters.get(sought.agent)?.transcripts ?? {}
    if (!movedBy) return []
    const told = sought.transcriptPath ?? sought.sessionId ?? ''
    const isElsewhere =
      isAbsolute(told) && !this.storesOf(sought).some((store) => `${told}/`.startsWith(`${store}/`))
    const named = sought.env?.[movedBy.variable] ?? process.env[movedBy.variable]
    return [
      ...this.#storeNamed(sought, named),
      ...(isElsewhere ? [movedBy.files ? dirname(told) : told] : []),
    ]
  }

  /** What its agent needs in order to find a conversation whose database a variable had moved. */
  variablesFor({ agent, account, path }: TranscriptAddress): Variables | undefined {
    const { movedBy, forms: [form] = [] } = adapters.get(agent)?.transcripts ?? {}
    const isUsual = formsOf(agent).some(({ files }) =>
      files.some((each) => namePattern(join(account, each)).test(path)),
    )
    return movedBy && form?.kind === 'database' && !isUsual ? { [movedBy.variable]: path } : undefined
  }

  /** The store that the account's own settings name. */
  async storesInSettingsOf(sought: InAccount): Promise<string[]> {
    const { setting } = adapters.get(sought.agent)?.transcripts?.movedBy ?? {}
    const json = setting && (await files.smallText(join(this.accountOf(sought) ?? '', setting.file)))
    return this.#storeNamed(sought, setting && textIn(jsonIn(json)[setting.field]))
  }

  /**
   * `unknown` if the disk or the database gives no answer. A transcript that cannot be read is found, with no facts.
   * So is one in an ignored folder, with none of its text: its agent still resumes.
   * A routine check of an idle agent gets the last answer while its files are unchanged, which spares it a worker.
   */
  async find(sought: Sought, isRoutine = false): Promise<Transcript | 'missing' | 'unknown'> {
    return this.#withoutIgnoredText(await this.#find(sought, isRoutine).catch(() => 'unknown' as const))
  }

  /** As `find`, but a transcript that has gone, or has lost its end, is found in its kept copy. Its agent would not find that. */
  async findToRead(sought: Sought): Promise<Transcript | 'missing' | 'unknown'> {
    const found = await this.find(sought)
    const copy = this.copyOf(sought)
    if (!copy || found === 'unknown') return found
    if (found !== 'missing' && !(await this.#ask('isBehind', found, copy).catch(() => false))) return found
    const kept = await this.#ask('findIn', copy).catch(() => 'unknown' as const)
    if (typeof kept === 'string' || !('problem' in kept)) return this.#withoutIgnoredText(kept)
    // A page of it says what is wrong.
    const { agent, sessionId, transcriptPath: path = copy } = sought
    const account = this.accountOf(sought) ?? ''
    return kept.isMissing ? 'missing' : { agent, account, path, sessionId, copy, lastExchange: {} }
  }

  /** Of a conversation that `find` or the index gave. One in an ignored folder counts as missing. */
  async page(
    transcript: TranscriptAddress & { cwd?: string },
    request: PageRequest,
  ): Promise<MessagePage | Unreadable> {
    const { agent, account, path, sessionId, copy } = transcript
    if (await this.#isIgnored(transcript)) return { problem: 'Its folder is ignored.', isMissing: true }
    return files
      .exists(copy ?? path)
      .then(() => this.#ask('page', { agent, account, path, sessionId, copy }, request))
      .catch((error: unknown) => ({
        problem: `${path} could not be read: ${messageOf(error)}`,
        isMissing: false,
      }))
  }

  /** Work that the agent is to do by itself. `startedAt` is when its process did. */
  async liveTask(
    { agent, account, path, sessionId }: TranscriptAddress,
    startedAt: number,
  ): Promise<TaskKind | 'none' | 'unknown'> {
    if (formsOf(agent).length === 0) return 'none'
    return this.#ask('liveTask', { agent, account, path, sessionId }, startedAt).catch(() => 'unknown')
  }

  close(): Promise<void> {
    return this.worker.close()
  }

  #storeNamed(sought: InAccount, name?: string): string[] {
    const { within } = adapters.get(sought.agent)?.transcripts?.movedBy ?? {}
    const path = name?.replace(/^~(?=\/)/, () => this.home)
    return path && (within || isAbsolute(path))
      ? [resolve(this.accountOf(sought) ?? '/', within ?? '', path)]
      : []
  }

  async #withoutIgnoredText(found: Transcript | 'missing' | 'unknown') {
    if (typeof found === 'string' || !(await this.#isIgnored(found))) return found
    return { ...found, title: undefined, titleKind: undefined, recap: undefined, lastExchange: {} }
  }

  async #isIgnored({ cwd }: { cwd?: string }): Promise<boolean> {
    await this.ignoring?.followLinksIn(cwd)
    return this.ignoring?.hidesFolder(cwd) ?? false
  }

  async #find(sought: Sought, isRoutine: boolean): Promise<Transcript | 'missing' | 'unknown'> {
    const { agent, sessionId } = sought
    const account = this.accountOf(sought) ?? ''
    const told = sought.transcriptPath ?? (sessionId.startsWith('/') ? sessionId : undefined)
    const [key, at] = [`${agent} ${account} ${sessionId}`, Date.now()]
    const last = isRoutine ? this.#remembered.get(key) : undefined
    const times = await Promise.all(last?.sources.map((path) => files.writtenAt(path)) ?? [])
    if (last && times.every((time) => time < last.at - clockStepMs)) return last.answer

    const moved = this.movedStoresOf({ agent, account, env: sought.env })
    // These fail soon on a mount that hangs, where the worker would keep all other callers waiting.
    const places = [told ?? [], this.storesOf(sought), moved].flat()
    if (!(await Promise.all(places.map((place) => files.exists(place)))).includes(true)) return 'missing'
    if (formsOf(agent).length === 0) return { agent, account, sessionId, path: told ?? '', lastExchange: {} }
    const found = await this.#ask('find', { agent, account, moved }, sessionId, told ?? '')
    if (found === 'unknown') return found
    const { transcript: answer, sources } =
      found === 'missing' ? { transcript: found, sources: places } : found
    if (this.#remembered.size >= mostRemembered) this.#remembered.clear()
    if (isRoutine) this.#remembered.set(key, { at, sources, answer })
    else this.#remembered.delete(key)
    return answer
  }

  #ask<Method extends keyof TranscriptReader>(method: Method, ...args: Parameters<TranscriptReader[Method]>) {
    return this.worker.call(method, args) as Promise<ReturnType<TranscriptReader[Method]>>
  }
}
