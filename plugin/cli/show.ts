import { InvalidArgumentError, type Command } from 'commander'
import { whyNoOutput } from '../../common/output-marks.js'
import { withTilde } from '../../common/picker/entries.js'
import { dateAndTime } from '../../common/picker/times.js'
import { printable } from '../../common/text.js'
import { bodyOf, connect, type Schemas } from '../client/client.js'
import { identify } from '../present/ids.js'
import { painted, span, textOf, wrapped, type Row } from '../present/text/rows.js'
import { factsOf, speakerOf } from '../present/text/wording.js'
import { addCommand, jsonText, pathSegment, print, type CommonOptions } from './command.js'
import { page, showsStyles } from './pager.js'

type ShowOptions = CommonOptions & { last?: number; tools?: boolean }
type TextPage = Schemas['TextPage']
type TextItem = Schemas['TextItem']
type Ask = (query: { before?: string; from?: string; limit?: string }) => Promise<TextPage>

/** The server gives as many as it can. */
const allItems = '5000'

function count(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number, from 1.')
  return Number(text)
}

/** A conversation is asked for a page at a time, so its length costs no memory. */
async function* itemsAfter(first: TextPage, ask: Ask): AsyncGenerator<TextItem[]> {
  yield first.items
  for (let { later, items } = first; later !== undefined; yield items)
    ({ later, items } = await ask({ from: later, limit: allItems }))
}

async function lastItems(last: TextPage, wanted: number, ask: Ask): Promise<TextPage> {
  let { earlier, items } = last
  while (items.length < wanted && earlier !== undefined) {
    const above = await ask({ before: earlier, limit: String(wanted - items.length) })
    ;[earlier, items] = [above.earlier, [...above.items, ...items]]
  }
  return { ...last, items, earlier, later: undefined }
}

const harmless = (text: string) => text.replaceAll('\r\n', '\n').replace(/[^\t\n]+/g, printable)
const aboutOf = (first: TextPage) =>
  [...factsOf(first), ...(first.cwd ? [withTilde(first.cwd)] : [])].join(' · ')

/** Its fence is longer than any run of backticks in it. */
function inlineCode(text: string): string {
  const fence = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1)
  return fence.length > 1 ? `${fence} ${text} ${fence}` : text && `\`${text}\``
}

async function* asMarkdown(first: TextPage, pages: AsyncIterable<TextItem[]>) {
  yield `# ${printable(first.title)}\n\n${printable(aboutOf(first))}\n`
  let before: TextItem | undefined
  for await (const items of pages)
    yield items
      .map((item) => {
        const { speaker, at, text, tools = [] } = item
        const heading = [speakerOf(item, first.agent), at && dateAndTime(at)].filter(Boolean).join(' · ')
        const calls = tools.map(({ name, input }) => printable(`- ${name} ${inlineCode(input)}`.trimEnd()))
        const isNewTurn = speaker === 'user' || speaker !== before?.speaker
        before = item
        const parts = [isNewTurn && `## ${printable(heading)}`, harmless(text).trimEnd(), calls.join('\n')]
        return parts.flatMap((part) => (part ? `\n${part}\n` : [])).join('')
      })
      .join('')
}

async function* asRows(first: TextPage, pages: AsyncIterable<TextItem[]>) {
  const { itemRows } = await import('../picker/reader/index.js')
  const look = { width: process.stdout.columns || 80, agent: first.agent, unfoldsTools: true }
  const textIn = (rows: Row[]) => rows.map((row) => `${(showsStyles() ? painted : textOf)(row)}\n`).join('')
  const title = [span(printable(first.title), 'bold'), span(printable(` · ${aboutOf(first)}`), 'dim')]
  yield textIn([...wrapped(title, look.width, 'at spaces'), []])
  let before: TextItem[] = []
  for await (const items of pages) {
    const all = [...before, ...items]
    yield textIn(items.flatMap((_, index) => itemRows(all, before.length + index, look)))
    before = all.slice(-1)
  }
}

async function* asLines(_first: TextPage, pages: AsyncIterable<TextItem[]>) {
  for await (const items of pages) yield items.map(({ text }) => `${printable(text)}\n`).join('')
}

async function* asJson(first: TextPage, pages: AsyncIterable<TextItem[]>) {
  const about = jsonText({ ...first, items: undefined, earlier: undefined, later: undefined })
  yield `${about.slice(0, -2)},\n  "items": [`
  let separator = '\n'
  for await (const items of pages)
    for (const item of items) {
      yield separator + `    ${jsonText(item).replaceAll('\n', '\n    ')}`
      separator = ',\n'
    }
  yield '\n  ]\n}\n'
}

async function show(named: string, options: ShowOptions): Promise<void> {
  const { last, tools, json } = options
  const client = connect()
  const { partition, id } = await identify(client, named, options)
  const askFor =
    (id: string): Ask =>
    (query) =>
      bodyOf(
        client.GET('/v1/partitions/{partition}/records/{id}/text', {
          params: { path: { partition, id }, query: { ...query, tools: tools ? 'true' : undefined } },
        }),
      )
  const asked = await askFor(id)(last ? { limit: String(last) } : { from: '0', limit: allItems })
  // A pane may go on to another conversation meanwhile.
  const ask = askFor(asked.id)
  const first = last ? await lastItems(asked, last, ask) : asked
  if (first.note && !json) throw new Error(first.note)
  const format = json
    ? asJson
    : first.kind !== 'conversation'
      ? asLines
      : process.stdout.isTTY
        ? asRows
        : asMarkdown
  await page(format(first, itemsAfter(first, ask)), !json)
}

export function addShowCommands(program: Command): void {
  const anyId = "from retrace or herdr, or an agent's name or session"
  addCommand(program, 'show', "print a conversation, or a command's or a pane's output")
    .argument('<id>', anyId, pathSegment)
    .option('--last <count>', 'only the last messages, or lines', count)
    .option('--tools', "with the agent's tool calls")
    .action(show)

  addCommand(program, 'output', 'print what a pane has shown')
    .argument('<id>', anyId, pathSegment)
    .action(async (named: string, options: CommonOptions) => {
      const client = connect()
      const { partition, id } = await identify(client, named, options)
      const params = { path: { partition, id } }
      const output = await bodyOf(client.GET('/v1/partitions/{partition}/records/{id}/output', { params }))
      if (options.json || output.lines.length > 0) return print(options, output, output.lines)
      throw new Error(`There is no output of ${named}.${whyNoOutput[output.keptIn] ?? ''}`)
    })
}
