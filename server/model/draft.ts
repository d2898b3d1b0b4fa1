import { Type, type Static } from 'typebox'

export const hashPattern = /^[\da-f]{64}$/

/** A reference to a draft's file, with that file's size. */
export const DraftSchema = Type.Object({
  hash: Type.String({ pattern: hashPattern.source }),
  size: Type.Integer(),
})

export type Draft = Static<typeof DraftSchema>
