// Each way by which text reaches the data folder, checked by reading every byte of that folder.
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'libsql'
import t from 'tap'
import { createLog } from '../../../server/process/log.js'
import { TranscriptIndexer } from '../../../server/search/transcripts/indexer.js'
import { filesHolding } from '../../../trials/usage.js'
import { createHome } from '../../support/home.js'
import { createRecoveryScene } from '../../support/recovery.js'
import { retraceIn } from '../../support/retrace.js'
import { searchIn } from '../../support/search.js'
import { withSecrets } from '../../support/secret-set.js'
import { serveInProcess } from '../../support/serve-in-process.js'
import { transcriptOf } from '../../support/transcripts.js'
import { until } from '../../support/until.js'

serveInProcess(t)

/** The index lowers a word's case and stores only what differs from the word before, so the end is what would show. */
const secret = 'k3x9quagga7z'
const trace = 'quagga'

t.test('output on disk has no secret, also one that is wrapped or comes in two reads', async (t) => {
  const scene = await createRecoveryScene(t, ['a'], { settings: 'keep_last_lines = "disk"', simulated: true })
  const { herdr, retrace, base } = scene
  const { search, traces } = searchIn(retrace)
  const { id } = await scene.pane('w1:p1')
  const above = ['one', 'two', 'three', 'four']
  /** A search writes what has been read. */
  const show = async (...lines) => {
    const text = [...above, ...lines].join('\n')
    herdr.intercept('pane.read', () => ({ type: 'pane_read', read: { text } }))
    const output = await retrace.get(`${base}/records/${id}/output`)
    await search('one')
    return output.lines
  }

  await show(`connecting to postgres://app:${secret}`)
  t.not(traces(trace).length, 0, 'half a URL shows no secret yet')
  const lines = await show(
    `connecting to postgres://app:${secret}@db/shop`,
    `DJANGO_SECRET_KEY=k3&${trace}(x)`,
    '│ The header is Authorization: Bearer │',
    `│ a1b2c3d4${secret} as expected │`,
    withSecrets(`«begin»⏎«b52»${secret}⏎«b52»${secret}`),
  )
  t.ok(lines.includes('connecting to postgres://app:<secret>@db/shop'))
  t.same(traces(trace), [])
})

t.test('what was said, titles from transcripts and reported titles have no secret', async (t) => {
  const scene = await createRecoveryScene(t, ['a'])
  const { home, retrace, base } = scene
  const { found, traces } = searchIn(retrace)
  for (const agent of ['claude', 'codex', 'pi', 'opencode'])
    transcriptOf(home, agent).say(`with ${agent}:\nservices:\n  POSTGRES_PASSWORD: ${secret} # dev`)
  const titled = transcriptOf(home, 'claude')
  titled.say('hello')
  titled.append([
    { type: 'custom-title', customTitle: `${'long '.repeat(34)}postgres://app:${secret}1234@db` },
  ])
  await retrace.post(`${base}/conversations`, {
    agent: 'claude',
    herdrPaneId: 'w1:p1',
    sessionId: 's1',
    title: `Try az login -p ${secret}`,
  })

  for (const word of ['claude', 'codex', 'pi', 'opencode', 'long']) await found(word, 'conversation')
  t.match(traces('Try az login -p <secret>'), [/records\.json/])
  t.same(traces(trace), [])
})

t.test('the log has no secret, and stays JSON', async (t) => {
  const file = join(createHome(t).path, 'log')
  createLog(file).warn(
    new Error(`Command failed: git fetch https://me:${secret}@example.com\nTOKEN=${secret}`),
  )
  const written = readFileSync(file, 'utf8')
  t.match(JSON.parse(written).msg, 'https://me:<secret>@example.com')
  t.notMatch(written, trace)
})

t.test("a deleted transcript's words leave the index's files, and a missing folder's return", async (t) => {
  const home = createHome(t)
  const retrace = retraceIn(home)
  const { ask, found, gone, traces } = searchIn(retrace)
  const [deleted, kept] = [transcriptOf(home, 'claude'), transcriptOf(home, 'pi')]
  deleted.say('the xquagga plan')
  kept.say('the yokapi plan')
  await retrace.serve()
  await found('xquagga', 'conversation')
  t.not(traces(trace).length, 0)

  rmSync(deleted.path)
  renameSync(join(home.path, '.pi'), join(home.path, 'away'))
  await retrace.stop().then(() => retrace.serve())
  await until(async () => !(await ask('plan')).stillIndexing, 'the index')
  await gone('plan', 'conversation')
  t.same([traces(trace), traces('okapi')], [[], []])
  renameSync(join(home.path, 'away'), join(home.path, '.pi'))
  await retrace.stop().then(() => retrace.serve())
  t.match(await found('yokapi', 'conversation'), { snippet: 'the yokapi plan' })
})

/** A batch also ends when its time is up. */
async function finish(indexer) {
  while ((await indexer.work()).waitingTranscripts > 0);
}

/** An index of two conversations, of which the first has the trace. */
async function createIndex(t) {
  const home = createHome(t)
  const folder = home.directory('index')
  const accounts = [{ agent: 'claude', account: join(home.path, '.claude') }]
  const [first, second] = [transcriptOf(home, 'claude'), transcriptOf(home, 'claude')]
  first.say('the xquagga plan')
  second.say('another plan')
  const open = () => new TranscriptIndexer(join(folder, 'index.db'))
  const indexer = open()
  indexer.look(accounts, [])
  await finish(indexer)
  return { folder, accounts, first, indexer, open, hasTrace: () => filesHolding(folder, trace).length > 0 }
}

t.test('a purge that is cut short is finished by the next look', async (t) => {
  const { accounts, first, indexer, open, hasTrace } = await createIndex(t)
  rmSync(first.path)
  indexer.database.compact = () => {
    throw new Error('Killed.')
  }
  t.match(indexer.look(accounts, []).problems, [/still in the index: Killed/])
  t.ok(hasTrace())
  t.match(open().look(accounts, []), { transcripts: 1, waitingTranscripts: 0 })
  t.notOk(hasTrace())
})

t.test('an account that hangs keeps its words, and one that is no longer followed does not', async (t) => {
  const { accounts, indexer, hasTrace } = await createIndex(t)
  indexer.look([], [], [], [accounts[0].account])
  t.equal(indexer.look(accounts, []).waitingTranscripts, 0)
  indexer.look([], [])
  t.notOk(hasTrace())
})

t.test('the words that are cut from a transcript leave too', async (t) => {
  const { accounts, first, indexer, hasTrace } = await createIndex(t)
  writeFileSync(first.path, '')
  indexer.look(accounts, [])
  await finish(indexer)
  t.notOk(hasTrace())
})

t.test('an index of the earlier format is emptied without a trace, and read again', async (t) => {
  const { folder, accounts, open, hasTrace } = await createIndex(t)
  new Sqlite(join(folder, 'index.db')).exec(
    'PRAGMA secure_delete = ON; DROP TABLE duePurge; DROP TABLE forms1; PRAGMA user_version = 2',
  )
  const indexer = open()
  t.equal(indexer.look(accounts, []).waitingTranscripts, 2)
  t.notOk(hasTrace())
  await finish(indexer)
  t.ok(hasTrace())
})
