// The indexed conversations as a search filters and weighs them.
import type { Database } from '../tables/database.js'
import type { IndexedCollection } from '../tables/word-search.js'
import type { Query } from '../text/query.js'
import { idsPerPlace, itemId, ownerOf, sizeOf } from './items.js'

const fields = ['id', 'agent', 'account', 'cwd', 'items', 'characters', 'earliest', 'latest']
type Fields = [string, string, string, string | null, number, number, number, number]

/** A conversation that passes the filters. Its items from `first` to `last` are those within the times. */
export interface Candidate {
  cwd: string
  items: number
  characters: number
  first: number
  last: number
  latest: number
}

export type Candidates = Map<number, Candidate>

export const isWithin = (path: string, folders: string[]) =>
  folders.some((folder) => `${path}/`.startsWith(folder.endsWith('/') ? folder : `${folder}/`))

export class Catalogue {
  #read: { version?: number; rows: [owner: number, Fields][] } = { rows: [] }

  constructor(private readonly database: Database) {}

  candidates({ since, until, folders, agents, conversationIds }: Query, accounts: string[]): Candidates {
    const candidates: Candidates = new Map()
    for (const [owner, [id, agent, account, folder, items, characters, earliest, latest]] of this.#rows()) {
      const cwd = folder ?? ''
      const passes =
        latest >= since &&
        earliest <= until &&
        accounts.includes(account) &&
        (!agents || agents.includes(agent)) &&
        (!conversationIds || conversationIds.includes(id)) &&
        (!folders || isWithin(cwd, folders))
      if (!passes) continue
      const whole = { first: itemId(owner, 0), last: itemId(owner, items) - 1, latest }
      const sql = `SELECT min(id) AS first, max(id) AS last, max(at) AS latest FROM item
        WHERE id BETWEEN ? AND ? AND at BETWEEN ? AND ? HAVING count(*)`
      const [part] =
        earliest >= since && latest <= until
          ? [whole]
          : this.database.all<typeof whole>(sql, whole.first, whole.last, since, until)
      if (part) candidates.set(owner, { cwd, items, characters, ...part })
    }
    return candidates
  }

  collectionOf(candidates: Candidates, { sort, nearby = [] }: Query): IndexedCollection {
    let [items, characters] = [0, 0]
    for (const each of candidates.values())
      [items, characters] = [items + each.items, characters + each.characters]
    const times = new Map<number, number>()
    const timeOf = (id: number) =>
      times.get(id) ??
      times.set(id, this.database.value<number>('SELECT at FROM item WHERE id = ?', id) ?? 0).get(id)
    return {
      owners: candidates.size,
      items,
      matchesIn: (shard, expression) => this.matchesIn(shard, expression, candidates),
      // A conversation is as recent as its last message, which takes no reading.
      timeOf: (id) => (sort === 'best' ? candidates.get(ownerOf(id))?.latest : timeOf(id)) ?? 0,
      sizeOfOwner: (owner) => ((candidates.get(owner)?.characters ?? 0) * candidates.size) / characters,
      sizeOfItem: (id) => (sizeOf(id) * items) / characters,
      isNearby: (owner) => isWithin(candidates.get(owner)?.cwd ?? '', nearby),
      idsPerPlace,
    }
  }

  *matchesIn(shard: number, expression: string, candidates: Candidates): Generator<[number, number[]]> {
    // As one JSON text, since each row that the library hands over costs more than finding it.
    const sql = `SELECT json_group_array(rowid) FROM words${shard} WHERE words${shard} MATCH ?`
    const ids = JSON.parse(this.database.value<string>(sql, expression) ?? '[]') as number[]
    for (let [from, to] = [0, 0]; from < ids.length; from = to) {
      const owner = ownerOf(ids[from] ?? 0)
      const [next, { first = 0, last = -1 } = {}] = [itemId(owner + 1, 0), candidates.get(owner)]
      while ((ids[to] ?? next) < next) to++
      let [start, end] = [from, to]
      while (start < end && (ids[start] ?? 0) < first) start++
      while (start < end && (ids[end - 1] ?? 0) > last) end--
      if (start < end) yield [owner, ids.slice(start, end)]
    }
  }

  #rows() {
    const version = this.database.value<number>('PRAGMA data_version')
    const paths = fields.map((name) => `'$.${name}'`).join()
    const sql = `SELECT json_group_array(json_array(number, json_extract(json, ${paths}))) FROM transcript
      WHERE json ->> 'items' AND json ->> 'id' != ''`
    if (version !== this.#read.version)
      this.#read = {
        version,
        rows: JSON.parse(this.database.value<string>(sql) ?? '[]') as [number, Fields][],
      }
    return this.#read.rows
  }
}
