import type { Static } from 'typebox'
import type { Host } from '../../ssh/list.js'
import type { App, Context } from '../../http/context.js'
import { Problem } from '../../http/problem.js'
import { isoTime, noContent } from '../../http/schemas.js'
import { feedRoutes } from './feed-routes.js'
import * as schemas from './schemas.js'

const mostHosts = 64
const path = '/v1/hosts'
const tags = ['hosts']

function describe({ hosts, catalog }: Context, { name, target }: Host): Static<typeof schemas.Host> {
  const link = hosts.linkOf(name)
  const mirrors = catalog.all().filter(({ records: { data } }) => {
    const { mirror } = data
    return mirror && !mirror.retired && (mirror.host === name || mirror.server === catalog.servers.get(name))
  })
  const syncedAt =
    link?.heardAt ?? Math.max(0, ...mirrors.map(({ records }) => records.data.mirror?.syncedAt ?? 0))
  return {
    name,
    target,
    status: link?.remote ? 'live' : 'offline',
    version: link?.version,
    syncedAt: syncedAt > 0 ? isoTime(syncedAt) : undefined,
    problem: link?.problems.join(' ') || undefined,
    fix: link?.failure?.fix,
    partitions: mirrors.map((mirror) => mirror.name),
  }
}

export function hostRoutes(app: App, context: Context): void {
  const { hosts } = context
  feedRoutes(app, context)

  app.get(
    path,
    {
      schema: {
        tags,
        operationId: 'listHosts',
        summary: 'List the SSH hosts',
        response: { 200: schemas.HostList },
      },
    },
    async () => ({ items: hosts.all().map((host) => describe(context, host)) }),
  )

  app.put(
    `${path}/:name`,
    {
      schema: {
        tags,
        operationId: 'putHost',
        summary: 'Add a host, or try it again',
        description:
          'Answers after the first attempt. A host that cannot be reached is kept, with its `problem`.',
        params: schemas.HostParams,
        body: schemas.HostRequest,
        response: { 200: schemas.Host, 201: schemas.Host },
      },
    },
    async ({ params: { name }, body }, reply) => {
      const known = hosts.all().find((host) => host.name === name)
      const { target = known?.target ?? name } = body
      const fault = schemas.faultOfHost(name, target)
      if (fault) throw new Problem('invalid_request', fault)
      if (!known && hosts.all().length >= mostHosts)
        throw new Problem('too_many_hosts', `A server keeps ${mostHosts} hosts. Remove one first.`)
      const link = await hosts.put(name, target)
      await link.tried
      // On a link that stood already, a mirror may be behind for a reason that has passed.
      if (link.problems.length > 0) await link.sync()
      return reply.code(known ? 200 : 201).send(describe(context, { name, target }))
    },
  )

  app.delete(
    `${path}/:name`,
    {
      schema: {
        tags,
        operationId: 'deleteHost',
        summary: 'Remove a host, if it is listed. Its mirrors stay',
        params: schemas.HostParams,
        response: noContent,
      },
    },
    async ({ params }, reply) => {
      await hosts.remove(params.name)
      return reply.code(204).send(null)
    },
  )
}
