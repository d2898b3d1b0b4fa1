import { Type } from 'typebox'
import {
  absolutePath,
  Counts,
  exactly,
  listOf,
  named,
  oneOf,
  optionalText,
  partitionParams,
  timestamp,
} from '../../http/schemas.js'
import { kinds } from '../../model/tree.js'
import { skips } from '../../panes/step.js'

const flag = (description: string) => Type.Optional(Type.Boolean({ description }))

const ids = (description: string) => Type.Optional(Type.Array(Type.String(), { maxItems: 5000, description }))

export const fromHerdrPaneId = optionalText(
  "The caller's pane. What is to run there starts once the caller has exited.",
)

/** Of a command that resumes a conversation. */
export const conversationNames = {
  title: optionalText('If it resumes a conversation: the agent and the title.'),
  shortCommand: optionalText("For showing: an agent's command without its path and its conversation's id."),
}

const Move = named('DirectoryMove', exactly({ from: absolutePath(), to: absolutePath() }))

const options = {
  dryRun: flag('Only say what would be done.'),
  relaunch: Type.Optional(
    named('Relaunch', oneOf(['safe', 'none'], { description: 'Default: the setting.' })),
  ),
  cwd: Type.Optional(
    absolutePath('Stands in for any directory that is missing. Commands are only offered there.'),
  ),
  directories: Type.Optional(Type.Array(Move, { maxItems: 1000, description: 'Folders that have moved.' })),
  recreateWorktrees: flag('Check out each missing worktree again, from its branch.'),
}

export const ReopenRequest = named(
  'ReopenRequest',
  exactly({ id: optionalText('A closed workspace, tab or pane. Default: the newest.'), ...options }),
)

export const RestoreRequest = named(
  'RestoreRequest',
  exactly({
    lossId: optionalText('Default: the newest.'),
    fromSave: optionalText('The name of a save, instead of a loss.'),
    fromPartition: optionalText(
      'Instead, what is open or lost in another partition. A retired one goes by its uid.',
    ),
    only: Type.Optional(
      Type.Array(Type.String(), { maxItems: 5000, description: 'Record ids or workspace labels.' }),
    ),
    copy: flag('Restore the save as a copy beside its original, once for each `to` in `directories`.'),
    run: ids(
      "Offers to run, each by its id or its pane's, or `all` for those that this or an earlier restore left and nothing has followed.",
    ),
    remember: flag('Approve what `run` runs.'),
    approve: ids('Offers to run and approve.'),
    fromHerdrPaneId,
    hold: ids('Panes whose program is to be offered, though it could run.'),
    ...options,
  }),
)

const RecoveryItem = named(
  'RecoveryItem',
  Type.Object(
    {
      id: Type.String(),
      herdrId: optionalText('Once it is open.'),
      workspaceId: Type.String(),
      workspaceLabel: Type.String(),
      tabId: Type.String(),
      tabLabel: Type.String(),
      cwd: Type.String(),
      inPlace: Type.Boolean({ description: 'The pane was there already.' }),
      action: oneOf(['run', 'type', 'shell', 'skip'], {
        description: '`type` leaves an offer, and runs nothing.',
      }),
      command: optionalText(),
      ...conversationNames,
      offerId: optionalText('Of the offer that `type` leaves.'),
      alsoOffered: Type.Optional(
        Type.Array(Type.String(), {
          description: 'Commands that wait as offers beside it, such as background jobs.',
        }),
      ),
      runnable: flag('False if the command was not stored whole.'),
      approved: flag('It runs because it was approved earlier.'),
      reason: optionalText(),
      code: optionalText(`Of a skip: ${Object.keys(skips).join(', ')}.`),
      fix: optionalText('The command that resolves a skip.'),
      failed: Type.Boolean(),
    },
    { description: 'What was, or would be, done for one pane.' },
  ),
)

export const Recovery = named(
  'Recovery',
  Type.Object({
    outcome: oneOf(['done', 'incomplete', 'planned', 'nothing'], {
      description: '`incomplete` if any item failed.',
    }),
    items: Type.Array(RecoveryItem),
    workspaceIds: Type.Optional(
      Type.Array(Type.String(), {
        description: 'In an application, instead of items: the workspaces to read again.',
      }),
    ),
  }),
)

export const ClosedList = listOf(
  'ClosedList',
  named(
    'ClosedEntry',
    Type.Object({
      id: Type.String(),
      kind: oneOf(kinds),
      key: optionalText('In an application.'),
      label: Type.String(),
      closedAt: timestamp(),
      workspaceId: Type.String(),
      workspaceLabel: Type.String(),
      cwd: optionalText('Of its first pane.'),
      panes: Type.Integer(),
      revision: Type.String({ description: 'The `baseRevision` for forgetting it.' }),
    }),
  ),
)

export const Loss = named(
  'Loss',
  Type.Object({
    id: Type.String(),
    lostAt: timestamp(),
    lost: Counts,
    interrupted: Type.Integer({ description: 'Open panes that lack their program or directory.' }),
    workspaceLabels: Type.Array(Type.String()),
    dismissed: Type.Boolean(),
  }),
)

export const LossList = listOf('LossList', Loss)

export const Save = named(
  'Save',
  Type.Object({
    name: Type.String(),
    savedAt: timestamp(),
    holds: Counts,
    workspaceLabels: Type.Array(Type.String()),
  }),
)

export const SaveList = listOf('SaveList', Save)

export const SaveParams = Type.Object({
  ...partitionParams,
  name: Type.String({ description: 'Up to 200 characters, none of them a control.' }),
})

export const SaveRequest = named(
  'SaveRequest',
  exactly({ only: ids('Workspaces, by id or label. Default: all that are open.') }),
)
