import type { Command } from 'commander'
import { counted } from '../../common/text.js'
import { bodyOf, connect, type Schemas } from '../client/client.js'
import { savesOf } from '../client/lists.js'
import { partitionPath } from '../present/partition.js'
import { addCommand, ago, pathSegment, print, printList, type CommonOptions } from './command.js'

const sizeOf = ({ holds }: Schemas['Save']) =>
  `${counted(holds.workspaces, 'workspace')}, ${counted(holds.panes, 'pane')}`

const rowOf = (save: Schemas['Save']) => [
  save.name,
  ago(save.savedAt),
  sizeOf(save),
  save.workspaceLabels.join(', '),
]

export function addSaveCommands(program: Command): void {
  addCommand(program, 'save', 'keep what is open now under a name')
    .argument('<name>', 'replaces any save of this name', pathSegment)
    .option('--only <id-or-label...>', 'save only these workspaces')
    .action(async (name: string, options: CommonOptions & { only?: string[] }) => {
      const client = connect()
      const params = { path: { ...(await partitionPath(client, options)), name } }
      const save = await bodyOf(
        client.PUT('/v1/partitions/{partition}/saves/{name}', { params, body: { only: options.only } }),
      )
      print(options, save, [`Saved ${sizeOf(save)} as ${save.name}.`])
    })

  addCommand(program, 'saves', 'list the named saves, newest first').action(
    async (options: CommonOptions) => {
      const client = connect()
      const saves = await savesOf(client, await partitionPath(client, options))
      printList(options, saves, rowOf, 'No saves.')
    },
  )
}
