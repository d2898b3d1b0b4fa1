import { Option, type Command } from 'commander'
import { bodyOf, connect, type Schemas } from '../client/client.js'
import { addCommand, ago, print, printList, type CommonOptions } from './command.js'
import { partitionPath } from '../present/partition.js'

type Scoped = CommonOptions & { scope: Schemas['Scope'] }

const scopeOption = () =>
  new Option('--scope <scope>', 'the kind of place')
    .choices(['workspace', 'tab', 'pane'])
    .default('workspace')

function nameOf({ id, label, workspaceId, workspaceLabel }: Omit<Schemas['Place'], 'kind'>): string {
  return id === workspaceId ? label : `${workspaceLabel} › ${label}`
}

const rowOf = (visit: Schemas['HistoryEntry']) => [
  visit.previous ? '↩' : ' ',
  visit.herdrId ?? '',
  ago(visit.visitedAt),
  nameOf(visit),
]

function printJump(options: CommonOptions, jump: Schemas['Jump'], nothing: string): void {
  print(options, jump, [jump.target ? `Focused ${nameOf(jump.target)}.` : nothing])
}

export function addHistoryCommands(program: Command): void {
  addCommand(program, 'history', 'list the places visited, newest first')
    .addOption(scopeOption())
    .action(async (options: Scoped) => {
      const client = connect()
      const params = { path: await partitionPath(client, options), query: { scope: options.scope } }
      const history = await bodyOf(client.GET('/v1/partitions/{partition}/history', { params }))
      printList(options, history.items, rowOf, 'No visits yet.')
    })

  addCommand(program, 'last', 'go to the previous workspace, tab of this workspace, or pane')
    .addOption(scopeOption())
    .action(async (options: Scoped) => {
      const client = connect()
      const request = {
        params: { path: await partitionPath(client, options) },
        body: { scope: options.scope },
      }
      const jump = await bodyOf(client.POST('/v1/partitions/{partition}/history/last', request))
      printJump(options, jump, `No previous ${options.scope}.`)
    })

  for (const direction of ['back', 'forward'] as const) {
    addCommand(program, direction, `go ${direction} along the trail of tabs visited`).action(
      async (options: CommonOptions) => {
        const client = connect()
        const params = { path: await partitionPath(client, options) }
        const jump = await bodyOf(client.POST(`/v1/partitions/{partition}/history/${direction}`, { params }))
        printJump(options, jump, `Nothing to go ${direction} to.`)
      },
    )
  }
}
