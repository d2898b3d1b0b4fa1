import type { Command } from 'commander'
import { bodyOf, connect, type SlimClient, type Schemas } from '../client/client.js'
import { offersOf, type PartitionPath } from '../client/lists.js'
import { partitionPath } from '../present/partition.js'
import { addCommand, ago, pathSegment, print, printList, type CommonOptions } from './command.js'

type ListedCommand = Pick<Schemas['Offer'], 'variables' | 'command' | 'shortCommand' | 'title'>

/** A list has no titles, so there a conversation keeps its id. */
function commandOf({ variables, command, shortCommand = command, title }: ListedCommand): string {
  const text = title ? command : shortCommand
  return variables.length > 0 ? `${text}  (with ${variables.join(' ')})` : text
}

export async function runOffer(
  client: SlimClient,
  path: PartitionPath & { id: string },
  options: CommonOptions,
  fromHerdrPaneId?: string,
): Promise<void> {
  const recovery = await bodyOf(
    client.POST('/v1/partitions/{partition}/offers/{id}/run', {
      params: { path },
      body: { fromHerdrPaneId },
    }),
  )
  const { action, command, herdrId, reason, fix } = recovery.items[0] ?? {}
  const lines =
    action === 'run'
      ? [`Running in ${herdrId}: ${command}`]
      : [`Not run: ${reason}.`, ...(fix ? [`fix: ${fix}`] : [])]
  print(options, recovery, lines)
  if (action !== 'run') process.exitCode = 1
}

export function addOfferCommands(program: Command): void {
  addCommand(program, 'offers', 'list the commands that came back and were not run').action(
    async (options: CommonOptions) => {
      const client = connect()
      const offers = await offersOf(client, await partitionPath(client, options))
      printList(
        options,
        offers,
        (offer) => [
          offer.id,
          offer.herdrPaneId ?? 'ended',
          ago(offer.offeredAt),
          offer.cwd,
          commandOf(offer),
        ],
        'No offers.',
      )
    },
  )

  addCommand(program, 'approvals', 'list the lines that always run again on this machine')
    .option('--remove <id>', 'withdraw this approval', pathSegment)
    .action(async (options: CommonOptions & { remove?: string }) => {
      const client = connect()
      if (options.remove) {
        await client.DELETE('/v1/approvals/{id}', { params: { path: { id: options.remove } } })
        return print(options, { removed: options.remove }, [`Withdrew ${options.remove}.`])
      }
      const { items } = await bodyOf(client.GET('/v1/approvals'))
      printList(
        options,
        items,
        (approval) => [approval.id, ago(approval.approvedAt), approval.cwd, commandOf(approval)],
        'No approvals.',
      )
    })
}

/** For a command that a search has found. */
export async function offerCommand(
  client: SlimClient,
  path: { partition: string; id: string },
  options: CommonOptions,
): Promise<void> {
  const offered = await bodyOf(
    client.POST('/v1/partitions/{partition}/commands/{id}/offer', { params: { path } }),
  )
  print(options, offered, [`Offered in ${offered.herdrPaneId}. To run it: retrace resume ${offered.offerId}`])
}
