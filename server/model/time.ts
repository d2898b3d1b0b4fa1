import { Type } from 'typebox'

/** Milliseconds since 1970, up to the end of the year 9999, which is the last that RFC 3339 can spell. */
export const storedTime = Type.Number({ minimum: 0, maximum: Date.UTC(10_000, 0) - 1 })
