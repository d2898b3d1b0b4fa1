import type { FastifyReply, FastifyRequest } from 'fastify'
import { messageOf } from '../../../common/errors.js'
import { requirePartition, type App, type Context } from '../../http/context.js'
import { callersPartitionHeader, type Forwarding } from '../../http/forwarding.js'
import { homeFor, requireOnline, type Home } from '../../http/homes.js'
import { describePartition } from '../../http/partitions.js'
import { Problem } from '../../http/problem.js'
import { mirrorName } from '../../model/mirror.js'
import { parse } from '../../ssh/replies.js'
import { packSource, sourceOf } from '../../store/restore-source.js'
import { withTimeout } from '../../timing/timeout.js'

/** A slow copy of something else must not hold back an acknowledgement. */
const longestCatchUpMs = 5000

/** Sends each write or action on a mirror to its home, and each read that a mirror cannot answer. */
export function addForwarding(app: App, context: Context): void {
  app.addHook('onRoute', ({ method, url, config }) => {
    if (method === 'GET' && url.split('/').includes(':partition') && !config?.forwarding)
      throw new Error(`GET ${url} must say whether a mirror can answer it: give it a forwarding config.`)
  })
  app.addHook('preHandler', forwardToHome(context))
}

function forwardToHome(context: Context) {
  return async (request: FastifyRequest, reply: FastifyReply) => {
    const { method, routeOptions } = request
    const { forwarding = { runs: 'home' } } = routeOptions.config
    const params = request.params as Record<string, string>
    const { partition: address } = params
    if (address === undefined || forwarding.runs === 'here') return undefined
    const home = homeFor(context, address)
    if (!home) return undefined

    const { host } = home
    const { link, remote } = requireOnline(home)
    const sent = await translated(
      context,
      home,
      routeOptions.url ?? '',
      forwarding,
      request.body as Record<string, unknown> | undefined,
    )
    const path = sent.route.replace(/:(\w+)/g, (_, name: string) =>
      encodeURIComponent(name === 'partition' ? home.address : (params[name] ?? '')),
    )
    const query = new URLSearchParams(request.query as Record<string, string>).toString()
    const { status, answer } = await remote
      .send(method === 'HEAD' ? 'GET' : method, query ? `${path}?${query}` : path, {
        body: JSON.stringify(sent.body),
        headers: { [callersPartitionHeader]: encodeURI(address) },
      })
      .then(({ status, body }) => ({ status, answer: status === 204 ? undefined : (parse(body) as object) }))
      .catch((error: unknown) => {
        // Heartbeats can outlive the way in for new requests. A failed sync makes a new link.
        void link.sync()
        throw new Problem(
          'partition_offline',
          `${host} did not answer, so this may or may not be done. ${messageOf(error)}`,
        )
      })

    // Whoever reads next, also after a conflict, finds what the home has now.
    if (method !== 'GET') await withTimeout(link.sync(), longestCatchUpMs)
    void reply.code(status)
    if (status >= 400) return reply.type('application/problem+json').send(JSON.stringify(answer))
    if (forwarding.reply === 'partition')
      return reply.send(describePartition(context, requirePartition(context, address)))
    const { partition } = (answer ?? {}) as { partition?: unknown }
    return reply.send(
      forwarding.reply === 'namesPartition' && typeof partition === 'string'
        ? { ...answer, partition: mirrorName(host, partition) }
        : answer,
    )
  }
}

/** A partition that the body names has another name there, or is not there at all. */
async function translated(
  context: Context,
  home: Home,
  route: string,
  { hasTarget, routeWithSource }: Forwarding,
  body?: Record<string, unknown>,
) {
  const { toPartition, fromPartition, only } = (body ?? {}) as {
    toPartition?: string
    fromPartition?: string
    only?: string[]
  }
  const isThere = (address: string) => {
    const mirror = context.catalog.find(address)?.records.data.mirror
    return (
      mirror?.host === home.host || (!!mirror && mirror.server === context.catalog.servers.get(home.host))
    )
  }
  if (hasTarget && toPartition !== undefined) {
    const target = requirePartition(context, toPartition)
    if (!isThere(toPartition)) throw new Problem('read_only', `${target.name} is not on ${home.host}.`)
    return { route, body: { ...body, toPartition: target.records.data.mirror?.homeUid } }
  }
  if (!routeWithSource || fromPartition === undefined) return { route, body }
  const source = await sourceOf(requirePartition(context, fromPartition), isThere(fromPartition), only)
  return {
    route: routeWithSource,
    body: { request: body, source: packSource(source) },
  }
}
