// The commands that pass a query's filters, as SQL over their table.
import { interruptions } from '../../model/exit-status.js'
import type { Query } from '../text/query.js'
import type { Database } from './database.js'
import type { ItemTerms } from './word-search.js'

const isFailure = `json ->> 'status' > 0 AND json ->> 'status' NOT IN (${interruptions.join(', ')})`

export const filterSchema = `
  ALTER TABLE item ADD COLUMN folder TEXT AS (coalesce(json ->> 'realCwd', json ->> '$.launch.cwd'));
  ALTER TABLE item ADD COLUMN hasFailed INTEGER AS (coalesce(${isFailure}, 0));
  CREATE INDEX item_by_folder ON item (folder);
  CREATE INDEX failure ON item (hasFailed) WHERE hasFailed = 1;
  CREATE INDEX failure_by_folder ON item (folder) WHERE hasFailed = 1`

const firstPage = 100
/** Of the length of a line. */
const usualCharacters = 40

/** `folder` lies in one of the folders that a member of `?1` lists. */
const liesIn = (member: string) => `EXISTS (SELECT 1 FROM json_each(?1, '$.${member}')
  WHERE substr(folder || '/', 1, length(rtrim(value, '/')) + 1) = rtrim(value, '/') || '/')`

function conditionsOf({ isFailed, panes }: Query): string[] {
  const isInPane = `(uid, paneId) IN (SELECT value ->> 'uid', value ->> 'paneId' FROM json_each(?1, '$.panes'))`
  return [...(isFailed ? ['hasFailed = 1'] : []), ...(panes ? [isInPane] : [])]
}

const valueOf = ({ panes, folders, nearby }: Query, more = {}) =>
  JSON.stringify({ panes, folders, nearby, ...more })

/** For a search with words. */
export const termsOf = (query: Query): ItemTerms => ({
  where: [...conditionsOf(query), query.folders ? liesIn('folders') : '1'].join(' AND '),
  size: `length(line) / ${usualCharacters}.0`,
  isNearby: query.nearby && liesIn('nearby'),
  value: valueOf(query),
})

/** The folders at or below these in which a command has run. It steps through the index from one to the next. */
function foldersBelow(database: Database, tops: string[]): string[] {
  const sql = `WITH RECURSIVE used (name) AS (
      SELECT ?1 || '/' UNION ALL
      SELECT (SELECT min(folder) FROM item WHERE folder > name AND folder < ?1 || '0') FROM used WHERE name NOT NULL
    ) SELECT json_group_array(name) FROM used WHERE name NOT NULL`
  const below = (top: string) => JSON.parse(database.value<string>(sql, top) ?? '[]') as string[]
  return [...new Set(tops.flatMap((top) => [top, ...below(top.replace(/\/$/, ''))]))]
}

/** For a search with no words: newest first, and each page at a cost that does not grow with the table. */
export function* newestPassing(database: Database, query: Query): Generator<[id: number, owner: number]> {
  const { folders, panes } = query
  const used = folders && !panes ? foldersBelow(database, folders) : undefined
  const conditions = [
    ...conditionsOf(query),
    'id BETWEEN ?2 AND ?3',
    used ? 'folder = used.value' : folders ? liesIn('folders') : '1',
  ]
  const newest = `SELECT id FROM item WHERE ${conditions.join(' AND ')} ORDER BY id DESC LIMIT ?4`
  const sql = `SELECT json_group_array(json_array(id, owner)) FROM (
    SELECT item.id, owner FROM ${used ? `json_each(?1, '$.used') AS used CROSS JOIN item` : 'item'}
    WHERE item.id IN (${newest}) ORDER BY item.id DESC LIMIT ?4)`
  const value = valueOf(query, { used })
  for (let [highest, size] = [query.until * 1000 + 999, firstPage]; ; size *= 4) {
    const json = database.value<string>(sql, value, query.since * 1000, highest, size)
    const page = JSON.parse(json ?? '[]') as [number, number][]
    yield* page
    if (page.length < size) return
    highest = (page.at(-1)?.[0] ?? 0) - 1
  }
}
