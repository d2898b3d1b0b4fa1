export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** The `code` of a system error, also when fetch has wrapped it. */
export function codeOf(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined
  return (error as NodeJS.ErrnoException).code ?? codeOf(error.cause)
}

/** Whether a failed connection proves that nobody listens on the socket. */
export function nobodyListens(error: unknown): boolean {
  return codeOf(error) === 'ENOENT' || codeOf(error) === 'ECONNREFUSED'
}

/** For `.catch()`: a missing file reads as nothing, and any other failure stays one. */
export function ignoreMissing(error: unknown): undefined {
  if (codeOf(error) !== 'ENOENT') throw error
  return undefined
}

/** `ignoreMissing`, for a call that is synchronous. */
export function unlessMissing<Result>(work: () => Result): Result | undefined {
  try {
    return work()
  } catch (error) {
    return ignoreMissing(error)
  }
}
