import { join } from 'node:path'
import fc from 'fast-check'
import t from 'tap'
import { MemoryShelf } from '../../../server/features/output/memory-shelf.js'
import { OutputTable } from '../../../server/search/tables/output.js'
import { excerptOf, matchesIn } from '../../../server/search/text/excerpt.js'
import { phrasesIn } from '../../../server/search/text/query.js'
import { createHome } from '../../support/home.js'
import { matched, queryOf } from '../../support/search.js'

const table = new OutputTable(join(createHome(t).path, 'output.db'))
const pane = { uid: 'u', paneId: 'p' }

/** What the index and the reading of memory each mark in a text. Nothing if it is not found. */
async function foundIn(text, q) {
  const change = { dropped: 0, lines: [text], at: 1 }
  const memory = new MemoryShelf()
  memory.change(pane, change)
  table.drop([pane], false)
  table.write(pane, [change])
  return [table.search(queryOf(q)), await memory.search(queryOf(q))].map(([hit]) => hit && matched(hit))
}

const cases = [
  ['FAIL test/login.test.ts', 'login fail', ['FAIL', 'login']],
  ['FAIL test/login.test.ts', 'login missing', undefined],
  ['connection refused', 'connection ref', ['connection', 'refused']],
  ['connection refused', 'conn refused', undefined],
  ['connection refused', '"connection ref"', undefined],
  ['connection was refused', '"connection refused"', undefined],
  ['connection: refused', '“connection refused”', ['connection: refused']],
  ['connection refused', '"connection ref', ['connection refused']],
  ['Déploiement échoué', 'deploiement ECHOUE', ['Déploiement', 'échoué']],
  ['cafe\u0301 ouvert', 'café', ['cafe\u0301']],
  ['Straße in Łódź', 'STRASSE lodz', ['Straße', 'Łódź']],
  ['ОШИБКА сборки', 'ошибка', ['ОШИБКА']],
  ['无法连接数据库服务器', '数据库', ['数据库']],
  ['无法连接数据库服务器', '库数据', undefined],
  ['用docker部署', 'docker 部署', ['docker部署']],
  ['データベースに接続', 'ベース', ['ベース']],
  ['데이터베이스에 연결', '베이스', ['베이스']],
  ['เชื่อมต่อฐานข้อมูล', 'ข้อมูล', ['ข้อมูล']],
  ['ＦＡＩＬ', 'fail', ['ＦＡＩＬ']],
  ['at src/auth/session_store.ts:41', 'auth/session', ['auth/session']],
  ['at src/auth/session_store.ts:41', 'store auth', ['auth', 'store']],
  ['getUserName is not a function', 'user function', ['User', 'function']],
  ['getUserName is not a function', '"getusername is"', ['getUserName is']],
  ['getUserName', 'UserName', ['UserName']],
  ['parseHTTPResponse', 'response http', ['HTTPResponse']],
  ['error TS2345', '2345', ['2345']],
  ['🔥 build❌failed', 'failed', ['failed']],
  ['this AND that', 'AND', ['AND']],
  ['this that', 'this OR other', undefined],
  ['this that', 'this NOT that', undefined],
  ['near text a', 'NEAR(a text:*) ^-', undefined],
  ['git push --force', '--force', ['force']],
]

t.test('what is found, and what is marked', async (t) => {
  for (const [text, q, marks] of cases) t.same(await foundIn(text, q), [marks, marks], `${q} in ${text}`)
})

const piece = fc.constantFrom(
  ...'a b ab Ab AB aB1 é e\u0301 ß ｆ ½ 数 据 が 한 ก ่ 😀 𝐀 İ Σ " \' * ^ : - _ / ( ) NEAR OR \t'.split(' '),
  ' ',
  ' ',
)
const texts = (maxLength) => fc.array(piece, { minLength: 1, maxLength }).map((pieces) => pieces.join(''))

t.test('the index finds just what the marking of matches does, whatever is asked', async (t) => {
  let hits = 0
  const agrees = async (text, q) => {
    fc.pre(phrasesIn(q).length > 0)
    const isMatch = matchesIn(text, phrasesIn(q)) !== undefined
    hits += +isMatch
    return (await foundIn(text, q)).every((marks) => (marks !== undefined) === isMatch)
  }
  await fc.assert(fc.asyncProperty(texts(14), texts(3), agrees), { seed: 17, numRuns: 1500 })
  t.ok(hits > 100, 'many of them match')
})

t.test('a snippet shows the rarest word, however many of the others come first', async (t) => {
  for (const place of [6, 58]) {
    const lines = Array.from(
      { length: 60 },
      (_, index) => `Paragraph ${index}${index === place ? ' zeppelin' : ''}`,
    )
    t.match(
      excerptOf(lines.join('\n\n'), phrasesIn('paragraph zeppelin')).snippet,
      new RegExp(`^Paragraph ${place} zeppelin`),
    )
  }
})

t.test('a snippet is one harmless line, from where the most words stand together', async (t) => {
  const text = `retry ${'filler '.repeat(100)}😀 the retry\tloop\x1b[2J leaks\nsockets ${'😀'.repeat(200)}`
  const excerpt = excerptOf(text, phrasesIn('retry leaks'))
  t.same(matched(excerpt), ['retry', 'leaks'])
  t.match(excerpt.snippet, /^…filler .*the retry loop \[2J leaks sockets (😀)+…$/u)
  t.ok(excerpt.snippet.length <= 202)
})
