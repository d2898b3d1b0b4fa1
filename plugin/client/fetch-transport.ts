import { Agent, fetch, type Response } from 'undici'
import { codeOf } from '../../common/errors.js'
import type { Locations } from '../../common/locations.js'
import { noReplyWithin, prepare, type Transport } from './transport.js'

/** fetch over the server's Unix socket. */
export function createFetchTransport(locations: Locations): Transport<Response> {
  const agents = new Map<number, Agent>()
  return async (url, call) => {
    const { address, headers, signal, timeout } = prepare(locations, url, call)
    // No keep-alive, so that the process ends with its last reply and never reuses a stopped server's connection.
    const dispatcher =
      agents.get(timeout) ??
      new Agent({ connect: { socketPath: locations.socket }, pipelining: 0, headersTimeout: timeout })
    agents.set(timeout, dispatcher)
    return fetch(address, { method: call.method, body: call.body, headers, signal, dispatcher }).catch(
      (error: unknown) => {
        if (codeOf(error) !== 'UND_ERR_HEADERS_TIMEOUT') throw error
        throw new TypeError('fetch failed', { cause: noReplyWithin(timeout) })
      },
    )
  }
}
