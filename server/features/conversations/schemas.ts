import { Type } from 'typebox'
import {
  absolutePath,
  exactly,
  herdrPaneId,
  listOf,
  named,
  oneOf,
  optionalText,
  timestamp,
} from '../../http/schemas.js'

const SessionKind = named('SessionKind', oneOf(['id', 'path']))

export const Conversation = named(
  'Conversation',
  Type.Object({
    id: Type.String(),
    agent: Type.String(),
    sessionId: Type.String(),
    sessionKind: SessionKind,
    transcriptPath: optionalText('As it was reported, or where it was last found.'),
    cwd: optionalText(),
    title: optionalText(),
    flags: Type.Array(Type.String(), { description: 'The launch flags that a resume replays.' }),
    boundAt: timestamp('When it last became current.'),
    paneId: optionalText("Absent once the pane's record has expired."),
    herdrPaneId: optionalText('Only while the pane is open.'),
    current: Type.Boolean({ description: 'The latest of an open pane.' }),
    running: Type.Boolean(),
    missingFlags: Type.Optional(
      Type.Array(Type.String(), { description: 'Set if it is running without its flags.' }),
    ),
    displaced: Type.Optional(
      Type.Boolean({ description: 'After a restart, herdr resumed an earlier one in its place.' }),
    ),
    runningIn: optionalText('Set if it is running outside its directory.'),
    resumedWithout: Type.Optional(
      Type.Array(Type.String(), {
        description:
          'The variables, wrapper and flags that a bare resume left out. If it is not running, that resume failed.',
      }),
    ),
    account: optionalText("Its agent's account folder, if a variable named one."),
    wrapper: optionalText('What it is started through, such as a router or a sandbox.'),
    parentId: optionalText('The conversation that it was forked from.'),
    herdrName: optionalText('From `herdr agent rename`.'),
    parked: Type.Optional(Type.Boolean()),
  }),
)

export const ConversationList = listOf('ConversationList', Conversation)

export const ConversationQuery = exactly({
  paneId: optionalText(),
  herdrPaneId: Type.Optional(herdrPaneId()),
})

export const ConversationReport = named(
  'ConversationReport',
  exactly({
    agent: Type.String({ pattern: '^\\w[\\w.-]{0,63}$' }),
    sessionId: optionalText(
      'Without one the report changes nothing. Up to 512 characters, no controls and no leading dash.',
    ),
    sessionKind: Type.Optional(SessionKind),
    transcriptPath: Type.Optional(Type.String({ maxLength: 4096 })),
    cwd: Type.Optional(absolutePath("Default: the pane's.")),
    title: Type.Optional(Type.String({ maxLength: 1000 })),
    reporterPid: Type.Optional(
      Type.Integer({
        minimum: 1,
        description:
          "The reporting process. It tells a run that the pane's agent has started from that agent.",
      }),
    ),
    paneId: optionalText('This or `herdrPaneId` is needed.'),
    herdrPaneId: Type.Optional(herdrPaneId()),
  }),
)

const account = Type.Optional(
  absolutePath(
    "The folder of another of its agent's accounts. It is copied there, and belongs there from then on.",
  ),
)

export const ResumeRequest = named(
  'ResumeRequest',
  exactly({
    cwd: Type.Optional(absolutePath('Instead of the recorded directory.')),
    account,
    restart: Type.Optional(Type.Boolean({ description: 'If it is running and idle, end it first.' })),
    fromHerdrPaneId: Type.Optional(
      herdrPaneId(
        "For a command that runs in the conversation's own pane. The answer comes first, and the resume when it has exited.",
      ),
    ),
  }),
)

const starting = Type.Optional(
  Type.Boolean({
    description: 'The agent is not up yet, so it may still fail. A start is watched for 30 s.',
  }),
)

export const Resumed = named(
  'Resumed',
  Type.Object({
    outcome: oneOf(['resumed', 'focused']),
    herdrPaneId: Type.String(),
    partition: Type.String({
      description: 'Of that pane. A conversation may be running in another session.',
    }),
    fresh: Type.Optional(
      Type.Boolean({ description: 'Nothing had been said in it, so the agent began a new one.' }),
    ),
    starting,
    notes: Type.Optional(
      Type.Array(Type.String(), { description: 'For people: what differs from where it was before.' }),
    ),
  }),
)

export const CarryRequest = named(
  'CarryRequest',
  exactly({
    fromPartition: Type.String({ description: 'A partition of the host that has it.' }),
    id: Type.String({ minLength: 1, maxLength: 4096, description: 'Any id that it has there.' }),
    cwd: Type.Optional(
      absolutePath('Its folder here. If none is found without it, the answer is `directory_missing`.'),
    ),
    account,
    fromHerdrPaneId: Type.Optional(herdrPaneId('As for a resume.')),
  }),
)

export const AgentAccount = named(
  'AgentAccount',
  Type.Object({
    folder: Type.String(),
    current: Type.Boolean({ description: 'The conversation belongs to it.' }),
  }),
)

export const AgentAccountList = listOf('AgentAccountList', AgentAccount)

export const Parked = named('Parked', Type.Object({ herdrPaneId: Type.String(), offerId: Type.String() }))

export const Forked = named(
  'Forked',
  Type.Object({ paneId: Type.String(), herdrPaneId: Type.String(), starting }),
)
