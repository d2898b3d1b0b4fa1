import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { version } from '../../../common/release.js'
import type { Context } from '../../http/context.js'
import type { Session } from '../../sessions/session.js'
import { runningBuild } from './handover.js'

export type Presence = ReturnType<typeof createPresence>

/** Every process ignores this signal by default, so one that has inherited a dead server's pid is safe. */
const hookSignal = 'SIGURG'

/**
 * Lets the focus hook finish with shell builtins alone. For each watched herdr there is a file, at the
 * socket's own path under `watching/`, that holds our pid, version and build. The hook signals that pid,
 * which both proves that we are alive and tells us that the focus has just moved.
 */
export function createPresence({ sessions, locations }: Context) {
  const announced = new Map<string, Session>()
  const onSignal = () => new Set(announced.values()).forEach((session) => session.noteHook())

  const announce = (session: Session, socket: string) => {
    const file = join(locations.watching, resolve('/', socket))
    if (announced.get(file) === session) return
    announced.set(file, session)
    session.once('ended', () => {
      announced.delete(file)
      attempt(session, () => rmSync(file, { force: true }))
    })
    attempt(session, () => {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
      writeFileSync(file, `${process.pid} ${version} ${runningBuild}\n`, { mode: 0o600 })
    })
  }

  sessions.on('attached', (session) => announce(session, session.herdr.socket))
  process.on(hookSignal, onSignal)
  return { announce, close: () => void process.off(hookSignal, onSignal) }
}

/** Without the file, hooks reach us by a request instead. */
function attempt(session: Session, change: () => void): void {
  try {
    change()
  } catch (error) {
    session.logFailure(error)
  }
}
