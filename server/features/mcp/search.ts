import type { Static } from 'typebox'
import { age, printable } from '../../../common/text.js'
import type { Context } from '../../http/context.js'
import { Problem } from '../../http/problem.js'
import { findRecord } from '../../model/tree.js'
import { addList, agentCalled, CappedAnswer, cut, joined } from './answer.js'
import type { AskingAgent } from './asker.js'
import type { ToldHit, ToolMeans } from './means.js'
import { pageOfHit } from './pages.js'
import { lineFilterFor } from './pane-lines.js'
import type { McpSearchQuery } from './schemas.js'

/** A search with a higher limit may order its hits anew. So each adds to those before it, and a page stays the same. */
const limits = [20, 100, 1000]

function entryOf(means: ToolMeans, { scope }: AskingAgent, hit: ToldHit): string {
  const { kind, id, agent, sessionId, position, exitStatus, state, missing, speaker, title } = hit
  const heading = joined(
    `${kind === 'place' ? 'pane' : kind} ${id}`,
    position && `page "${pageOfHit(position, hit.offset)}"`,
    `${age(hit.at)} ago`,
    agent && sessionId && agentCalled(means.nameOf({ agent, sessionId }), agent),
    printable(cut(title ?? hit.label, 100)),
    !scope.folders && hit.cwd && printable(cut(hit.cwd, 200)),
    state && state !== 'open' && `${state} pane`,
    exitStatus !== undefined && `exit ${exitStatus}`,
    hit.edited && 'edited the file',
    missing && cut(`lacks ${missing.join(', ')}`, 60),
  )
  return `${heading}\n  ${speaker ? `${speaker}: ` : ''}${hit.snippet}`
}

/** The line of an output's hit must have been printed in the scope. */
async function isLineHeld({ catalog }: Context, means: ToolMeans, { scope }: AskingAgent, hit: ToldHit) {
  const partition = catalog.own().find(({ records }) => findRecord(records.data, hit.id))
  const place = partition && findRecord(partition.records.data, hit.id)
  if (!partition || place?.kind !== 'pane') return false
  const commands = await means.commandsIn({ uid: partition.uid, paneId: hit.id })
  const filter = await lineFilterFor(scope, place.record, commands)
  const shown = hit.snippet.replace(/^…|…$/g, '')
  return (
    !filter || filter(await means.timedLinesOf(partition, hit.id)).some(({ text }) => text.includes(shown))
  )
}

async function isFor(context: Context, means: ToolMeans, asker: AskingAgent, hit: ToldHit): Promise<boolean> {
  const { scope, paneId, isOwn } = asker
  // A tab or a workspace is found by the names of all that it holds, and another host's place cannot be read.
  const isReadable = hit.kind !== 'place' || (hit.paneId && !hit.partition.startsWith('ssh:'))
  if (!isReadable || hit.id === paneId || (hit.sessionId && isOwn(hit))) return false
  return hit.kind === 'output' && !scope.isWhole
    ? isLineHeld(context, means, asker, hit)
    : scope.holds(hit.cwd)
}

export async function answerSearch(
  context: Context,
  means: ToolMeans,
  asker: AskingAgent,
  asked: Static<typeof McpSearchQuery>,
) {
  const { query: q = '', kind, file, agent, failed, since, page } = asked
  const { folders, name } = asker.scope
  if (!(q.trim() || kind || file || agent || since || failed === 'true'))
    throw new Problem(
      'invalid_request',
      'Give some words as query, or one of kind, file, agent, failed and since.',
    )
  // Within the scope, nearness has nothing to add.
  const cwd = file || !folders ? asked.cwd : undefined
  const ask = (limit = 0) =>
    means.search(
      { q, kind, file, agent, failed, since, cwd, limit: String(limit), partition: asker.herdr?.uid },
      folders,
    )
  const first = await ask(limits[0])

  async function* entries() {
    const seen = new Set<string>()
    for (const limit of limits) {
      const { items } = limit === limits[0] ? first : await ask(limit)
      const fresh = items.filter(({ kind, id }) => !seen.has(kind + id))
      for (const { kind, id } of fresh) seen.add(kind + id)
      const areFor = await Promise.all(fresh.map((hit) => isFor(context, means, asker, hit)))
      yield* fresh.filter((_, index) => areFor[index]).map((hit) => entryOf(means, asker, hit))
      if (items.length < limit) return
    }
  }

  const unsearched = context.settings.search_transcripts
    ? []
    : ['The user has turned off the search of conversations.']
  const answer = new CappedAnswer(asked, { notes: printable([...unsearched, ...first.notes].join(' ')) })
  const more = await addList(answer, entries(), page)
  const onlyLines =
    q &&
    failed === 'true' &&
    'With failed, words must be in the command line. To search what was printed, leave failed out.'
  if (answer.length === 0) return answer.end(`Nothing ${page ? 'more ' : ''}matches in ${name}.`, onlyLines)
  const guesses = first.corrections?.map(({ from, to }) => `"${to}" for "${from}"`)
  return answer.end(
    more,
    'To read one, call show with its id and its page. An output may have more such lines: give show one of the words as find.',
    guesses && `Taken for typos: ${guesses.join(', ')}.`,
  )
}
