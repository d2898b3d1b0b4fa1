import { Type, type Static } from 'typebox'
import { LaunchSchema } from './launch.js'
import { ProgramSchema } from './program.js'
import { storedTime } from './time.js'

/** A job of a pane's shell that is not in its foreground now. */
const JobSchema = Type.Object({
  /**
   * - `aside`: it is suspended, or runs in the background.
   * - `ended`: it has just ended, and a shutdown may have done that. It is dropped once herdr has outlived it.
   * - `lacking`: it went with its pane or its herdr, and has not been brought back.
   */
  state: Type.Enum(['aside', 'ended', 'lacking']),
  program: ProgramSchema,
  /** When it ended. */
  at: Type.Optional(storedTime),
  /**
   * Without one, it may have finished.
   * - `cut off`: it is known not to have finished.
   * - `wanted`: it was saved, or its pane was there for it. That is enough to view or resume, and not for an approval.
   */
  proof: Type.Optional(Type.Enum(['cut off', 'wanted'])),
  wasAside: Type.Optional(Type.Boolean()),
})

/** A launch that waits in its pane until the user asks for it. */
const OfferSchema = Type.Object({
  state: Type.Literal('offered'),
  id: Type.String(),
  launch: LaunchSchema,
  at: storedTime,
  /** `restore` left it in place of a job, the user `chose` it from a search, or it wakes a `parked` agent. */
  origin: Type.Enum(['restore', 'chosen', 'parked']),
  reason: Type.Optional(Type.String()),
  /** The conversation that it resumes. */
  conversationId: Type.Optional(Type.String()),
  /** The pid of the last shell that showed the offer. A pane's next shell shows it again. */
  shownIn: Type.Optional(Type.Integer()),
  /** Something else has run in the pane since, or a newer offer has gone, so it runs only when it is named. */
  isPassed: Type.Optional(Type.Boolean()),
})

/** All that a pane should run, besides what is in its foreground. Each kind is listed newest first. */
export const ToRunSchema = Type.Array(Type.Union([JobSchema, OfferSchema]))

export type Job = Static<typeof JobSchema>
export type Offer = Static<typeof OfferSchema>
