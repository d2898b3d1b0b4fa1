import type { Static } from 'typebox'
import { counted, printable } from '../../../common/text.js'
import type { Context } from '../../http/context.js'
import type { Referent } from '../../http/ids.js'
import { Problem } from '../../http/problem.js'
import { findRecord } from '../../model/tree.js'
import { isHerdrPartition } from '../../store/partition.js'
import { agentCalled, CappedAnswer, cut, joined } from './answer.js'
import type { AskingAgent } from './asker.js'
import type { ToldPage, ToolMeans } from './means.js'
import { addPage, linesAt, linesWith, placeNamed, withToolsOnlyAt, type PageEdge } from './pages.js'
import { lineFilterFor } from './pane-lines.js'
import type { McpShowQuery } from './schemas.js'
import { isIgnored } from './scope.js'

type AskedToShow = Static<typeof McpShowQuery>

const quoted = (text: string) => JSON.stringify(cut(text, 100))

/** herdr's ids and names count only in the asker's herdr, if that is known. Any other id counts in every one. */
async function identify({ catalog }: Context, { resolve }: ToolMeans, { herdr }: AskingAgent, id: string) {
  const partitions = new Set([...(herdr ? [herdr] : []), ...catalog.own().filter(isHerdrPartition)])
  const found: { address: string; named: Referent }[] = []
  // Transcripts are found before any herdr has run.
  for (const address of partitions.size > 0 ? [...partitions].map(({ uid }) => uid) : ['local']) {
    const named = await resolve(address, id).catch((error: unknown) => {
      if (!(error instanceof Problem && error.status === 404)) throw error
    })
    if (named && (!named.isByHerdr || address === herdr?.uid)) return { address, named }
    if (named?.partition && !herdr && !catalog.isRetired(named.partition)) found.push({ address, named })
  }
  if (found[0] && !found[1]) return found[0]
  const fault = found[0] ? 'Several herdrs have' : 'Nothing on this machine has'
  throw new Problem(
    'record_not_found',
    `${fault} the id or name ${quoted(id)}. Take an id from search or unread.`,
  )
}

/** The items of a page that the asker may read, or nothing if it is all outside the scope. */
async function itemsFor(means: ToolMeans, { scope }: AskingAgent, { partition }: Referent, page: ToldPage) {
  const place =
    page.kind === 'output' && !scope.isWhole && partition && findRecord(partition.records.data, page.id)
  const isHeld = await scope.holds(page.cwd)
  if (!place || place.kind !== 'pane') return isHeld ? page.items : undefined
  const commands = await means.commandsIn({ uid: partition.uid, paneId: page.id })
  const filter = await lineFilterFor(scope, place.record, commands)
  const timed = page.items.map((item) => ({ item, text: item.text, at: Date.parse(item.at ?? '') }))
  const items = filter ? filter(timed).map(({ item }) => item) : page.items
  return isHeld || items.length > 0 ? items : undefined
}

async function refusalOf(context: Context, { scope }: AskingAgent, id: string, folder?: string) {
  const why = (await isIgnored(context, folder))
    ? 'is in an ignored folder.'
    : `is outside ${scope.name}. Only the user can widen that, with mcp_scope = "all" in retrace's config.toml.`
  return new Problem('forbidden', `${quoted(id)} ${why}`)
}

/** With the `items` that the asker may read. */
async function readFor(
  context: Context,
  means: ToolMeans,
  asker: AskingAgent,
  asked: AskedToShow,
  edge: PageEdge,
) {
  const { id, last } = asked
  const { address, named } = await identify(context, means, asker, id)
  // A pane whose conversation cannot be read gives its screen, which shows the same.
  const { cwd } = named.conversation ?? {}
  if (cwd && !(await asker.scope.holds(cwd))) throw await refusalOf(context, asker, id, cwd)
  // An output comes whole, since the scope may take lines out of it.
  const page = await means.read(
    address,
    named,
    { ...edge, limit: last, tools: edge.isHit ? 'true' : asked.tools },
    {},
  )
  const items = await itemsFor(means, asker, named, page)
  if (!items) throw await refusalOf(context, asker, id, page.cwd)
  if (page.id === asker.paneId || (page.sessionId && asker.isOwn(page)))
    throw new Problem('forbidden', `${quoted(id)} is your own conversation, which is left out.`)
  return { ...page, items, isPart: items.length < page.items.length }
}

/** What to fill the answer from, and with `find` how many lines have that. */
function stretchOf(page: ToldPage, { find, last, tools }: AskedToShow, edge: PageEdge) {
  const count = last ? Number(last) : undefined
  if (page.kind === 'conversation') {
    if (find)
      throw new Problem(
        'invalid_request',
        'find is for output. In a conversation, search gives the page of a hit.',
      )
    return {
      ...page,
      items: edge.isHit && tools !== 'true' ? withToolsOnlyAt(page.items, edge.from) : page.items,
    }
  }
  if (!find) return linesAt(page.items, edge, count)
  const { items, matches } = linesWith(page.items, find, count)
  return { ...linesAt(items, edge), matches }
}

export async function answerShow(context: Context, means: ToolMeans, asker: AskingAgent, asked: AskedToShow) {
  const { find, tools } = asked
  const edge = placeNamed(asked.page ?? (find && 'start'))
  const page = await readFor(context, means, asker, asked, edge)
  const { kind, id, agent, sessionId, cwd, isPart } = page
  const name = agent && sessionId ? means.nameOf({ agent, sessionId }) : undefined
  const about = joined(
    `${kind} ${id}`,
    agentCalled(name, agent),
    page.exitStatus !== undefined && `exit ${page.exitStatus}`,
    printable(cut(page.title, 160)),
    cwd && !isPart && printable(cwd),
  )
  const answer = new CappedAnswer(asked, { heading: about })
  const stretch = stretchOf(page, asked, edge)
  const { earlier, later, isCut } = addPage(answer, stretch, edge, name ?? agent ?? 'agent')
  const same = find ? ' and the same find' : tools === 'true' ? ' and tools' : ''
  const call = (next: string) => `call show with id "${id}" and page "${next}"${same}.`
  return answer.end(
    earlier && `For what came before, ${call(earlier)}`,
    later && `${isCut ? 'It is cut short. For the rest' : 'For what follows'}, ${call(later)}`,
    'matches' in stretch && `That text is in ${counted(stretch.matches, 'line')}.`,
    isPart && `What the pane printed outside ${asker.scope.name} is left out.`,
    page.note ?? (kind === 'command' && page.items.length === 0 && 'It printed nothing.'),
  )
}
