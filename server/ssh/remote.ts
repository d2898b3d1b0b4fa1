import { once } from 'node:events'
import { Agent, request, type IncomingMessage } from 'node:http'
import { Check } from 'typebox/schema'
import { messageOf } from '../../common/errors.js'
import { faultOfShape } from '../../common/json-shape.js'
import type { Draft } from '../model/draft.js'
import { decodeDraft, draftOf } from '../store/drafts.js'
import { decode, type Format } from '../store/format.js'
import { BadReply, HostUnavailable } from './failures.js'
import { feedPath, heartbeatMs, ListingSchema, type DocumentName, type Listing } from './feed.js'

const largestReplyBytes = 128 * 1024 * 1024
const silenceMs = 3.5 * heartbeatMs
const storedShape = { depth: 512, values: 5_000_000 }

/** The retrace server at the far end of a tunnel. It never states our version, which would make an older one stop. */
export class Remote {
  readonly #socket: string
  readonly #signal: AbortSignal
  readonly #agent = new Agent({ keepAlive: true, maxSockets: 32, timeout: 30_000 })

  constructor(socket: string, signal: AbortSignal) {
    this.#socket = socket
    this.#signal = signal
    signal.addEventListener('abort', () => this.#agent.destroy())
  }

  /** A change may take minutes, as a restore does, so only the end of the link ends the wait for it. */
  async send(method: string, path: string, body?: string, timeoutMs = 0) {
    try {
      const response = await this.#open(method, path, body, timeoutMs)
      const chunks: Buffer[] = []
      let size = 0
      for await (const chunk of response as AsyncIterable<Buffer>) {
        if ((size += chunk.length) > largestReplyBytes)
          throw new BadReply(`is larger than ${largestReplyBytes} bytes`)
        chunks.push(chunk)
      }
      return { status: response.statusCode ?? 0, body: Buffer.concat(chunks) }
    } catch (error) {
      throw error instanceof BadReply ? error : this.#unavailable(error)
    }
  }

  /** The stream of changes, which fails when even its heartbeats stop. */
  async changes(): Promise<AsyncIterable<Buffer>> {
    const response = await this.#open('GET', `${feedPath}/changes`, undefined, silenceMs)
    if (response.statusCode === 200) return response
    throw new HostUnavailable(`Its retrace answered ${response.statusCode}.`, 'Upgrade retrace there.')
  }

  async listing(): Promise<Listing> {
    const listing = parse(await this.#read(feedPath))
    if (!Check(ListingSchema, listing)) throw new BadReply('is not a list of partitions')
    return listing
  }

  /** Checked and migrated just as a file of our own is. */
  async document<Data>(uid: string, name: DocumentName, format: Format<Data>): Promise<Data> {
    const content = await this.#read(`${feedPath}/${uid}/${name}`)
    try {
      return decode(format, `Its ${name} document`, textOf(content)).data
    } catch (error) {
      throw new BadReply(messageOf(error), { cause: error })
    }
  }

  /** Nothing if it is no longer there. */
  async draft(uid: string, { hash }: Draft): Promise<Buffer | undefined> {
    const content = await this.#read(`${feedPath}/${uid}/drafts/${hash}`)
    if (!content) return undefined
    if (draftOf(content).hash !== hash || faultOfShape(content)) throw new BadReply('has a garbled draft')
    decodeDraft(content)
    return content
  }

  async #read(path: string): Promise<Buffer | undefined> {
    const { status, body } = await this.send('GET', path, undefined, silenceMs)
    if (status === 200 || status === 404) return status === 200 ? body : undefined
    throw new HostUnavailable(`Its retrace answered ${status}.`)
  }

  async #open(
    method: string,
    path: string,
    body: string | undefined,
    timeout: number,
  ): Promise<IncomingMessage> {
    this.#signal.throwIfAborted()
    // Node would send the body of a DELETE without it.
    const headers = body === undefined ? {} : { 'content-length': Buffer.byteLength(body) }
    const sent = request({ socketPath: this.#socket, agent: this.#agent, method, path, headers })
    let response: IncomingMessage | undefined = undefined
    sent.setTimeout(timeout, () =>
      (response ?? sent).destroy(new HostUnavailable('It has stopped answering.')),
    )
    sent.on('error', () => undefined).end(body)
    ;[response] = (await once(sent, 'response', { signal: this.#signal })) as [IncomingMessage]
    return response
  }

  #unavailable(error: unknown): HostUnavailable {
    return new HostUnavailable(messageOf(this.#signal.aborted ? this.#signal.reason : error))
  }
}

function textOf(content: Buffer | undefined): string {
  const fault = content ? faultOfShape(content, storedShape) : 'is missing'
  if (fault) throw new BadReply(fault)
  return String(content)
}

export function parse(content: Buffer | undefined): unknown {
  const text = textOf(content)
  try {
    return JSON.parse(text)
  } catch {
    throw new BadReply('is not JSON')
  }
}
