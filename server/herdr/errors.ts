/** herdr gave no usable answer, so nothing is known: what was asked for may or may not exist. */
export class HerdrUnavailable extends Error {}

export class HerdrTooOld extends Error {}

/** herdr answered, and the answer was no. */
export class HerdrRefusal extends Error {
  readonly code: string

  constructor(method: string, { code, message }: { code: string; message: string }) {
    super(`herdr refused ${method}: ${message}`)
    this.code = code
  }
}

/** For `.catch()`: herdr's word that a workspace, tab or pane does not exist reads as nothing. */
export function ignoreNotFound(error: unknown): undefined {
  if (error instanceof HerdrRefusal && /^(workspace|tab|pane)_not_found$/.test(error.code)) return undefined
  throw error
}
