import { resolve } from 'node:path'
import type { Command } from 'commander'
import { age, printable } from '../../common/text.js'
import { stateWords } from '../../common/unread.js'
import { clip } from '../../common/width.js'
import { bodyOf, connect, type Schemas } from '../client/client.js'
import { identify } from '../present/ids.js'
import { addCommand, columns, Misuse, pathSegment, print, type CommonOptions } from './command.js'

function entryLines(entries: Schemas['UnreadEntry'][]): string[] {
  const headings = columns(
    entries.map(({ state, since, id, label, name, agent, title, elsewhere }) => [
      stateWords[state],
      age(since),
      id,
      [clip(label, 40), name ?? agent, title && clip(title, 40), elsewhere].filter(Boolean).join(' · '),
    ]),
  )
  const width = Math.max(20, (process.stdout.columns || Infinity) - 4)
  return entries.flatMap(({ line }, index) => [
    headings[index] ?? '',
    ...(line ? [`    ${clip(printable(line), width)}`] : []),
  ])
}

export function addUnreadCommands(program: Command): void {
  addCommand(program, 'unread', 'list what happened while you were away').action(
    async (options: CommonOptions) => {
      const socket = process.env.HERDR_SOCKET_PATH
      const query = { herdrSocket: socket && resolve(socket) }
      const client = connect()
      const path = options.partition && { partition: options.partition }
      const only = path && (await bodyOf(client.GET('/v1/partitions/{partition}', { params: { path } })))
      const all = await bodyOf(client.GET('/v1/unread', { params: { query } }))
      const items = all.items.filter(({ partition }) => !only || partition === only.id)
      print(options, { ...all, items }, items.length > 0 ? entryLines(items) : ['Nothing is unread.'])
      for (const note of options.json ? [] : all.notes) console.error(`retrace: ${printable(note)}`)
    },
  )

  addCommand(program, 'mark', 'mark a pane or a conversation as unread')
    .argument('[id]', 'default: this pane', pathSegment)
    .option('--read', 'mark it as read instead')
    .action(async (given: string | undefined, options: CommonOptions & { read?: boolean }) => {
      const { HERDR_ACTIVE_PANE_ID, HERDR_PANE_ID } = process.env
      const wanted = given ?? (HERDR_ACTIVE_PANE_ID || HERDR_PANE_ID)
      if (!wanted) throw new Misuse('Outside a pane, say what to mark: retrace mark ID.')
      const client = connect()
      const { partition, id } = await identify(client, wanted, options)
      const [route, params] = [
        '/v1/partitions/{partition}/records/{id}/mark',
        { path: { partition, id } },
      ] as const
      await (options.read ? client.DELETE(route, { params }) : client.PUT(route, { params }))
      print(options, { id, partition }, [`Marked as ${options.read ? 'read' : 'unread'}.`])
    })
}
