import { Fzf } from 'fzf'
import { otherFieldsOf } from '../../common/picker/entries.js'
import { fold, scatteredAt, termsOf } from '../../common/picker/matching.js'
import type { Entry } from './entries.js'

/** fzf would need several frames to score thousands of entries, so it orders only the likeliest. */
const shortlist = 40
const scoredLength = 400

interface Indexed {
  entry: Entry
  /** One field a line: the label, the detail, the rest. */
  text: string
  labelEnd: number
  detailEnd: number
}

function index(entry: Entry): Indexed {
  const [label, detail] = [fold(entry.label), fold(entry.detail ?? '')]
  const text = `${label}\n${detail}\n${fold(otherFieldsOf(entry).join('\n'))}`
  return { entry, text, labelEnd: label.length, detailEnd: label.length + 1 + detail.length }
}

export class Search {
  readonly #entries: Entry[]
  #indexed?: Indexed[]

  constructor(entries: Entry[]) {
    this.#entries = entries
  }

  /** Builds the index and lets V8 compile the search, while the user is still reading the first frame. */
  warmUp(): void {
    for (const query of ['e', 'ea', 'e a', 'aeo']) this.find(query, () => true)
  }

  /**
   * The entries that match every word. Those that have the words whole come first: in the label, then in
   * the command, then anywhere. Equals keep the server's order, which is by recency.
   */
  find(query: string, isWanted: (entry: Entry) => boolean): Entry[] {
    const terms = termsOf(query).map(fold)
    if (terms.length === 0) return this.#entries.filter(isWanted)
    const tiers: Indexed[][] = [[], [], [], []]
    for (const item of (this.#indexed ??= this.#entries.map(index))) {
      if (isWanted(item.entry)) tiers[tierOf(item, terms)]?.push(item)
    }
    let room = shortlist
    let found: Indexed[] = []
    for (const tier of tiers) {
      found = found.concat(byScore(tier.slice(0, room), terms, tier === tiers.at(-1)), tier.slice(room))
      room = Math.max(0, room - tier.length)
    }
    return found.map(({ entry }) => entry)
  }
}

/** -1 if it does not match. */
function tierOf({ text, labelEnd, detailEnd }: Indexed, terms: string[]): number {
  let tier = 0
  for (const term of terms) {
    const start = scatteredAt(text, term)
    if (start < 0) return -1
    const at = text.indexOf(term, start)
    tier = Math.max(tier, at < 0 ? 3 : at < labelEnd ? 0 : at < detailEnd ? 1 : 2)
  }
  return tier
}

/** fzf's own declarations do not resolve under Node's rules for modules. */
interface Finder {
  find(term: string): { item: Indexed; score: number }[]
}

function byScore(items: Indexed[], terms: string[], isScattered: boolean): Indexed[] {
  const finder: Finder = new Fzf(items, {
    selector: ({ text }: Indexed) => text.slice(0, scoredLength),
    fuzzy: isScattered && 'v1',
    normalize: false,
    sort: false,
  })
  const scores = new Map<Indexed, number>()
  for (const term of terms)
    for (const { item, score } of finder.find(term)) scores.set(item, (scores.get(item) ?? 0) + score)
  return items.toSorted((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0))
}
