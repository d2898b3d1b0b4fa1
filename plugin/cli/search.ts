import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { InvalidArgumentError, Option, type Command } from 'commander'
import { hitTag } from '../../common/picker/hits.js'
import { printable } from '../../common/text.js'
import { clip } from '../../common/width.js'
import { bodyOf, connect, type Schemas } from '../client/client.js'
import { emphasised } from './colour.js'
import { addCommand, ago, columns, currentFolder, print, type CommonOptions } from './command.js'

type SearchOptions = CommonOptions &
  Partial<Record<'since' | 'until' | 'limit' | 'in' | 'pane' | 'agent' | 'file', string>> & {
    kind?: string[]
    sort?: 'best' | 'newest'
    failed?: boolean
    exact?: boolean
  }

const kinds = ['place', 'command', 'output', 'conversation']

function moreKinds(text: string, earlier: string[] = []): string[] {
  const named = text.split(',')
  if (named.some((kind) => !kinds.includes(kind)))
    throw new InvalidArgumentError(`The kinds are ${kinds.join(', ')}.`)
  return [...earlier, ...named]
}

function upToAThousand(text: string): string {
  if (!/^([1-9]\d{0,2}|1000)$/.test(text))
    throw new InvalidArgumentError('It must be a whole number from 1 to 1000.')
  return text
}

function notEmpty(text: string): string {
  if (text === '') throw new InvalidArgumentError('It is empty.')
  return text
}

/** The shell has taken the quotes off a phrase, and left it as one argument. */
const asTerm = (word: string) => (/\S\s+\S/.test(word) && !word.includes('"') ? `"${word}"` : word)

/** A question needs quotes in a shell too, and is not meant word for word. */
const maybeSentence = (word: string) => asTerm(word) !== word && word.trim().split(/\s+/).length >= 4

function hitLines(hits: Schemas['SearchHit'][]): string[] {
  const headings = columns(
    hits.map((hit) => {
      const where = hit.partition.startsWith('ssh:') ? `--partition ${hit.partition}` : hit.elsewhere
      const lacks = hit.missing && `without ${clip(hit.missing.join(', '), 40)}`
      const about = [clip(hit.title ?? hit.label, 60), hitTag(hit), hit.edited && 'edited it', where, lacks]
      return [hit.kind, ago(hit.at), hit.id, about.filter(Boolean).join(' · ')]
    }),
  )
  return hits.flatMap(({ snippet, matches }, index) => [
    headings[index] ?? '',
    `    ${emphasised(snippet, matches)}`,
  ])
}

function correctionNotes({ corrections = [] }: Schemas['SearchResult']): string[] {
  return [...new Set(corrections.map(({ from }) => from))].map((typed) => {
    const guesses = corrections.flatMap(({ from, to }) => (from === typed ? `"${to}"` : []))
    return `Nothing has "${typed}", so this is for ${guesses.join(' or ')}.`
  })
}

async function search(words: string[], options: SearchOptions): Promise<void> {
  const { kind, since, until, limit, partition, pane, agent, file, sort, failed, exact } = options
  const { HERDR_SOCKET_PATH: socket, HERDR_PANE_ID: herdrPaneId } = process.env
  const cwd = currentFolder()
  const filters = {
    ...{ kind: kind?.join(), since, until, limit, partition, pane, agent, file, sort },
    in: options.in && resolve(cwd, options.in),
    failed: failed ? ('true' as const) : undefined,
    exact: exact ? ('true' as const) : undefined,
    ...{ cwd, herdrSocket: socket && resolve(socket), herdrPaneId: socket && herdrPaneId },
  }
  const ask = (terms: string[]) =>
    bodyOf(connect().GET('/v1/search', { params: { query: { q: terms.join(' '), ...filters } } }))
  let found = await ask(words.map(asTerm))
  if (found.items.length === 0 && !exact && words.some(maybeSentence)) {
    found = await ask(words.map((word) => (maybeSentence(word) ? word : asTerm(word))))
    if (found.items.length > 0)
      found.notes.unshift('Nothing has those words in a row, so this is for any order.')
  }
  if (found.items.length === 0 && filters.in && !existsSync(filters.in))
    found.notes.push(`There is no folder ${filters.in}.`)
  if (options.json) return print(options, found, [])
  console.log(found.items.length > 0 ? hitLines(found.items).join('\n') : 'Nothing matches.')
  for (const note of [...correctionNotes(found), ...found.notes]) console.error(`retrace: ${printable(note)}`)
}

export function addSearchCommands(program: Command): void {
  addCommand(program, 'search', 'find places, commands, output and conversations')
    .argument('[word...]', 'what you remember of it; with none, the newest things')
    .option('--in <folder>', 'only there; the top of a repository includes its worktrees', notEmpty)
    .option('--pane <id>', 'only in that pane', notEmpty)
    .option(
      '--agent <name>',
      'only conversations of that kind of agent, or of the agent with that name',
      notEmpty,
    )
    .option('--failed', 'only commands that failed')
    .option('--file <path>', 'only what edited or mentions that file', notEmpty)
    .option('--kind <kind>', `only ${kinds.join(', ')}; can be repeated`, moreKinds)
    .option('--since <when>', 'such as 2h, 3d, yesterday or 2026-03-14')
    .option('--until <when>', 'the same')
    .addOption(new Option('--sort <order>', 'default: best').choices(['best', 'newest']))
    .option('--exact', 'every word in one line or message, and no other forms or typos')
    .option('--limit <count>', 'up to 1000; default: 20', upToAThousand)
    .action(search)
}
