// What the package exports to other programs.
import createClient from 'openapi-fetch'
import { locate, type Locations } from '../../common/locations.js'
import type { paths } from './api.js'
import { createFetchTransport } from './fetch-transport.js'
import { reachServerBy } from './server.js'
import { origin } from './transport.js'

export { bodyOf, ProblemError, type Schemas } from './client.js'

export type Client = ReturnType<typeof connect>

/** The typed client of `openapi.yaml`. It starts the server when needed, and throws problems as `ProblemError`. */
export function connect(locations: Locations = locate()) {
  const call = reachServerBy(createFetchTransport(locations), locations)
  return createClient<paths>({
    baseUrl: origin,
    fetch: async (request) =>
      (await call(request.url, {
        method: request.method,
        body: (await request.text()) || undefined,
        headers: Object.fromEntries(request.headers),
        signal: request.signal,
      })) as Response,
  })
}
