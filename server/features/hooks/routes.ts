import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { Type } from 'typebox'
import type { Action, App, Context } from '../../http/context.js'
import { toProblem } from '../../http/errors.js'
import { exactly } from '../../http/schemas.js'
import { show } from '../../sessions/notices.js'
import { makeWayForReinstalls } from './handover.js'
import type { Presence } from './presence.js'

/** A long restore goes on by itself, and reports on screen, after the key's command has ended. */
const longestPressMs = 5000

// In the query, because curl can escape that for `plugin/launch` and a shell cannot write JSON safely.
const Caller = exactly({
  herdrSocket: Type.String({ minLength: 1 }),
  herdrPaneId: Type.Optional(Type.String()),
  build: Type.Optional(Type.String()),
})

/** What herdr's hooks and keys call. Not part of the contract. */
export function hookRoutes(
  app: App,
  context: Context,
  actions: Record<string, Action>,
  presence: Presence,
): void {
  const { sessions } = context
  let warningsShown = 0
  makeWayForReinstalls(app, context)
  // For `plugin/find-node`: a package from npm does not know which Node installed it.
  app.addHook('onListen', async () =>
    writeFileSync(join(context.locations.home, 'node-path'), `${process.execPath}\n`, { mode: 0o600 }),
  )

  const sessionOf = async (herdrSocket: string) => {
    const session = await sessions.onSocket(herdrSocket)
    session.pluginEnabled = true
    presence.announce(session, herdrSocket)
    return session
  }

  app.post('/internal/hook', { schema: { hide: true, querystring: Caller } }, async ({ query }, reply) => {
    const session = await sessionOf(query.herdrSocket)
    session.noteHook()
    // Nobody reads the output of a server that a hook started.
    const [warning, ...others] = context.warnings.slice(warningsShown)
    warningsShown = context.warnings.length
    const message = others.length > 0 ? `${warning} "retrace status" has more.` : warning
    if (message) await show(session.herdr, { message, isFailure: true }).catch(session.logFailure)
    return reply.code(204).send()
  })

  app.post(
    '/internal/actions/:action',
    {
      schema: {
        hide: true,
        querystring: Caller,
        params: Type.Object({ action: Type.Enum(Object.keys(actions)) }),
      },
    },
    async ({ query, params, log }, reply) => {
      const session = await sessionOf(query.herdrSocket)
      const finished = actions[params.action]?.(session, query.herdrPaneId)
        .catch((error: unknown) => {
          log.warn(error, `${params.action} failed`)
          return { message: toProblem(error).message, isFailure: true }
        })
        // Not awaited: a stalled herdr must not hold the press, and it shows the notice when it wakes.
        .then((notice) => void (notice && show(session.herdr, notice).catch(session.logFailure)))
      await Promise.race([finished, delay(longestPressMs, undefined, { ref: false })])
      return reply.code(204).send()
    },
  )
}
