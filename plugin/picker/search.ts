import { Fzf } from 'fzf'
import { fold } from '../../common/fold.js'
import { otherFieldsOf } from '../../common/picker/entries.js'
import { scatteredAt, termsOf } from '../../common/picker/matching.js'
import type { PickerEntry } from './entries.js'

/** fzf would need several frames to score thousands of entries, so it orders only the likeliest. */
const shortlist = 40
const scoredLength = 400
const scatteredTier = 3

interface Indexed {
  entry: PickerEntry
  /** One field a line: the label, the detail, the rest. */
  text: string
  labelEnd: number
  detailEnd: number
  /** In the last search that looked at it. */
  tier: number
}

function index(entry: PickerEntry): Indexed {
  const [label, detail] = [fold(entry.label), fold(entry.detail ?? '')]
  const text = `${label}\n${detail}\n${fold(otherFieldsOf(entry).join('\n'))}`
  return { entry, text, labelEnd: label.length, detailEnd: label.length + 1 + detail.length, tier: -1 }
}

export class Search {
  readonly #entries: PickerEntry[]
  readonly #indexed: Indexed[] = []
  /** The last search, whatever the filter. Typing on can only narrow it. */
  #last?: { terms: string[]; matches: Indexed[] }

  constructor(entries: PickerEntry[]) {
    this.#entries = entries
  }

  /** Indexes so many more entries, and says whether that is all of them. */
  indexMore(count = Infinity): boolean {
    const from = this.#indexed.length
    for (const entry of this.#entries.slice(from, from + count)) this.#indexed.push(index(entry))
    return this.#indexed.length === this.#entries.length
  }

  /**
   * The entries that match every word. Those that have the words whole come first: in the label, then in
   * the command, then anywhere. Equals keep the server's order, which is by recency.
   */
  find(
    query: string,
    isWanted: (entry: PickerEntry) => boolean,
  ): Record<'whole' | 'scattered', PickerEntry[]> {
    const terms = termsOf(query).map(fold)
    if (terms.length === 0) return { whole: this.#entries.filter(isWanted), scattered: [] }
    this.indexMore()
    const last = this.#last
    const isNarrower = last?.terms.every((term, position) => terms[position]?.startsWith(term))
    const matches = (last && isNarrower ? last.matches : this.#indexed).filter(
      (item) => (item.tier = tierOf(item, terms)) >= 0,
    )
    this.#last = { terms, matches }

    const [whole, scattered]: [PickerEntry[], PickerEntry[]] = [[], []]
    for (let tier = 0; tier <= scatteredTier; tier++) {
      const items = matches.filter((item) => item.tier === tier && isWanted(item.entry))
      const likeliest = items.slice(0, Math.max(0, shortlist - whole.length))
      const ordered = likeliest.length > 1 ? byScore(likeliest, terms, tier === scatteredTier) : likeliest
      const found = tier === scatteredTier ? scattered : whole
      items.forEach((item, position) => found.push((ordered[position] ?? item).entry))
    }
    return { whole, scattered }
  }
}

/** -1 if it does not match. */
function tierOf({ text, labelEnd, detailEnd }: Indexed, terms: string[]): number {
  let tier = 0
  for (const term of terms) {
    const at = text.indexOf(term)
    if (at < 0 && scatteredAt(text, term) < 0) return -1
    tier = Math.max(tier, at < 0 ? scatteredTier : at < labelEnd ? 0 : at < detailEnd ? 1 : 2)
  }
  return tier
}

/** fzf's own declarations do not resolve under Node's rules for modules. */
interface Scorer {
  find(term: string): { item: Indexed; score: number }[]
}

function byScore(items: Indexed[], terms: string[], isScattered: boolean): Indexed[] {
  const finder: Scorer = new Fzf(items, {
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
