import { fastifySSE } from '@fastify/sse'
import type {} from '@fastify/swagger'
import type { TypeBoxTypeProvider } from '@fastify/type-provider-typebox'
import Fastify, { LogController, type FastifyBaseLogger } from 'fastify'
import { addConversations } from './features/conversations/index.js'
import { editorRoutes } from './features/editors/routes.js'
import { createHistory } from './features/history/history.js'
import { historyRoutes } from './features/history/routes.js'
import { inboxRoutes } from './features/inbox/routes.js'
import { addForwarding } from './features/hosts/forward.js'
import { hostRoutes } from './features/hosts/routes.js'
import { importRoutes } from './features/imports/routes.js'
import { addKeeping } from './features/keeping/index.js'
import { mcpRoutes } from './features/mcp/routes.js'
import { keepOutput } from './features/output/index.js'
import { ChangeLog } from './features/partitions/change-log.js'
import { changeRoute } from './features/partitions/changes.js'
import { eventRoutes } from './features/partitions/events.js'
import { partitionRoutes } from './features/partitions/routes.js'
import { addPlaces } from './features/places/routes.js'
import { addRecovery } from './features/recovery/index.js'
import { addSearch } from './features/search/index.js'
import { Journal } from './features/search/journal.js'
import { announceSettings } from './features/settings/announce.js'
import { addSetup } from './features/setup/routes.js'
import { showRoutes } from './features/show/routes.js'
import { statusRoutes } from './features/status/routes.js'
import { tabRoutes } from './features/tabs/routes.js'
import { addUnread } from './features/unread/index.js'
import { workspaceRoutes } from './features/workspaces/routes.js'
import { bodyLimit, readBodiesAsJson } from './http/bodies.js'
import { compilersOnFirstUse } from './http/compilers.js'
import type { App, Context } from './http/context.js'
import { refuseUnreadable, sendProblem } from './http/errors.js'
import { createGate } from './http/gate.js'
import { Problem } from './http/problem.js'
import { namedSchemas } from './http/schemas.js'
import type { PaneKey } from './search/tables/commands.js'
import { unwritable } from './store/disk.js'

export interface AppOptions {
  log: FastifyBaseLogger
  /** Admits requests on the loopback port. */
  token?: () => string | undefined
  /** Runs before any route exists, which is when the contract generator must start listening. */
  beforeRoutes?: (app: App) => Promise<void>
}

/** Builds the HTTP app. It neither listens nor starts watching herdr. */
export async function buildApp(context: Context, { log, token, beforeRoutes }: AppOptions): Promise<App> {
  const app = Fastify({
    loggerInstance: log,
    logController: new LogController({ disableRequestLogging: true }),
    bodyLimit,
    routerOptions: { maxParamLength: 16_384 },
    // The gate answers instead, with a problem that tells clients it is safe to try again.
    return503OnClosing: false,
    frameworkErrors: (error, request, reply) => void sendProblem(error, request, reply),
    clientErrorHandler: refuseUnreadable,
    ajv: { customOptions: { coerceTypes: false, removeAdditional: false } },
    schemaController: { compilersFactory: compilersOnFirstUse },
  }).withTypeProvider<TypeBoxTypeProvider>()

  for (const schema of namedSchemas) app.addSchema(schema)
  readBodiesAsJson(app)
  app.addHook('onRequest', createGate(context.lifecycle, token))
  addForwarding(app, context)
  app.setErrorHandler(sendProblem)
  app.setNotFoundHandler(({ method, url }) => {
    throw new Problem('route_not_found', `There is no ${method} ${url}. GET /openapi.yaml lists the routes.`)
  })
  await app.register(fastifySSE)
  await beforeRoutes?.(app)

  // These hooks run last to first, so the features write what they hold before the workers end.
  app.addHook('onClose', () =>
    Promise.all([context.transcripts, ...Object.values(context.searchFiles)].map((each) => each.close())),
  )
  const history = createHistory(context)
  const journal = new Journal(context)
  const output = keepOutput(app, context, journal)
  const places = addPlaces(app, context, history)
  const search = addSearch(app, context, { journal, output, places: places.list })
  const { whileParking, ...aboutCopies } = addKeeping(app, context, search.accounts)
  const setup = addSetup(app, context)
  statusRoutes(app, context, {
    ...setup,
    ...aboutCopies,
    indexing: () => search.indexing(),
    unreadableTranscripts: (waits) => search.unreadableTranscripts(waits),
  })
  partitionRoutes(app, context)
  const changes = new ChangeLog(context)
  eventRoutes(app, context, changes)
  changeRoute(app, context, changes)
  hostRoutes(app, context)
  announceSettings(context)
  workspaceRoutes(app, context)
  tabRoutes(app, context)
  historyRoutes(app, context, history)
  importRoutes(app, context)
  const recoveryActions = addRecovery(app, context)
  const conversationActions = addConversations(app, { ...context, whileParking }, search)
  const { resolve } = search
  const outputs = { ...output, commandsIn: (pane: PaneKey) => journal.inPane(pane) }
  const read = showRoutes(app, context, resolve, outputs)
  const unread = addUnread(app, context, { resolve, goTo: history.goTo, journal })
  mcpRoutes(app, context, {
    ...outputs,
    resolve,
    read,
    search: search.here,
    nameOf: search.nameOf,
    unread: unread.list,
  })
  editorRoutes(app, context, {
    tell: (partition, show) => changes.show(partition, show),
  })
  inboxRoutes(
    app,
    context,
    {
      ...history.actions,
      ...recoveryActions,
      ...conversationActions,
      ...unread.actions,
      ...places.actions,
      ...setup.actions,
    },
    places.firstFrame,
  )

  app.addHook('onClose', () => history.removeMarkers())
  // Last, since every store has to be ready for it.
  app.addHook('onReady', () =>
    context.forgetting.finish().catch((error: unknown) => void context.warnings.push(unwritable(error))),
  )
  await app.ready()
  return app
}
