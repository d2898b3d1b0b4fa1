import pLimit, { type LimitFunction } from 'p-limit'
import type { Session } from '../../sessions/session.js'

const turns = new WeakMap<Session, LimitFunction>()

/** Recoveries take turns until their panes exist, so that quick presses undo closes in order. None waits for another's git. */
export function takeTurn(session: Session): Promise<() => void> {
  const inTurn = turns.get(session) ?? pLimit(1)
  turns.set(session, inTurn)
  return new Promise((granted) => void inTurn(() => new Promise<void>((end) => granted(end))))
}
