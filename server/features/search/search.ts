import { messageOf } from '../../../common/errors.js'
import { callersHerdr, requirePartition, type Context } from '../../http/context.js'
import { Problem } from '../../http/problem.js'
import { findRecord, locatePane } from '../../model/tree.js'
import { soughtIn, type Query } from '../../search/text/query.js'
import { corrected, correctionsIn } from '../../search/text/typos.js'
import { isHerdrPartition, type HerdrPartition } from '../../store/partition.js'
import { filtersOf } from './filters.js'
import { findersFor, type Sources } from './finders.js'
import { gapNotes } from './gaps.js'
import { Hits } from './hits.js'
import { merged } from './merge.js'
import { askHosts } from './other-hosts.js'
import { hitKinds, type AskedSearch, type Found, type HitKind } from './schemas.js'
import { timeIn } from './times.js'

const usualLimit = 20
const mostWords = 64

const plurals = { place: 'Places', command: 'Commands', output: 'Output', conversation: 'Conversations' }

/** A filter leaves only the kinds that it can say something of. */
function kindsFor({ kind, failed, agent, file }: AskedSearch, { phrases }: Query): HitKind[] {
  const named = kind?.split(',')
  const isTimeline = Boolean(file) || (phrases.length === 0 && !named)
  return hitKinds.filter(
    (each) =>
      (named?.includes(each) ?? true) &&
      (failed !== 'true' || each === 'command') &&
      (!agent || each === 'conversation') &&
      (!isTimeline || each === 'command' || each === 'conversation'),
  )
}

async function searchHere(
  context: Context,
  sources: Sources,
  asked: AskedSearch,
  typed: Query,
  own?: HerdrPartition,
) {
  const caller = own && asked.herdrPaneId && locatePane(own.records.data, asked.herdrPaneId)?.pane
  const words = typed.phrases.flatMap((phrase) => phrase.words)
  if (caller) await sources.journal.noteSearchIn(caller, words)
  const filters = await filtersOf(context, sources.resolve, asked, own)
  const hits = new Hits(context, own, filters.nearby)
  const all = findersFor(context, sources, hits, own)
  const kinds = kindsFor(asked, typed)
  // Places come last, so that the workers are busy meanwhile.
  const finders = kinds.toReversed().map((kind) => ({ kind, finder: all[kind] }))
  const phrases = await corrected(
    typed.phrases,
    finders.flatMap(({ finder }) => finder.spellers()),
  )
  const query = { ...typed, ...filters, folders: filters.folders ?? typed.folders, phrases }
  const found = await Promise.all(
    finders.map(({ kind, finder }) =>
      finder.find(query).catch((error: unknown): Found => ({
        items: [],
        notes: [`${plurals[kind]} could not be searched. ${messageOf(error)}`],
      })),
    ),
  )
  const items = found.flatMap((each) => each.items)
  const mayLack = kinds.includes('output') && phrases.length > 0
  const gaps = mayLack ? await gapNotes(context, sources.output, query, items) : []
  return {
    items,
    notes: [...found.flatMap(({ notes }) => notes), ...gaps],
    corrections: correctionsIn(phrases),
    stillIndexing: found.some(({ stillIndexing }) => stillIndexing),
  }
}

/** `folders` stand in for `in`, for a caller that has worked them out. */
export async function search(
  context: Context,
  sources: Sources,
  asked: AskedSearch,
  folders?: string[],
): Promise<Found> {
  const { q, pane } = asked
  const query: Query = {
    ...soughtIn(q, asked.exact === 'true'),
    sort: (q.trim() && asked.sort) || (q.trim() ? 'best' : 'newest'),
    since: timeIn('since', asked.since),
    until: timeIn('until', asked.until),
    limit: Number(asked.limit ?? usualLimit),
    context: Number(asked.context ?? 0),
    folders,
  }
  if (soughtIn(q, true).phrases.length > mostWords)
    throw new Problem('invalid_request', `A search takes ${mostWords} words at most.`)
  if (q.trim() && query.phrases.length === 0)
    return { items: [], notes: ['A search needs a letter or a digit.'] }

  const named = asked.partition === undefined ? undefined : requirePartition(context, asked.partition)
  const holder =
    named ?? (pane && context.catalog.all().find(({ records }) => findRecord(records.data, pane)))
  const onlyHost = holder ? holder.records.data.mirror?.host : undefined
  const scope = onlyHost ? 'hosts' : named || pane ? 'here' : asked.scope
  const own = named && isHerdrPartition(named) ? named : callersHerdr(context, asked.herdrSocket)
  // Another host's places are in its mirror.
  const kindsThere = scope === 'here' ? [] : kindsFor(asked, query).filter((kind) => kind !== 'place')
  const there =
    kindsThere.length > 0 ? askHosts(context, { ...asked, kind: kindsThere.join() }, query, onlyHost) : []
  const here = scope === 'hosts' ? [] : [searchHere(context, sources, asked, query, own)]
  return merged(await Promise.all([...here, ...there]), query)
}
