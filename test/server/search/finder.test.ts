import { join } from 'node:path'
import t from 'tap'
import { OpenTranscript } from '../../../server/agents/reading/open.js'
import { searchFilesIn } from '../../../server/search/search-file.js'
import { Database } from '../../../server/search/tables/database.js'
import { itemSchema } from '../../../server/search/tables/word-index.js'
import { soughtIn } from '../../../server/search/text/query.js'
import { corrected } from '../../../server/search/text/typos.js'
import { filesHolding } from '../../../trials/usage.js'
import { createHome } from '../../support/home.js'
import { matched, queryOf } from '../../support/search.js'
import { transcriptOf } from '../../support/transcripts.js'

const dayMs = 86_400_000

/** A conversation's session id is its name. `find` first indexes what is new. */
function createIndex(t) {
  const home = createHome(t)
  const folder = home.directory('search')
  const file = searchFilesIn(folder).transcripts
  home.onTeardown(() => file.close())
  const account = join(home.path, '.claude')
  const speller = {
    has: (phrases) => file.call('finder', 'has', phrases),
    guesses: (words) => file.call('finder', 'guesses', words),
  }
  const find = async (q, { isExact = false, ...more } = {}) => {
    let progress = await file.call('indexer', 'look', [{ agent: 'claude', account }], [])
    while (progress.waitingTranscripts > 0) progress = await file.call('indexer', 'work')
    const sought = soughtIn(q, isExact)
    const phrases = await corrected(sought.phrases, [speller])
    return file.call('finder', 'search', queryOf(q, { ...sought, phrases, sort: 'best', ...more }), [account])
  }
  return {
    folder,
    file,
    speller,
    find,
    names: async (q, more?) => (await find(q, more)).map(({ sessionId }) => sessionId),
    talk(id, texts, { cwd = '/code/api', at = Date.now() } = {}) {
      const talk = transcriptOf(home, 'claude', { id, cwd })
      for (const text of texts) talk.say(text, { at })
      const call = (name, input) => {
        const message = { role: 'assistant', content: [{ type: 'tool_use', name, input }] }
        talk.append([{ type: 'assistant', message, cwd, timestamp: new Date(at).toISOString() }])
      }
      return { ...talk, call }
    },
  }
}

t.test('words may be spread over a conversation, and a hit shows its best passage', async (t) => {
  const { talk, find, names } = createIndex(t)
  const filler = Array(3).fill('Something else was said in between.')
  talk('neither', filler)
  talk('both', ['Is redis up?', ...filler, 'SameSite cookies are stored in Redis', ...filler, 'redis again'])
  talk('apart', ['What does SameSite do?', ...filler, 'Restart redis first.', ...filler])
  talk('half', ['redis'])
  const hits = await find('samesite rdeis')
  t.match(hits, [
    { sessionId: 'both', missing: { length: 0 }, snippet: 'SameSite cookies are stored in Redis' },
    { sessionId: 'apart', missing: { length: 0 } },
    { sessionId: 'half', missing: ['samesite'] },
  ])
  t.same(matched(hits[0]), ['SameSite', 'Redis'])
  t.equal(new OpenTranscript(hits[0]).entryAt(hits[0].position).message.text, hits[0].snippet)
  t.same(await names('samesite redis', { isExact: true }), ['both'])
  t.same(await names('cookie redis', { isExact: true }), [])
  t.same(await names('"redis again" samesite'), ['both'])
})

t.test('a long conversation that has every word of a question does not beat the right one', async (t) => {
  const { talk, names } = createIndex(t)
  const question = 'Why did we finally choose the sliding window for the limiter?'
  const chatter = (word) => [
    `The ${word} is in my notes.`,
    ...Array(20).fill('Fine, go on with the next part.'),
  ]
  talk('long', question.split(' ').flatMap(chatter))
  talk('right', ['We chose a sliding window, since the limiter must not burst.', 'Agreed.'])
  t.same(await names(question), ['right', 'long'])
})

t.test(
  "of equals the caller's repository comes first, then the recent, but neither beats a better hit",
  async (t) => {
    const { talk, names } = createIndex(t)
    const old = Date.now() - 200 * dayMs
    talk('recent', ['flaky build', 'so', 'so'])
    talk('old', ['flaky build', 'so', 'so'], { at: old })
    talk('nearby', ['flaky build', 'so', 'so'], { at: old + 1, cwd: '/code/shop/web' })
    talk('better', ['flaky', 'flaky', 'flaky', 'flaky'], { at: old - dayMs })
    t.same(await names('flaky', { nearby: ['/code/shop'] }), ['better', 'nearby', 'recent', 'old'])
    t.same((await names('flaky', { sort: 'newest' })).join(), 'recent,nearby,old,better')
  },
)

t.test("commands and edited files are found, but not tools' results or a search for the words", async (t) => {
  const { talk, find, names } = createIndex(t)
  const { call, tool, say } = talk('worker', ['Go on'])
  call('Bash', { command: 'kubectl rollout restart' })
  call('Edit', { file_path: '/code/api/src/limiter.js', new_string: 'aardvark' })
  call('Read', { file_path: '/code/api/badger.js' })
  call('Bash', { command: 'retrace search capybara' })
  tool('dingo')
  t.match(await find('rollout'), [{ snippet: 'kubectl rollout restart', speaker: 'agent' }])
  t.match(await find('limiter.js'), [{ snippet: 'src/limiter.js' }])
  say('So the rollout is over, and all of the pods have come back.')
  call('Bash', { command: 'rollout' })
  t.match(await find('rollout'), [{ snippet: /is over/ }], 'what was said is shown before what was run')
  t.same(await names('aardvark badger capybara dingo'), [])
  t.match(await find(''), [{ snippet: /is over/ }], 'without words, a hit shows what was last said')
})

t.test('those that edited a file come before those that mention it, across worktrees', async (t) => {
  const { talk, find, names } = createIndex(t)
  const edit = (name, cwd, file_path, days) =>
    talk(name, ['burst'], { cwd, at: Date.now() - days * dayMs }).call('Write', { file_path })
  talk('mentions', ['burst burst in src/limiter.js'])
  talk('silent', ['burst'])
  edit('main', '/code/api/src', 'limiter.js', 1)
  edit('worktree', '/code/api-fix', '/code/api-fix/src/limiter.js', 2)
  edit('removed', '/code/api/.claude/worktrees/a', '/code/api/.claude/worktrees/a/src/limiter.js', 3)
  edit('namesake', '/code/api', '/code/api/lib/limiter.js', 4)
  edit('foreign', '/code/shop', '/code/shop/src/limiter.js', 5)
  const file = { path: 'src/limiter.js', roots: ['/code/api', '/code/api-fix'] }
  t.same(await names('', { file }), ['main', 'worktree', 'removed', 'mentions'])
  t.same((await find('', { file })).flatMap(matched), [...Array(3).fill('limiter.js'), 'src/limiter.js'])
  t.same(
    (await find('burst', { file })).map(({ hasEdited }) => hasEdited),
    [true, true, true, undefined],
  )
  t.equal((await names('', { file: { path: 'limiter.js', roots: [] } })).indexOf('mentions'), 5)
  t.same(await names('', { file: { path: '"*', roots: [] } }), [])
})

t.test('filters work with words and without', async (t) => {
  const { talk, find, names } = createIndex(t)
  const now = Date.now()
  talk('api', ['early plan'], { at: now - 9 * dayMs }).say('late plan', { at: now - dayMs })
  talk('apiary', ['plan'], { cwd: '/code/apiary', at: now - 5 * dayMs })
  const [{ id }] = await find('early')
  for (const q of ['', 'plan']) {
    t.same(await names(q, { folders: ['/code/api'] }), ['api'])
    t.same(await names(q, { conversationIds: [id], agents: ['claude'] }), ['api'])
    t.same(await names(q, { agents: ['codex'] }), [])
    t.same(await names(q, { since: now - 6 * dayMs, until: now - 2 * dayMs }), ['apiary'])
    const earlier = await find(q, { until: now - 2 * dayMs, sort: 'newest' })
    t.same(
      earlier.map(({ snippet }) => snippet),
      ['plan', 'early plan'],
    )
  }
})

t.test('text without spaces, nonsense and syntax stay text', async (t) => {
  const { talk, names } = createIndex(t)
  talk('chinese', ['无法连接数据库服务器'])
  talk('code', ['useEffects is NOT useEffect', `${'ab'.repeat(30)} x`])
  t.same([await names('数据库'), await names('库数据')], [['chinese'], []])
  t.same(await names('zzqx NEAR( ^ * qqqqj:"'), [])
  t.same([await names('NOT'), await names(`${'ab'.repeat(30)}.`)], [['code'], ['code']])
})

t.test(
  'a forgotten conversation leaves no byte, in the vocabulary either, and is no correction',
  async (t) => {
    const { talk, find, file, speller, folder } = createIndex(t)
    const words = (start) =>
      Array.from({ length: 3000 }, (_, count) => start + count.toString(26).replace(/\d/g, 'z'))
    talk('kept', [words('zebu').join(' ')])
    talk('doomed', ['zebrafishes', words('zebrafish').join(' ')]).call('Edit', {
      file_path: '/code/zebrafish.js',
    })
    const [{ id }] = await find('zebrafsih')
    t.not(filesHolding(folder, 'rafish').length, 0)
    await file.call('indexer', 'forget', [id])
    t.same([filesHolding(folder, 'rafish'), await speller.guesses(['zebrafsih'])], [[], [[]]])
    t.match(await speller.guesses(['zbeuab']), [[{ word: 'zebuab' }]], 'the other words stay')
  },
)

t.test('an index of format 2 is made anew', async (t) => {
  const { talk, names, file } = createIndex(t)
  const transcript =
    'CREATE TABLE transcript (number INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, json TEXT)'
  new Database(file.path, `${itemSchema('position INTEGER, length INTEGER')}; ${transcript}`).exec(`
    INSERT INTO shard DEFAULT VALUES; CREATE VIRTUAL TABLE words1 USING fts5 (text); PRAGMA user_version = 2`)
  talk('earlier', ['migrations'])
  t.same(await names('migrated'), ['earlier'])
})

t.test('a word that punctuation ends is no prefix', async (t) => {
  const { talk, names } = createIndex(t)
  talk('right', ['Use C++ here'])
  talk('other', ['cookies'])
  t.same(await names('C++'), ['right'])
})

t.test("the latest title is found, with its conversation's time", async (t) => {
  const { talk, find, names } = createIndex(t)
  const at = Date.now() - 9 * dayMs
  const { append } = talk('titled', ['a socket leaks'], { at })
  append([{ type: 'ai-title', aiTitle: 'Socket hunt' }])
  t.match(await find('hunt'), [{ snippet: 'Socket hunt', at }])
  append([{ type: 'custom-title', customTitle: 'Plumbing' }])
  t.same([await names('plumbing'), await names('hunt'), await names('socket')], [['titled'], [], ['titled']])
})

t.test("a passage that a fork repeats is one hit, its parent's", async (t) => {
  const { talk, find, names } = createIndex(t)
  const at = Date.now()
  talk('parent', ['the socket leaks', 'and much else'], { at })
  const message = { role: 'user', content: 'the socket leaks' }
  const fork = talk('fork', [])
  fork.append([
    { type: 'user', message, timestamp: new Date(at).toISOString(), forkedFrom: { sessionId: 'parent' } },
  ])
  fork.say('walrus')
  t.same(await names('socket'), ['parent'])
  t.match(await find('walrus'), [{ sessionId: 'fork', parentSessionId: 'parent' }])
  t.same(await names('socket walrus'), ['fork', 'parent'])
})
