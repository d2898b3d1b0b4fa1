import type { Static } from 'typebox'
import { printable } from '../../../common/text.js'
import type { Context } from '../../http/context.js'
import type { Referent } from '../../http/ids.js'
import { Problem } from '../../http/problem.js'
import { findRecord } from '../../model/tree.js'
import { isHerdrPartition } from '../../store/partition.js'
import { agentCalled, CappedAnswer, cut, joined } from './answer.js'
import type { AskingAgent } from './asker.js'
import type { ToldItem, ToldPage, ToolMeans } from './means.js'
import { addPage, linesAt, placeNamed, type PageEdge } from './pages.js'
import { lineFilterFor } from './pane-lines.js'
import type { McpShowQuery } from './schemas.js'
import { widening } from './scope.js'

const linesAboveFound = 5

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
    page.kind === 'output' && scope.folders && partition && findRecord(partition.records.data, page.id)
  const isHeld = await scope.holds(page.cwd)
  if (!place || place.kind !== 'pane') return isHeld ? page.items : undefined
  const commands = await means.commandsIn({ uid: partition.uid, paneId: page.id })
  const filter = await lineFilterFor(scope, place.record, commands)
  const timed = page.items.map((item) => ({ item, text: item.text, at: Date.parse(item.at ?? '') }))
  const items = filter ? filter(timed).map(({ item }) => item) : page.items
  return isHeld || items.length > 0 ? items : undefined
}

function placeOfText(lines: ToldItem[], sought: string): PageEdge {
  const index = lines.findLastIndex(({ text }) => text.toLowerCase().includes(sought.toLowerCase()))
  if (index < 0)
    throw new Problem(
      'record_not_found',
      `No line has ${quoted(sought)}. Give fewer words, or leave find out.`,
    )
  return { from: lines[Math.max(0, index - linesAboveFound)]?.position }
}

export async function answerShow(
  context: Context,
  means: ToolMeans,
  asker: AskingAgent,
  asked: Static<typeof McpShowQuery>,
) {
  const { id, last, find, tools } = asked
  let place = placeNamed(asked.page)
  const { address, named } = await identify(context, means, asker, id)
  // An output comes whole, since the scope may take lines out of it.
  const page = await means.read(address, named, { ...place, limit: last, tools }, {})
  const items = await itemsFor(means, asker, named, page)
  if (!items) throw new Problem('forbidden', `${quoted(id)} is outside ${asker.scope.name}. ${widening}`)
  if (page.id === asker.paneId || (page.sessionId && asker.isOwn(page)))
    throw new Problem('forbidden', `${quoted(id)} is your own conversation, which is left out.`)

  const isOutput = page.kind !== 'conversation'
  if (find && !isOutput)
    throw new Problem(
      'invalid_request',
      'find is for output. In a conversation, search gives the page of a hit.',
    )
  if (find && !asked.page) place = placeOfText(items, find)
  const { agent, sessionId } = page
  const name = agent && sessionId ? means.nameOf({ agent, sessionId }) : undefined
  const about = joined(
    `${page.kind} ${page.id}`,
    agentCalled(name, agent),
    page.exitStatus !== undefined && `exit ${page.exitStatus}`,
    printable(cut(page.title, 160)),
    page.cwd && items.length === page.items.length && printable(page.cwd),
  )
  const answer = new CappedAnswer(asked, about)
  const stretch = isOutput ? linesAt(items, place, last ? Number(last) : undefined) : page
  const { earlier, later, isCut } = addPage(answer, stretch, place, name ?? agent ?? 'agent')
  const call = (next: string) =>
    `call show with id "${page.id}" and page "${next}"${tools === 'true' ? ' and tools' : ''}.`
  return answer.end(
    earlier && `For what came before, ${call(earlier)}`,
    later && `${isCut ? 'It is cut short. For the rest' : 'For what follows'}, ${call(later)}`,
    items.length < page.items.length && `What the pane printed outside ${asker.scope.name} is left out.`,
    page.note ?? (isOutput && page.items.length === 0 && 'It printed nothing.'),
  )
}
