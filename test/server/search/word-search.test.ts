import { join } from 'node:path'
import t from 'tap'
import { Database } from '../../../server/search/tables/database.js'
import { itemSchema, WordIndex } from '../../../server/search/tables/word-index.js'
import { WordSearch } from '../../../server/search/tables/word-search.js'
import { excerptOf } from '../../../server/search/text/excerpt.js'
import { quickCheckFor, soughtIn } from '../../../server/search/text/query.js'
import { corrected, correctionsIn } from '../../../server/search/text/typos.js'
import { indexedText } from '../../../server/search/text/words.js'
import { createHome } from '../../support/home.js'
import { matched, queryOf } from '../../support/search.js'

/** An index with an owner for each list of texts. `find` gives their numbers, each with the words that it lacks. */
function indexOf(t, ...owners) {
  const database = new Database(join(createHome(t).path, 'test.db'), itemSchema('text TEXT'))
  const [index, search] = [new WordIndex(database), new WordSearch(database)]
  let id = 0
  const add = (owner, texts) =>
    database.writing(() =>
      index.add(texts.map((text) => ({ id: (id += 1), owner, words: indexedText(text), values: [text] }))),
    )
  for (const [owner, texts] of owners.entries()) add(owner, [texts].flat())
  const ask = async (q, more = {}, spellers = [search]) => {
    const sought = soughtIn(q)
    return queryOf(q, {
      ...sought,
      phrases: await corrected(sought.phrases, spellers),
      sort: 'best',
      ...more,
    })
  }
  const find = async (q, more?) =>
    search
      .rankItems(await ask(q, more), { owners: owners.length })
      .map(({ owner, missing }) => [owner, ...missing].join(' '))
  return { database, index, search, add, ask, find }
}

t.test(
  'those with every word come first, wherever the words are, and the others say what they lack',
  async (t) => {
    const { find } = indexOf(
      t,
      ['redis redis', 'redis'],
      ['SameSite cookies', 'so', 'and', 'in Redis'],
      'nothing',
    )
    t.same(await find('samesite redis'), ['1', '0 samesite'])
    t.same(await find('samesite with redis'), ['1', '0 samesite'], 'a small word is never lacked')
    t.same(await find('"samesite cookies" redis'), ['1'], 'a phrase in quotes must be there')
    t.same(await find('"cookie"'), [], 'and has no other forms')
  },
)

t.test('the index, the quick check and the marking agree on the forms of a word', async (t) => {
  const pairs = 'running:runs ran:running bought:buys tries:try dying:die possibility:possible hoping:hope'
  for (const [said, asked] of pairs
    .split(' ')
    .flatMap((pair) => [pair.split(':'), pair.split(':').reverse()])) {
    const { find, ask } = indexOf(t, `it ${said} so`, 'other')
    const { phrases } = await ask(`${asked}.`)
    t.same(
      [await find(`${asked}.`), quickCheckFor(phrases)(said), matched(excerptOf(`it ${said} so`, phrases))],
      [['0'], true, [said]],
      `${asked} finds ${said}`,
    )
  }
})

t.test('the word itself beats another form, which beats a longer word', async (t) => {
  t.same(await indexOf(t, 'test', 'testing', 'testament').find('test'), ['0', '1', '2'])
})

t.test('a word that no index has is corrected by one edit', async (t) => {
  const { ask, search, find, index, add } = indexOf(
    t,
    'postgres getUserName dog ошибка e4f1a9 migrations',
    'from form forms',
  )
  const correct = async (q, spellers?) =>
    correctionsIn((await ask(q, {}, spellers)).phrases).map(({ to }) => to)
  for (const typo of ['postgress', 'psotgres', 'potgres', 'postgrez', 'opstgres'])
    t.same(await correct(typo), ['postgres'], typo)
  t.same(await correct('getUserNmae dgo ошбика migartion'), ['getusername', 'dog', 'ошибка', 'migrations'])
  t.same(await correct('form e4f1a8 dig "psotgres" pstgrse postg'), [], 'none of these is a typo')
  t.same(await correct('postgress', [search, indexOf(t, 'postgress').search]), [], 'another index has it')
  t.same(await find('psotgres dgo'), ['0'])
  add(2, ['psotgres'])
  index.remove('owner = 2')
  t.same(await correct('psotgres'), ['postgres'], 'what has been removed is no longer a word')
})

t.test('in a sentence, having every word does not beat being about them', async (t) => {
  const filler = Array.from({ length: 30 }, (_, count) => `we decide thing ${count}`)
  const others = Array.from({ length: 8 }, () => 'we decide')
  const scattered = ['redis', ...filler, 'eviction', ...filler]
  const { find } = indexOf(t, scattered, ['redis eviction is lru', 'redis eviction stays'], ...others)
  t.same((await find('What did we decide about redis eviction?')).slice(0, 2), ['1 decide', '0'])
  t.same((await find('decide redis eviction')).slice(0, 2), ['0', '1 decide'])
})

t.test('only a search for common words stops at the newest shards', async (t) => {
  const { add, find, database } = indexOf(t, ['common rare', ...Array(50).fill('common')])
  database.exec('UPDATE shard SET characters = 1e9')
  for (const owner of [1, 2]) add(owner, Array(1000).fill('common'))
  t.same((await find('common', { limit: 2 })).sort(), ['1', '2'])
  t.same((await find('common', { limit: 3 })).sort(), ['0', '1', '2'])
  t.same((await find('common rare', { limit: 2 }))[0], '0')
  t.same(await find('common rare', { sort: 'newest' }), ['0', '2 rare', '1 rare'])
})

t.test(
  "a long sentence's common words are not followed to the end, and nobody is said to lack them",
  async (t) => {
    const common = Array.from({ length: 40 }, (_, count) => `word${count}`).join(' ')
    const { add, find, database } = indexOf(t, ['rare', common], 'rare')
    database.exec('UPDATE shard SET characters = 1e9')
    add(2, Array(3000).fill(common))
    t.same((await find(`${common} rare`)).sort(), ['0', '1', '2 rare'])
    t.same((await find('word1 word2 rare')).sort(), ['0', '1 word1 word2', '2 rare'])
  },
)
