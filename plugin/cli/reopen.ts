import type { Command } from 'commander'
import { counted } from '../../common/text.js'
import { bodyOf, connect, type Schemas } from '../client/client.js'
import { addCommand, ago, printList, type CommonOptions } from './command.js'
import { partitionPath } from '../present/partition.js'
import { withProgressLine } from '../present/progress.js'
import { report, requestOf, withRecoveryOptions, type RecoveryOptions } from './recovery.js'

const rowOf = ({ id, kind, label, workspaceLabel, closedAt, panes, cwd }: Schemas['ClosedEntry']) => [
  id,
  ago(closedAt),
  counted(panes, 'pane'),
  kind === 'workspace' ? label : `${workspaceLabel} › ${label}`,
  cwd ?? '',
]

export function addReopenCommands(program: Command): void {
  addCommand(program, 'closed', 'list what was closed, newest first').action(
    async (options: CommonOptions) => {
      const client = connect()
      const params = { path: await partitionPath(client, options) }
      const closed = await bodyOf(client.GET('/v1/partitions/{partition}/closed', { params }))
      printList(options, closed.items, rowOf, 'Nothing is closed.')
    },
  )

  withRecoveryOptions(addCommand(program, 'reopen', 'bring back a closed pane, tab or workspace'))
    .argument('[id]', 'from "retrace closed"; default: the newest')
    .action(async (id: string | undefined, options: RecoveryOptions) => {
      const client = connect()
      const request = {
        params: { path: await partitionPath(client, options) },
        body: { id, ...requestOf(options) },
      }
      const reopening = bodyOf(client.POST('/v1/partitions/{partition}/reopen', request))
      report(options, await withProgressLine(request.params.path.partition, reopening), 'reopen')
    })
}
