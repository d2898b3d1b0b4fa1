import { resolve } from 'node:path'
import { InvalidArgumentError, Option, type Command } from 'commander'
import { bodyOf, connect, type Schemas } from '../client/client.js'
import { addCommand, pathSegment, print, printList, type CommonOptions } from './command.js'
import { callerIn, partitionPath } from '../present/partition.js'

type OpenOptions = CommonOptions &
  Pick<Schemas['OpenRequest'], 'cwd' | 'label' | 'split' | 'focus' | 'env' | 'keepShell'>

function parseVariable(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? []
  if (!name) throw new InvalidArgumentError('Use NAME=VALUE.')
  return { ...earlier, [name]: value }
}

function outcomeLine({ key, outcome, herdrTabId, otherProgram, persisted }: Schemas['OpenedTab']): string {
  const occupied = otherProgram ? ` The command was not run: the pane holds ${otherProgram}.` : ''
  const unsaved = persisted ? '' : ' The key could not be stored.'
  return `${outcome} ${key} in ${herdrTabId}.${occupied}${unsaved}`
}

export function addTabCommands(program: Command): void {
  addCommand(program, 'open', "focus a key's tab if it is alive, else open it")
    .argument('<key>', 'such as review:42', pathSegment)
    .argument('[command...]', 'after "--"; default: a shell')
    .option('--cwd <directory>', 'default: the current one')
    .option('--label <text>', 'default: the key')
    .addOption(
      new Option('--split <side>', 'split this pane instead of adding a tab').choices(['right', 'down']),
    )
    .option('--no-focus', 'stay here')
    .option('--env <name=value>', 'add a variable, which is not stored; may be repeated', parseVariable)
    .option('--keep-shell', 'leave a shell in the pane when the command ends')
    .showHelpAfterError('Usage: retrace open KEY [OPTIONS] -- COMMAND [ARGUMENTS]')
    .action(async (key: string, command: string[], options: OpenOptions) => {
      const client = connect()
      const { partition } = await partitionPath(client, options)
      const { PATH, HERDR_ACTIVE_PANE_CWD } = process.env
      const { label, split, focus, keepShell } = options
      const body = {
        ...(await callerIn(client, partition)),
        command: command.length > 0 ? command : undefined,
        cwd: resolve(options.cwd ?? (HERDR_ACTIVE_PANE_CWD || '.')),
        env: { ...(PATH ? { PATH } : {}), ...options.env },
        label,
        split,
        focus,
        keepShell,
      }
      const params = { path: { partition, key } }
      const opened = await bodyOf(client.POST('/v1/partitions/{partition}/tabs/{key}/open', { params, body }))
      print(options, opened, [outcomeLine(opened)])
    })

  addCommand(program, 'tabs', 'list the keys whose pane is open').action(async (options: CommonOptions) => {
    const client = connect()
    const params = { path: await partitionPath(client, options) }
    const tabs = await bodyOf(client.GET('/v1/partitions/{partition}/tabs', { params }))
    printList(options, tabs.items, (tab) => [tab.herdrTabId, tab.herdrPaneId, tab.key], 'No keyed tabs.')
  })
}
