import { Type } from 'typebox'
import { messageOf, nobodyListens } from '../../../common/errors.js'
import { internalPaths, type InternalRoutes, type RunningHerdr } from '../../../common/internal.js'
import { updateHookCopies } from '../../../common/shell-hooks.js'
import { reloadConfig, supportedVersionOf } from '../../herdr/administration.js'
import { HerdrTooOld } from '../../herdr/errors.js'
import { sessionSockets } from '../../herdr/sockets.js'
import type { Action, App, Context } from '../../http/context.js'
import { exactly } from '../../http/schemas.js'
import { createOffer } from './offer.js'

const FromHerdr = exactly({ herdrSocket: Type.String({ minLength: 1 }) })
/** Only the popup reads `retry`. */
const Report = exactly({ lines: Type.Array(Type.String()), retry: Type.Optional(Type.Object({})) })

/** By socket. herdr's own folder is read afresh, as a session may be seconds old or too old to watch. */
function herdrNames({ locations, sessions }: Context): Map<string, string> {
  return new Map([
    ...sessionSockets(locations.herdrConfig).map(
      ({ socket, session }) => [socket, session ? `local~${session}` : 'local'] as const,
    ),
    ...sessions.live().map(({ herdr, partition }) => [herdr.socket, partition.name] as const),
  ])
}

/** What setup, doctor and the popups ask of the server, and the `setup` key. Not part of the contract. */
export function addSetup(app: App, context: Context): Record<string, Action> {
  const offer = createOffer(context)
  app.addHook('onListen', async () => updateHookCopies(context.locations))

  app.post(
    internalPaths.askHerdrs,
    { schema: { hide: true, params: Type.Object({ errand: Type.Enum(['ping', 'reload']) }) } },
    async ({ params }) => {
      const answers = [...herdrNames(context)].map(async ([socket, name]): Promise<RunningHerdr[]> => {
        try {
          if (params.errand === 'ping') return [{ name, ...(await supportedVersionOf(socket)) }]
          await reloadConfig(socket)
          return [{ name }]
        } catch (error) {
          return nobodyListens(error)
            ? []
            : [{ name, problem: messageOf(error), isTooOld: error instanceof HerdrTooOld }]
        }
      })
      return (await Promise.all(answers)).flat()
    },
  )

  app.post(
    internalPaths.setupOffer,
    { schema: { hide: true, querystring: FromHerdr } },
    async ({ query }) => ({ mayStay: offer.mayStay(await context.sessions.onSocket(query.herdrSocket)) }),
  )

  app.post(
    internalPaths.moveReport,
    {
      schema: { hide: true, querystring: FromHerdr, body: Report },
    },
    async ({ query, body }): Promise<InternalRoutes['moveReport']['reply']> => {
      const { herdr } = await context.sessions.onSocket(query.herdrSocket)
      return {
        moved: await herdr.popups.replaceIfOutOfSight('report', { RETRACE_REPORT: JSON.stringify(body) }),
      }
    },
  )

  return { setup: async ({ herdr }) => void (await herdr.popups.open('setup')) }
}
