import type { Static } from 'typebox'
import { messageOf } from '../../../common/errors.js'
import { requirePartition, type Context } from '../../http/context.js'
import { Problem } from '../../http/problem.js'
import { isoTime } from '../../http/schemas.js'
import type { OutputHit } from '../../search/output.js'
import { phrasesIn, type Query } from '../../search/text/query.js'
import { isHerdrPartition, type Partition } from '../../store/partition.js'
import { Hits } from './hits.js'
import type { Journal } from './journal.js'
import { askHosts } from './other-hosts.js'
import { findPlaces, type SearchedPlace } from './place-hits.js'
import { hitKinds, type Found, type Hit, type HitKind, type SearchQuery } from './schemas.js'
import { timeIn } from './times.js'
import type { TranscriptSearch } from './transcript-search.js'

export interface Sources {
  places: (own?: Partition) => Iterable<SearchedPlace>
  output: { search: (query: Query) => Promise<OutputHit[]> }
  journal: Journal
  conversations: TranscriptSearch
}

const usualLimit = 20
const mostWords = 64

const plurals = { place: 'Places', command: 'Commands', output: 'Output', conversation: 'Conversations' }

/** Each kind gets an equal share of the limit, and passes on what it does not need. */
function merged(hits: Hit[], limit: number): Hit[] {
  const newestFirst = (a: Hit, b: Hit) =>
    a.kind === 'place' || b.kind === 'place'
      ? +(b.kind === 'place') - +(a.kind === 'place')
      : Date.parse(b.at) - Date.parse(a.at)
  return hitKinds
    .flatMap((kind) =>
      hits
        .filter((hit) => hit.kind === kind)
        .sort(newestFirst)
        .map((hit, rank) => ({ hit, rank })),
    )
    .sort((a, b) => a.rank - b.rank)
    .slice(0, limit)
    .map(({ hit }) => hit)
    .sort(newestFirst)
}

/** A command's own line is in its pane's output too, after the prompt. */
function withoutEchoes(hits: Hit[]): Hit[] {
  const commands = hits.filter(({ kind }) => kind === 'command')
  const isEcho = ({ kind, paneId, snippet }: Hit) =>
    kind === 'output' &&
    commands.some((command) => command.paneId === paneId && snippet.endsWith(` ${command.snippet}`))
  return hits.filter((hit) => !isEcho(hit))
}

function indexingNote({ progress }: TranscriptSearch): string {
  const { waitingTranscripts = 0, transcripts = 0 } = progress ?? {}
  return waitingTranscripts > 0
    ? `Still indexing: ${transcripts - waitingTranscripts} of ${transcripts} conversations, the newest first.`
    : 'Still indexing what is new in conversations.'
}

/** A caller outside herdr is taken to mean the only one that runs. */
function callersPartition({ sessions }: Context, herdrSocket?: string): Partition | undefined {
  const [only, another] = sessions.live()
  return herdrSocket ? sessions.partitionKnownOn(herdrSocket) : another ? undefined : only?.partition
}

export async function search(
  context: Context,
  sources: Sources,
  asked: Static<typeof SearchQuery>,
): Promise<Found> {
  const { q, herdrSocket } = asked
  const named = asked.partition === undefined ? undefined : requirePartition(context, asked.partition)
  const onlyHost = named?.records.data.mirror?.host
  const scope = named ? (onlyHost ? 'hosts' : 'here') : asked.scope
  const query: Query = {
    phrases: phrasesIn(q),
    sort: 'newest',
    since: timeIn('since', asked.since),
    until: timeIn('until', asked.until),
    limit: Number(asked.limit ?? usualLimit),
    context: Number(asked.context ?? 0),
  }
  if (query.phrases.length > mostWords)
    throw new Problem('invalid_request', `A search takes ${mostWords} words at most.`)
  if (query.phrases.length === 0) return { items: [], notes: ['A search needs a letter or a digit.'] }

  const kinds = hitKinds.filter((kind) => asked.kind?.split(',').includes(kind) ?? true)
  const own = named && isHerdrPartition(named) ? named : callersPartition(context, herdrSocket)
  const hits = new Hits(context, own)
  const { journal, output, conversations } = sources
  const whole = (items: Hit[]): Found => ({ items, notes: [] })
  const finders: Record<HitKind, () => Promise<Found>> = {
    place: () => findPlaces(sources.places(own), query).then(whole),
    command: async () => whole((await journal.search(query)).map((hit) => hits.ofCommand(hit))),
    output: async () => whole((await output.search(query)).flatMap((hit) => hits.ofOutput(hit))),
    async conversation() {
      const { hits: said, stillIndexing } = await conversations.search(query)
      const notes = [...(stillIndexing ? [indexingNote(conversations)] : []), ...conversations.problems]
      return { items: said.map((hit) => hits.ofConversation(hit)), notes, stillIndexing }
    },
  }
  const findHere = (kind: HitKind): Promise<Found> =>
    finders[kind]().catch((error: unknown) => ({
      items: [],
      notes: [`${plurals[kind]} could not be searched. ${messageOf(error)}`],
    }))
  // Another host's places are in its mirror.
  const kindsThere = scope === 'here' ? [] : kinds.filter((kind) => kind !== 'place')
  const passedOn = {
    q,
    kind: kindsThere.join(),
    since: isoTime(query.since),
    until: isoTime(query.until),
    limit: String(query.limit),
    context: String(query.context),
  }
  const found = await Promise.all([
    // Places come last, so that the workers are busy meanwhile.
    ...(scope === 'hosts' ? [] : kinds.toReversed().map(findHere)),
    ...(kindsThere.length > 0 ? askHosts(context.hosts, passedOn, onlyHost) : []),
  ])
  return {
    items: merged(withoutEchoes(found.flatMap(({ items }) => items)), query.limit),
    notes: found.flatMap(({ notes }) => notes),
    stillIndexing: found.some(({ stillIndexing }) => stillIndexing) || undefined,
  }
}
