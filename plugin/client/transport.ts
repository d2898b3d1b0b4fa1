import type * as Http from 'node:http'
import { createRequire } from 'node:module'
import { assertSocketFolderIsOurs, type Locations } from '../../common/locations.js'
import { version, versionHeader } from '../../common/release.js'

export const origin = 'http://localhost'

/** The server answers within 5 s even when herdr does not, unless it has panes to create. */
const longestReadMs = 8000
const longestChangeMs = 600_000

export interface Call {
  method: string
  body?: string
  headers?: Record<string, string>
  signal?: AbortSignal
  /** Whether the server answers at once. That is the default for most GETs. */
  isQuick?: boolean
  /** Off for a call that must not make an older server make way. */
  statesVersion?: boolean
}

export type Reply = Pick<Response, 'ok' | 'status' | 'text' | 'json'>
export type Transport<Answer extends Reply = Reply> = (url: string, call: Call) => Promise<Answer>

/** These wait for a change, for workers and other hosts, or for a restore. */
const waitingReads = ['/v1/changes', '/v1/search', '/v1/panes']

export const noReplyWithin = (ms: number) => new Error(`no reply within ${ms / 1000} s`)

/** What every transport checks, sends and waits for. */
export function prepare(
  locations: Locations,
  url: string,
  { method, headers, signal, statesVersion = true, isQuick }: Call,
) {
  assertSocketFolderIsOurs(locations)
  const address = new URL(url, origin)
  const waits = method !== 'GET' || waitingReads.includes(address.pathname)
  return {
    address,
    headers: statesVersion ? { ...headers, [versionHeader]: version } : headers,
    signal,
    timeout: (isQuick ?? !waits) ? longestReadMs : longestChangeMs,
  }
}

/** Plain HTTP over the server's Unix socket. Loading fetch would take longer than a whole command does. */
export function createTransport(locations: Locations): Transport {
  // An `import` reads every export, and from Node 22 on some of them load fetch.
  const { request } = createRequire(import.meta.url)('node:http') as typeof Http
  return (url, call) =>
    new Promise((resolve, reject) => {
      const { address, ...options } = prepare(locations, url, call)
      // As fetch reports a failure of the network.
      const fail = (cause: Error) => reject(new TypeError('request failed', { cause }))
      const wire = {
        ...options,
        method: call.method,
        socketPath: locations.socket,
        agent: false,
        // Otherwise Node works out a TLS name, which costs a large regular expression's compilation.
        servername: '',
      }
      const sent = request(address, wire)
      sent.on('error', fail)
      sent.on('timeout', () => sent.destroy(noReplyWithin(options.timeout)))
      sent.on('response', (response) => {
        let text = ''
        response.setEncoding('utf8').on('error', fail)
        response.on('data', (chunk: string) => (text += chunk))
        response.on('end', () => resolve(replyOf(response.statusCode ?? 0, text)))
      })
      // Node would send the body of a DELETE with nothing to say where it ends.
      if (call.body) sent.setHeader('content-length', Buffer.byteLength(call.body))
      sent.end(call.body)
    })
}

function replyOf(status: number, text: string): Reply {
  return { status, ok: status < 300, text: async () => text, json: async () => JSON.parse(text) as unknown }
}
