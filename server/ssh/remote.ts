import type { Readable } from 'node:stream'
import type { Static } from 'typebox'
import { Check } from 'typebox/schema'
import { Client, errors, Pool } from 'undici'
import { messageOf } from '../../common/errors.js'
import { faultOfShape } from '../../common/json-shape.js'
import type { Draft } from '../model/draft.js'
import { decodeDraft, draftOf } from '../store/drafts.js'
import { currentVersion, decode, type Format } from '../store/format.js'
import { recordsFormat } from '../store/formats.js'
import { BadReply, HostUnavailable, silenceIn } from './failures.js'
import {
  feedPath,
  heartbeatMs,
  ListingSchema,
  ReleaseSchema,
  type DocumentName,
  type Listing,
} from './feed.js'
import { largestReplyBytes, parse, textOf } from './replies.js'

const silenceMs = 3.5 * heartbeatMs

interface Sent {
  body?: string
  headers?: Record<string, string>
  timeoutMs?: number
}

const silentFor = (ms: number) => ({ headersTimeout: ms, bodyTimeout: ms })

function decoded<Data>(name: string, format: Format<Data>, content: Buffer | undefined): Data {
  try {
    return decode(format, `Its ${name} document`, textOf(content)).data
  } catch (error) {
    throw new BadReply(messageOf(error), { cause: error })
  }
}

/** A mirror stores its home's documents as they come, so both sides need one format. */
function requireOurFormat({ version, format }: Static<typeof ReleaseSchema>): void {
  const ours = currentVersion(recordsFormat)
  if (format === ours) return
  const [age, side] = format < ours ? ['older', 'there'] : ['newer', 'on this machine']
  throw new HostUnavailable(`Its retrace, ${version}, is ${age} than this one.`, `Upgrade retrace ${side}.`)
}

/** The retrace server at the far end of a tunnel. It never states our version, which would make an older one stop. */
export class Remote {
  readonly #pool: Pool
  readonly #socketPath: string
  readonly #signal: AbortSignal

  constructor(socketPath: string, signal: AbortSignal) {
    this.#pool = new Pool('http://localhost', {
      socketPath,
      connections: 32,
      maxResponseSize: largestReplyBytes,
    })
    this.#socketPath = socketPath
    this.#signal = signal
    signal.addEventListener('abort', () => void this.#pool.destroy())
  }

  /** A change may take minutes, as a restore does, so by default only the end of the link ends the wait for it. */
  async send(method: string, path: string, { timeoutMs = 0, ...content }: Sent = {}) {
    try {
      const { statusCode, body } = await this.#pool.request({
        method,
        path,
        ...content,
        ...silentFor(timeoutMs),
      })
      return { status: statusCode, body: Buffer.from(await body.arrayBuffer()) }
    } catch (error) {
      if (error instanceof errors.ResponseExceededMaxSizeError)
        throw new BadReply(`is larger than ${largestReplyBytes} bytes`)
      throw this.#unavailable(error)
    }
  }

  /** A reply of any length. It may be long in starting, so the end of the link is what ends that wait. */
  async download(path: string): Promise<{ status: number; body: Readable }> {
    const client = new Client('http://localhost', { socketPath: this.#socketPath })
    const request = { method: 'GET', path, signal: this.#signal, headersTimeout: 0, bodyTimeout: 60_000 }
    const reply = client.request(request)
    client.close().catch(() => undefined)
    const { statusCode, body } = await reply.catch((error: unknown) =>
      Promise.reject(this.#unavailable(error)),
    )
    return { status: statusCode, body }
  }

  /** The stream of changes, which fails when even its heartbeats stop. */
  async changes(): Promise<AsyncIterable<Buffer>> {
    const { statusCode, body } = await this.#pool.request({
      method: 'GET',
      path: `${feedPath}/changes`,
      ...silentFor(silenceMs),
    })
    // The link may end before anyone reads the stream, and the reader then gets the error.
    body.on('error', () => undefined)
    if (statusCode === 200) return body
    throw new HostUnavailable(`Its retrace answered ${statusCode}.`, 'Upgrade retrace there.')
  }

  async listing(): Promise<Listing> {
    const listing = parse(await this.#read(feedPath))
    if (Check(ReleaseSchema, listing)) requireOurFormat(listing)
    if (Check(ListingSchema, listing)) return listing
    throw new HostUnavailable(
      'Its answer is not a list of partitions that this retrace can read.',
      'Upgrade retrace there.',
    )
  }

  /** Checked just as a file of our own is. */
  async document<Data>(uid: string, name: DocumentName, format: Format<Data>): Promise<Data> {
    return decoded(name, format, await this.#read(`${feedPath}/${uid}/${name}`))
  }

  /** A page of what has ended, or an index of pages. Nothing if it has been replaced. */
  async ended<Data>(uid: string, name: string, format: Format<Data>): Promise<Data | undefined> {
    const content = await this.#read(`${feedPath}/${uid}/ended/${name}`)
    return content && decoded('ended', format, content)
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
    const { status, body } = await this.send('GET', path, { timeoutMs: silenceMs })
    if (status === 200 || status === 404) return status === 200 ? body : undefined
    throw new HostUnavailable(`Its retrace answered ${status}.`)
  }

  #unavailable(error: unknown): HostUnavailable {
    return (
      silenceIn(error) ?? new HostUnavailable(messageOf(this.#signal.aborted ? this.#signal.reason : error))
    )
  }
}
