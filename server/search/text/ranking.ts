// Orders owners, such as conversations, by the items in which they have a query's words: BM25 over the whole owner,
// plus half of that of its best passage. It knows nothing of how the items were found.
import { fits, type Phrase, type Query } from './query.js'

/** What every hit has. Hits of any kind are ordered by `score`, and then by time. */
export interface Rank {
  /** Relevance from 0 to 1, plus 1 for having every word. With `sort: 'newest'`, only the latter. */
  score: number
  /** The phrases that it lacks, as they were typed. */
  missing: string[]
}

export interface RankedOwner extends Rank {
  owner: number
  /** The item to show. */
  id: number
}

/** What is searched. A size is relative, with 1 for the average. */
export interface Collection {
  owners: number
  items: number
  timeOf(id: number): number
  sizeOfOwner?(owner: number): number
  sizeOfItem?: (id: number) => number
  isNearby?(owner: number): boolean
  /** Neighbours' ids differ by one, once they are divided by this. */
  idsPerPlace?: number
}

/** Some items of one owner that have a phrase, in rising order. */
interface Run {
  phrase: number
  fit: number
  ids: number[]
}

/** BM25's usual constants. */
const [saturation, sizeWeight] = [1.2, 0.75]
const passageShare = 0.5
/** A word in the item before or after counts for this much of a passage. */
const neighbourShare = 0.7
/** A word is no better for standing alone. */
const leastSize = 0.5
export const [recentBonus, nearbyBonus] = [0.05, 0.1]
const halfLifeMs = 30 * 86_400_000
/** Only the best owners, so many more than were asked for, have their passages weighed. */
const spareOwners = 100
/** Of a long sentence, only an owner's rarest phrases count for its passage. */
const mostInPassage = 10

const rarity = (count: number, among: number) =>
  Math.log(1 + (Math.max(0, among - count) + 0.5) / (count + 0.5))

/** From 0 to 1. */
const strength = (count: number, size: number) =>
  count / (count + saturation * (1 - sizeWeight + sizeWeight * Math.max(leastSize, size)))

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0)

export class Ranking {
  /** An exact query counts as one phrase, since an item has all of it or is no match. */
  readonly phrases: Phrase[]
  readonly #runs = new Map<number, Run[]>()
  readonly #givenUp = new Set<number>()
  /** For each phrase and each fit, who has it in how many items. */
  readonly #counts: Map<number, { owners: Set<number>; items: number }>[]

  constructor(
    private readonly query: Query,
    private readonly collection: Collection,
  ) {
    this.phrases = query.phrases[0]?.role === 'exact' ? query.phrases.slice(0, 1) : query.phrases
    this.#counts = this.phrases.map(() => new Map<number, never>())
  }

  /** Notes that these items of an owner, in rising order, have the phrase with this index. */
  add(phrase: number, fit: number, owner: number, ids: number[]): void {
    const runs = this.#runs.get(owner) ?? []
    this.#runs.set(owner, runs)
    runs.push({ phrase, fit, ids })
    const counts = this.#counts[phrase]?.get(fit) ?? { owners: new Set(), items: 0 }
    this.#counts[phrase]?.set(fit, counts)
    counts.owners.add(owner)
    counts.items += ids.length
  }

  /** The rest was not looked through for this phrase, so nobody is said to lack it. */
  giveUp(phrase: number): void {
    this.#givenUp.add(phrase)
  }

  /** Whether enough owners have every word, and in items no older than this. */
  isFull(since = 0): boolean {
    const isNew = (runs: Run[]) => since === 0 || this.collection.timeOf(this.#newestIn(runs)) >= since
    const whole = [...this.#runs.values()].filter((runs) => this.#lackedBy(runs).length === 0 && isNew(runs))
    return whole.length >= this.query.limit
  }

  /** The best first. `shares` says for each phrase how much of the collection was looked through for it. */
  best(shares: number[] = []): RankedOwner[] {
    const { query, collection } = this
    const found = [...this.#runs].flatMap(([owner, runs]) => {
      const lacked = this.#lackedBy(runs)
      const isHit = runs.some((run) => this.#isTelling(run)) && !lacked.some(({ role }) => role === 'quoted')
      const isFirst = lacked.length === 0 && (query.sort === 'newest' || !query.isSentence)
      return isHit ? { owner, runs, missing: lacked.map(({ typed }) => typed), tier: +isFirst } : []
    })
    if (query.sort === 'newest')
      return found
        .map(({ owner, runs, missing, tier }) => ({ owner, missing, score: tier, id: this.#newestIn(runs) }))
        .map((ranked) => ({ ranked, at: collection.timeOf(ranked.id) }))
        .sort((a, b) => b.ranked.score - a.ranked.score || b.at - a.at || b.ranked.id - a.ranked.id)
        .map(({ ranked }) => ranked)

    const rarities = this.phrases.map((_, phrase) => this.#raritiesOf(phrase, shares[phrase] ?? 1))
    const amongOwners = rarities.map(({ owners }) => owners)
    const amongItems = rarities.map(({ items }) => items)
    const most = (sum(amongOwners) + passageShare * sum(amongItems)) * (1 + recentBonus + nearbyBonus)
    const now = Date.now()
    return found
      .map((each) => ({ ...each, whole: this.#weigh(each.owner, each.runs, amongOwners) }))
      .sort((a, b) => b.tier - a.tier || b.whole - a.whole)
      .slice(0, query.limit + spareOwners)
      .map(({ owner, runs, missing, tier, whole }) => {
        const { id, weight } = this.#bestPassage(runs, amongItems)
        const recency = 0.5 ** (Math.max(0, now - collection.timeOf(id)) / halfLifeMs)
        const bonus = recentBonus * recency + (collection.isNearby?.(owner) ? nearbyBonus : 0)
        return { owner, id, missing, score: tier + ((whole + passageShare * weight) * (1 + bonus)) / most }
      })
      .sort((a, b) => b.score - a.score)
  }

  #isTelling({ phrase }: Run): boolean {
    return this.phrases[phrase]?.role !== 'small'
  }

  #lackedBy(runs: Run[]): Phrase[] {
    return this.phrases.filter(
      ({ role }, index) =>
        role !== 'small' && !this.#givenUp.has(index) && !runs.some(({ phrase }) => phrase === index),
    )
  }

  #newestIn(runs: Run[]): number {
    const telling = runs.filter((run) => this.#isTelling(run))
    return Math.max(...telling.map(({ ids }) => ids.at(-1) ?? 0))
  }

  #raritiesOf(phrase: number, share: number) {
    const all = [...(this.#counts[phrase] ?? [])]
    // Longer words say how rare a word is only while it is unfinished.
    const close = all.filter(([fit]) => fit > fits.longer)
    const counts = (close.length > 0 ? close : all).map(([, each]) => each)
    const owners = new Set(counts.flatMap((each) => [...each.owners])).size
    return {
      owners: rarity(owners, this.collection.owners * share),
      items: rarity(sum(counts.map(({ items }) => items)), this.collection.items * share),
    }
  }

  #weigh(owner: number, runs: Run[], rarities: number[]): number {
    const size = this.collection.sizeOfOwner?.(owner) ?? 1
    const weights = rarities.map((rarity, phrase) => {
      const own = runs.filter((run) => run.phrase === phrase)
      const fit = Math.max(0, ...own.map((run) => run.fit))
      return fit && rarity * fit * strength(sum(own.map((run) => run.fit * run.ids.length)) / fit, size)
    })
    return sum(weights)
  }

  /** A passage is an item with its two neighbours. Of equals, the newest is best. */
  #bestPassage(runs: Run[], rarities: number[]): { id: number; weight: number } {
    const { sizeOfItem, idsPerPlace = 1 } = this.collection
    const placeOf = (id: number) => Math.floor(id / idsPerPlace)
    const rarest = [...new Set(runs.map(({ phrase }) => phrase))]
      .sort((a, b) => (rarities[b] ?? 0) - (rarities[a] ?? 0))
      .slice(0, mostInPassage)
    const cursors = runs
      .filter(({ phrase }) => rarest.includes(phrase))
      .map((run) => ({ ...run, at: 0, isTelling: this.#isTelling(run) }))
    const weights = new Float64Array(rarities.length)
    let best = { id: 0, weight: 0 }
    const first = Math.min(...cursors.flatMap(({ ids, isTelling }) => (isTelling ? ids.slice(0, 1) : [])))
    // The runs are walked side by side, from one item with a telling word to the next.
    for (let middle = first; middle < Infinity;) {
      const place = placeOf(middle)
      let next = Infinity
      for (const cursor of cursors) {
        const { ids, phrase, fit, isTelling } = cursor
        while (placeOf(ids[cursor.at] ?? Infinity) < place - 1) cursor.at++
        for (let at = cursor.at; at < ids.length; at++) {
          const id = ids[at] ?? 0
          if (isTelling && id > middle) next = Math.min(next, id)
          if (placeOf(id) > place + 1) break
          const weight = fit * strength(1, sizeOfItem?.(id) ?? 1) * (id === middle ? 1 : neighbourShare)
          weights[phrase] = Math.max(weight, weights[phrase] ?? 0)
        }
      }
      const weight = rarest.reduce(
        (total, phrase) => total + (rarities[phrase] ?? 0) * (weights[phrase] ?? 0),
        0,
      )
      if (weight >= best.weight) best = { id: middle, weight }
      weights.fill(0)
      middle = next
    }
    return best
  }
}
