import { Type, type Static } from 'typebox'
import { exactly, named, oneOf, optionalText, timestamp } from '../../http/schemas.js'

export const hitKinds = ['place', 'command', 'output', 'conversation'] as const
export type HitKind = (typeof hitKinds)[number]

const optionalInteger = (description: string) => Type.Optional(Type.Integer({ description }))

const matchFields = { start: Type.Integer({ minimum: 0 }), end: Type.Integer({ minimum: 0 }) }

const hitFields = {
  kind: oneOf(hitKinds),
  id: Type.String({ description: "For output, its pane's. The routes that `action` names take it." }),
  snippet: Type.String({ description: 'One line of plain text, of about 200 characters at most.' }),
  at: timestamp('When it was typed, shown or said. For a place, when it was visited or ended.'),
  partition: Type.String({ description: 'Where to act on it.' }),
  action: Type.String({
    description:
      'What gets there: `focus`, `reopen`, `restore`, `resume`, `offer`, `copy` or `none`. Later releases may add more.',
  }),
  label: Type.String({ description: "Its place: workspace, tab and pane, or else its folder's name." }),
  state: optionalText('Of its place, if that has a record: `open`, `closed` or `lost`.'),
  paneId: optionalText('The pane that it was in, if that has a record.'),
  elsewhere: optionalText("Its session or host, unless that is the caller's herdr."),
  cwd: optionalText(),
  exitStatus: optionalInteger('Of a command that has ended.'),
  durationMs: Type.Optional(Type.Number({ format: 'double', description: 'Of a command that has ended.' })),
  agent: optionalText('Of a conversation.'),
  title: optionalText('Of a conversation.'),
  sessionId: optionalText("Of a conversation: its agent's own id for it."),
  parentSessionId: Type.Optional(
    Type.String({ description: 'The session that the conversation was forked from.' }),
  ),
  edited: Type.Optional(
    Type.Boolean({ description: 'The conversation edited the `file` that was asked for.' }),
  ),
  score: Type.Optional(
    Type.Number({
      format: 'double',
      description: 'Higher is better. It means something only within one answer.',
    }),
  ),
  partial: Type.Optional(Type.Boolean({ description: 'It lacks some of the words.' })),
  missing: Type.Optional(
    Type.Array(Type.String(), { description: 'The words that it lacks, as they were typed.' }),
  ),
  speaker: optionalText('Who said it: `user` or `agent`. Absent if the title matched.'),
  position: optionalText('Of the message in its conversation, for `around` in `GET …/records/{id}/text`.'),
  offset: optionalInteger(
    "Of the match in that message's text, in UTF-16 code units. Beyond its end, the match is in a tool call.",
  ),
  context: Type.Optional(
    Type.Array(Type.String(), { description: 'The lines around it, if they were asked for.' }),
  ),
  contextIndex: optionalInteger("Which of those lines is the hit's."),
}

/** With no references in it, so that another host's reply can be checked against it. */
export const HostsHit = Type.Object({ ...hitFields, matches: Type.Array(Type.Object(matchFields)) })

export type Hit = Static<typeof HostsHit>

const Match = named(
  'SearchMatch',
  Type.Object(matchFields, {
    description: 'Offsets into the snippet, in UTF-16 code units. `end` is not included.',
  }),
)

export const correctionFields = {
  from: Type.String({ description: 'A word that is nowhere, as it was typed.' }),
  to: Type.String({ description: 'What was searched for in its place. A word can have several.' }),
}

export const SearchResult = named(
  'SearchResult',
  Type.Object({
    items: Type.Array(named('SearchHit', Type.Object({ ...hitFields, matches: Type.Array(Match) })), {
      description:
        'Places, then the other hits with every word, then the partial ones. Within those, as `sort` says.',
    }),
    notes: Type.Array(Type.String(), { description: 'What could not be searched, or not yet, and why.' }),
    corrections: Type.Optional(Type.Array(named('SearchCorrection', Type.Object(correctionFields)))),
    stillIndexing: Type.Optional(
      Type.Boolean({
        description: "This host's conversations are not all indexed yet, so asking again may find more.",
      }),
    ),
  }),
)

export type Found = Static<typeof SearchResult>

const kind = `(${hitKinds.join('|')})`
const when = 'Such as `2h`, `3d`, `yesterday`, `2026-03-14` or a full time.'

const flag = (description: string) => Type.Optional(oneOf(['true', 'false'], { description }))
const name = (description: string) =>
  Type.Optional(Type.String({ minLength: 1, maxLength: 4096, description }))
const folder = (description: string) =>
  Type.Optional(Type.String({ pattern: '^(/|~$|~/)', maxLength: 4096, description }))

export const SearchQuery = exactly({
  // Generated clients have always had to give it. The default lets other callers leave it out.
  q: Type.String({
    default: '',
    maxLength: 1000,
    description:
      'Words, of which the last may go on, and "quoted phrases". If it is empty, the newest things.',
  }),
  exact: flag('Every word must be in one line or message. No other forms or typos count.'),
  sort: Type.Optional(oneOf(['best', 'newest'], { description: 'Default: `best`.' })),
  in: folder(
    'Only in this folder or below it. The top of a checkout stands for its repository, with all its worktrees.',
  ),
  repository: folder('Only in the repository around this folder, or in the folder if there is none.'),
  pane: name('Only in this pane, tab or workspace, by any id of it.'),
  agent: name('Only conversations of this kind of agent, or of the agent that herdr calls so.'),
  failed: flag('Only commands that failed, and not by Ctrl+C or Ctrl+Z.'),
  file: name(
    'Only what edited or mentions this file, those that edited it first. A path that is not found from `cwd` is matched by its end.',
  ),
  kind: Type.Optional(
    Type.String({
      pattern: `^${kind}(,${kind})*$`,
      description: 'Only these kinds, with commas between them.',
    }),
  ),
  since: Type.Optional(Type.String({ maxLength: 100, description: when })),
  until: Type.Optional(Type.String({ maxLength: 100, description: when })),
  limit: Type.Optional(
    Type.String({ pattern: '^([1-9]\\d{0,2}|1000)$', description: 'Up to 1000. Default: 20.' }),
  ),
  context: Type.Optional(
    Type.String({
      pattern: '^(1?\\d|20)$',
      description: 'Up to 20 lines before and after each hit. Default: none.',
    }),
  ),
  scope: Type.Optional(
    oneOf(['all', 'here', 'hosts'], { description: 'This host, the other hosts, or by default both.' }),
  ),
  partition: optionalText('Search only the host of this partition. It also stands in for `herdrSocket`.'),
  herdrSocket: optionalText("The caller's herdr, in which a conversation with no pane is to be resumed."),
  herdrPaneId: optionalText('The pane in which this search was typed. Its line is then no hit.'),
  cwd: folder("The caller's folder. Hits in its repository rank a little higher."),
})

export type AskedSearch = Static<typeof SearchQuery>

export const CommandOffer = named(
  'CommandOffer',
  Type.Object({
    offerId: Type.String(),
    paneId: Type.String(),
    herdrPaneId: Type.String(),
    partition: Type.String(),
  }),
)
