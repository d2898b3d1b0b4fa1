import { resolve } from 'node:path'
import { InvalidArgumentError, type Command } from 'commander'
import { hitTag } from '../../common/picker/hits.js'
import { printable } from '../../common/text.js'
import { clip } from '../../common/width.js'
import { bodyOf, connect, type Schemas } from '../client/client.js'
import { emphasised } from './colour.js'
import { addCommand, ago, columns, print, type CommonOptions } from './command.js'

type SearchOptions = CommonOptions & { kind?: string[]; since?: string; until?: string; limit?: string }

const kinds = ['place', 'command', 'output', 'conversation']

function moreKinds(text: string, earlier: string[] = []): string[] {
  const named = text.split(',')
  if (named.some((kind) => !kinds.includes(kind)))
    throw new InvalidArgumentError(`The kinds are ${kinds.join(', ')}.`)
  return [...earlier, ...named]
}

/** The shell has taken the quotes off a phrase, and left it as one argument. */
const asTerm = (word: string) => (/\S\s+\S/.test(word) && !word.includes('"') ? `"${word}"` : word)

function hitLines(hits: Schemas['SearchHit'][]): string[] {
  const headings = columns(
    hits.map((hit) => {
      const where = hit.partition.startsWith('ssh:') ? `--partition ${hit.partition}` : hit.elsewhere
      return [
        hit.kind,
        ago(hit.at),
        hit.id,
        [clip(hit.label, 60), hitTag(hit), where].filter(Boolean).join(' · '),
      ]
    }),
  )
  return hits.flatMap(({ snippet, matches }, index) => [
    headings[index] ?? '',
    `    ${emphasised(snippet, matches)}`,
  ])
}

async function search(words: string[], options: SearchOptions): Promise<void> {
  const { kind, since, until, limit, partition } = options
  const socket = process.env.HERDR_SOCKET_PATH
  const q = words.map(asTerm).join(' ')
  const query = {
    q,
    kind: kind?.join(),
    since,
    until,
    limit,
    partition,
    herdrSocket: socket && resolve(socket),
  }
  const found = await bodyOf(connect().GET('/v1/search', { params: { query } }))
  if (options.json) return print(options, found, [])
  console.log(found.items.length > 0 ? hitLines(found.items).join('\n') : 'Nothing matches.')
  for (const note of found.notes) console.error(`retrace: ${printable(note)}`)
}

export function addSearchCommands(program: Command): void {
  addCommand(program, 'search', 'find places, commands, output and conversations')
    .argument('<word...>', 'all must match, and the last may be only the start of one')
    .option('--kind <kind>', `only ${kinds.join(', ')}; can be repeated`, moreKinds)
    .option('--since <when>', 'such as 2h, 3d, yesterday or 2026-03-14')
    .option('--until <when>', 'the same')
    .option('--limit <count>', 'up to 1000; default: 20')
    .action(search)
}
