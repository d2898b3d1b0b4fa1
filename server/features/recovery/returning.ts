import type { Session } from '../../sessions/session.js'

/** The panes that a reopen or restore is bringing back, from its plan until their programs have started. */
export class Returning {
  readonly #idsBySession = new WeakMap<Session, Set<string>>()

  readonly has = (session: Session, paneId: string): boolean => this.#idsIn(session).has(paneId)

  async during<Result>(session: Session, paneIds: string[], work: () => Promise<Result>): Promise<Result> {
    const ids = this.#idsIn(session)
    for (const id of paneIds) ids.add(id)
    try {
      return await work()
    } finally {
      for (const id of paneIds) ids.delete(id)
    }
  }

  #idsIn(session: Session): Set<string> {
    const ids = this.#idsBySession.get(session) ?? new Set()
    this.#idsBySession.set(session, ids)
    return ids
  }
}
