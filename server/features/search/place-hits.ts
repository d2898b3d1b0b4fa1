import { liesIn } from '../../http/folders.js'
import { isoTime } from '../../http/schemas.js'
import { namesSearch } from '../../search/own-search.js'
import { excerptOf, matchesIn } from '../../search/text/excerpt.js'
import { quickCheckFor, type Query } from '../../search/text/query.js'
import { mapInSlices } from '../../timing/slices.js'
import type { Hit } from './schemas.js'

/** The part of an entry of `GET /v1/places` that a search reads. */
export interface SearchedPlace extends Pick<
  Hit,
  'id' | 'partition' | 'elsewhere' | 'label' | 'cwd' | 'action'
> {
  kind: string
  section: string
  detail?: string
  branch?: string
  contents?: string[]
  at?: string
  offerId?: string
}

interface NamedPlace {
  place: SearchedPlace
  /** Its names, command and folder. */
  text: string
}

/** More than any other hit with every word has. */
const placeScore = 2

/** The workspaces, tabs and panes. `searchLine` is what was typed for a search. */
export async function namedPlaces(
  places: Iterable<SearchedPlace>,
  searchLine?: string,
): Promise<NamedPlace[]> {
  const named: NamedPlace[] = []
  const isName = (text?: string) => text && !namesSearch(text) && !(searchLine && text.includes(searchLine))
  await mapInSlices(places, (place) => {
    const { kind, offerId, label, detail, cwd, branch, contents = [] } = place
    if (['workspace', 'tab', 'pane'].includes(kind) && !offerId)
      named.push({ place, text: [label, detail, cwd, branch, ...contents].filter(isName).join(' · ') })
  })
  return named
}

/** A name is short, so one that lacks a word is no hit. */
export async function findPlaces(places: NamedPlace[], query: Query): Promise<Hit[]> {
  const { phrases, since, until, limit, folders, panes } = query
  const needed = phrases.filter(({ role }) => role !== 'small').map((phrase) => [phrase])
  const checks = needed.map(quickCheckFor)
  const now = isoTime(Date.now())
  const hits: Hit[] = []
  await mapInSlices(places, ({ place, text }) => {
    const { id, kind, section, partition, elsewhere, label, cwd, action, at = now } = place
    const isHit =
      hits.length < limit &&
      checks.every((mayMatch) => mayMatch(text)) &&
      Date.parse(at) >= since &&
      Date.parse(at) <= until &&
      (!folders || liesIn(folders, cwd)) &&
      (panes?.some(({ paneId }) => paneId === id) ?? true) &&
      needed.every((phrase) => matchesIn(text, phrase))
    const { snippet, matches } = (isHit && excerptOf(text, phrases)) || {}
    if (!snippet || !matches) return
    const where = {
      partition,
      elsewhere,
      label,
      cwd,
      state: section,
      paneId: kind === 'pane' ? id : undefined,
    }
    // They stay in the picker's order.
    hits.push({
      kind: 'place',
      id,
      snippet,
      matches,
      at,
      action,
      ...where,
      score: placeScore + 1 / (hits.length + 2),
    })
  })
  return hits
}
