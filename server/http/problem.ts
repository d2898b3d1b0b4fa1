import { STATUS_CODES } from 'node:http'
import { Type, type Static } from 'typebox'

/** Every `code` that a client can meet, with its status. Codes are part of the contract. */
export const problemStatuses = {
  invalid_request: 400,
  invalid_json: 400,
  directory_missing: 400,
  program_not_found: 400,
  unauthorized: 401,
  forbidden: 403,
  route_not_found: 404,
  partition_not_found: 404,
  record_not_found: 404,
  key_not_found: 404,
  pane_not_found: 404,
  workspace_not_found: 404,
  loss_not_found: 404,
  save_not_found: 404,

  not_a_herdr_session: 409,
  partition_live: 409,
  record_not_open: 409,
  record_not_closed: 409,
  revision_conflict: 409,
  too_many_saves: 409,
  too_many_hosts: 409,
  key_taken: 409,
  read_only: 409,
  not_resumable: 409,
  resume_failed: 409,
  transcript_missing: 409,
  transcript_unreadable: 409,
  agent_not_idle: 409,
  conversation_running: 409,
  not_carried: 409,
  cursor_expired: 410,
  body_too_large: 413,
  draft_too_large: 413,
  data_too_large: 413,
  partition_full: 413,
  upgrade_required: 426,
  internal_error: 500,
  herdr_refused: 502,
  partition_offline: 503,
  folder_unknown: 503,
  machine_busy: 503,
  still_indexing: 503,
  shutting_down: 503,
  storage_failed: 507,
} as const

export type ProblemCode = keyof typeof problemStatuses

const optionalText = Type.Optional(Type.String())

export const ConflictSchema = Type.Object(
  {
    kind: Type.String({ description: 'workspace, tab, pane, document or conversation.' }),
    id: Type.String(),
    key: optionalText,
    state: Type.String({ description: '`forgotten` if it has been removed.' }),
    revision: Type.String(),
    parentKey: optionalText,
    label: optionalText,
    cwd: optionalText,
    order: Type.Optional(Type.Number({ format: 'double' })),
    data: Type.Optional(Type.Unsafe<Record<string, unknown>>({ type: 'object', additionalProperties: true })),
    path: optionalText,
    draftHash: optionalText,
    draft: optionalText,
  },
  { $id: 'Conflict', description: 'Something that a refused request named, as it is now.' },
)

export type Conflict = Static<typeof ConflictSchema>

export const ProblemSchema = Type.Object(
  {
    title: Type.String(),
    status: Type.Integer(),
    code: Type.String({ description: 'Stable. Later releases may add codes.' }),
    detail: Type.String({ description: 'The cause, for people.' }),
    conflicts: Type.Optional(
      Type.Array(Type.Unsafe<Conflict>({ $ref: 'Conflict#' }), { description: 'With `revision_conflict`.' }),
    ),
  },
  { $id: 'Problem', description: 'An error, as RFC 9457 problem details.' },
)

export class Problem extends Error {
  readonly code: ProblemCode
  readonly status: number
  conflicts?: Conflict[]

  constructor(code: ProblemCode, detail: string, status: number = problemStatuses[code]) {
    super(detail)
    this.code = code
    this.status = status
  }

  toJSON(): Static<typeof ProblemSchema> {
    return {
      title: STATUS_CODES[this.status] ?? 'Error',
      status: this.status,
      code: this.code,
      detail: this.message,
      conflicts: this.conflicts,
    }
  }
}
