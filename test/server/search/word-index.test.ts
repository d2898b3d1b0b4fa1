import { join } from 'node:path'
import t from 'tap'
import { Database } from '../../../server/search/tables/database.js'
import { itemSchema, WordIndex } from '../../../server/search/tables/word-index.js'
import { filesHolding } from '../../../trials/usage.js'
import { createHome } from '../../support/home.js'
import { queryOf } from '../../support/search.js'

function open(t) {
  const { path } = createHome(t)
  const database = new Database(join(path, 'test.db'), itemSchema('text TEXT'))
  const index = new WordIndex(database)
  return {
    path,
    database,
    index,
    add: (items) =>
      database.writing(() =>
        index.add(items.map((item) => ({ owner: 0, ...item, words: item.text, values: [item.text] }))),
      ),
    fillShard: () => database.exec('UPDATE shard SET characters = 1e9'),
    ids: (q, more?) => [...index.matches(queryOf(q, more))].map(([id]) => id),
  }
}

t.test('matches come newest first, across shards and pages, and within the times', async (t) => {
  const { add, fillShard, ids, database } = open(t)
  const all = Array.from({ length: 10_500 }, (_, index) => 1000 * (index + 1))
  for (const shard of [1, 2, 0]) {
    add(all.filter((_, index) => index % 3 === shard).map((id) => ({ id, text: `common word${id}` })))
    fillShard()
  }
  t.equal(database.value('SELECT count(*) FROM shard'), 3)
  t.equal(String(ids('comm')), String(all.toReversed()))
  t.same(ids('common', { since: 4, until: 6 }), [6000, 5000, 4000])
  t.same(ids('"word5000"'), [5000])
})

t.test('items of one moment each get an id', async (t) => {
  const { add, ids } = open(t)
  for (let round = 0; round < 2; round++) add([7, 7, 8].map((id) => ({ id, text: 'same' })))
  t.same(ids('same'), [12, 11, 10, 9, 8, 7])
})

t.test('a purge leaves nothing of what was removed, in the index, free pages or the journal', async (t) => {
  const { add, fillShard, ids, database, index, path } = open(t)
  const many = (owner, word) =>
    Array.from({ length: 2000 }, (_, id) => ({ id, owner, text: `${word} ${id}` }))
  add([...many(1, 'kept'), { id: 1, owner: 2, text: 'zebrafish' }])
  fillShard()
  add(many(2, 'zebrafish'))
  database.writing(() => index.remove('owner = ?', 2))
  t.same(ids('zebrafish'), [])
  t.not(filesHolding(path, 'zebrafish').length, 0, 'removing alone leaves traces')
  index.purge()
  t.same(filesHolding(path, 'zebrafish'), [])
  t.equal(ids('kept').length, 2000)
  t.equal(database.value('SELECT count(*) FROM shard'), 1, 'an empty shard is gone')
})
