// How each kind of thing on this host is found, and which words it has.
import { basename } from 'node:path'
import type { Context } from '../../http/context.js'
import type { Resolve } from '../../http/ids.js'
import type { OutputHit } from '../../search/output.js'
import type { PaneKey } from '../../search/tables/commands.js'
import { plainSpeller } from '../../search/text/plain-speller.js'
import { soughtIn, type Query } from '../../search/text/query.js'
import type { Speller } from '../../search/text/typos.js'
import type { Partition } from '../../store/partition.js'
import { panesFor } from './filters.js'
import type { Hits } from './hits.js'
import type { Journal } from './journal.js'
import { findPlaces, namedPlaces, type SearchedPlace } from './place-hits.js'
import type { Found, Hit, HitKind } from './schemas.js'
import type { TranscriptSearch } from './transcript-search.js'

export interface Sources {
  places: (own?: Partition) => Iterable<SearchedPlace>
  output: {
    search(query: Query): Promise<OutputHit[]>
    spellers(): Speller[]
    withGaps(): Promise<PaneKey[]>
  }
  journal: Journal
  conversations: TranscriptSearch
  resolve: Resolve
}

interface Finder {
  spellers: () => Speller[]
  find: (query: Query) => Promise<Found>
}

const whole = (items: Hit[]): Found => ({ items, notes: [] })

/** A source that cannot be asked may have any word. Its search then says what is wrong. */
const forgiving = (speller: Speller): Speller => ({
  has: (phrases) => Promise.resolve(speller.has(phrases)).catch(() => phrases.map(() => true)),
  guesses: (words) => Promise.resolve(speller.guesses(words)).catch(() => []),
})

function indexingNote({ progress }: TranscriptSearch): string {
  const { waitingTranscripts = 0, transcripts = 0 } = progress ?? {}
  return waitingTranscripts > 0
    ? `Still indexing: ${transcripts - waitingTranscripts} of ${transcripts} conversations, the newest first.`
    : 'Still indexing what is new in conversations.'
}

/** A command mentions a file if it ran in the file's repository and has its name. */
function mentioning(query: Query): Query {
  const { file, phrases, folders } = query
  if (!file) return query
  const name = soughtIn(`"${basename(file.path).replaceAll('"', ' ')}"`).phrases
  const within = folders ?? (file.roots.length > 0 ? file.roots : undefined)
  return { ...query, phrases: [...phrases, ...name], folders: within }
}

export function findersFor(context: Context, sources: Sources, hits: Hits, own?: Partition) {
  const { journal, output, conversations } = sources
  let listing: ReturnType<typeof namedPlaces> | undefined
  const places = () => (listing ??= namedPlaces(sources.places(own), journal.lastSearchLine))
  return {
    place: {
      spellers: () => [plainSpeller(places)],
      find: async (query) => whole(await findPlaces(await places(), query)),
    },
    command: {
      spellers: () => [forgiving(journal.speller)],
      async find(query) {
        const found = await journal.search(mentioning(query))
        // With no words, the name of a file alone gives no rank.
        return whole(
          found.map((hit) => hits.ofCommand(query.phrases.length > 0 ? hit : { ...hit, score: 1 })),
        )
      },
    },
    output: {
      spellers: () => output.spellers().map(forgiving),
      async find(query) {
        if (query.phrases.length === 0) return { items: [], notes: ['Output is found only by its words.'] }
        const found = await output.search({ ...query, panes: panesFor(context, query) })
        return whole(found.flatMap((hit) => hits.ofOutput(hit)))
      },
    },
    conversation: {
      spellers: () => [forgiving(conversations.speller)],
      async find(query) {
        const { hits: said, stillIndexing } = await conversations.search(query)
        const notes = [...(stillIndexing ? [indexingNote(conversations)] : []), ...conversations.problems]
        return { items: said.map((hit) => hits.ofConversation(hit)), notes, stillIndexing }
      },
    },
  } satisfies Record<HitKind, Finder>
}
