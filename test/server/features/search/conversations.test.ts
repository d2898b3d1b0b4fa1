import { execFileSync } from 'node:child_process'
import { appendFileSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { constants, getPriority } from 'node:os'
import { dirname, join } from 'node:path'
import t from 'tap'
import { minuteMs, settableClock } from '../../../support/clock.js'
import { createHome } from '../../../support/home.js'
import { retraceIn } from '../../../support/retrace.js'
import { matched, progressOf, searchIn, workersIn } from '../../../support/search.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { transcriptOf } from '../../../support/transcripts.js'
import { eventually, until } from '../../../support/until.js'

serveInProcess(t)

const agents = ['claude', 'codex', 'pi', 'opencode']
const kind = 'conversation'
const dayMs = 86_400_000

/** No herdr runs, and the server starts only when the test says so. */
function createScene(t) {
  const home = createHome(t)
  const retrace = retraceIn(home)
  const search = searchIn(retrace)
  /** The answer of an index that has caught up. */
  const settled = (q, more?) =>
    until(async () => {
      const answer = await search.ask(q, more)
      return !answer.stillIndexing && answer
    }, 'the index')
  return {
    home,
    retrace,
    ...search,
    index: join(retrace.locations.search, 'transcripts.db'),
    settled,
    said: async (q) => (await settled(q, { kind })).items.map(({ snippet }) => snippet),
    restart: () => retrace.stop().then(() => retrace.serve()),
  }
}

t.test('what the user and each agent said is found, and nothing else in a transcript', async (t) => {
  const { home, retrace, search, found, settled, said, traces } = createScene(t)
  const token = `sk-ant-${'x9'.repeat(20)}`
  for (const [days, agent] of agents.entries()) {
    const talk = transcriptOf(home, agent)
    const at = Date.now() - days * dayMs
    talk.say(`Why does the ${agent} retry loop leak?`, { at: at - 2000 })
    talk.tool('toolword')
    talk.say(`It never closes the socket.\nThe retry needs a finally block.\nUse ${token} for it.`, {
      role: 'assistant',
      at,
    })
  }
  await retrace.serve()
  await found('opencode leak', kind)
  await settled('retry')
  const hits = await search('retry', { kind, context: 3, exact: 'true', sort: 'newest' })
  t.same(
    hits.map(({ agent }) => agent),
    agents,
    'one hit each, the newest first',
  )
  for (const hit of hits) {
    t.match(hit, {
      speaker: 'agent',
      cwd: home.directory('project'),
      label: 'project',
      action: 'resume',
      contextIndex: 3,
    })
    t.same(matched(hit), ['retry'])
    t.same(hit.context, [
      `Why does the ${hit.agent} retry loop leak?`,
      '',
      'It never closes the socket.',
      'The retry needs a finally block.',
      'Use <secret> for it.',
    ])
  }
  t.match(await search('"retry loop" codex'), [{ speaker: 'user', agent: 'codex' }])
  t.same(
    (await search('retry', { since: '36h', until: '12h' })).map(({ agent }) => agent),
    ['codex'],
  )
  t.same([await said('toolword'), await said(token), traces('x9x9'), traces('never closes')].flat(), [])
  t.match((await retrace.get('/v1/status')).indexing, {
    transcripts: 4,
    waitingTranscripts: 0,
    waitingBytes: 0,
  })
  t.match((await retrace.cli(['status'])).stdout, /^Search +4 transcripts indexed$/m)
})

t.test('a transcript that is new, grows, is rewritten or is deleted costs only itself', async (t) => {
  const { home, retrace, found, gone, said } = createScene(t)
  await retrace.serve()
  t.same(await said('first'), [])
  const [grown, rewritten, deleted, streamed] = ['claude', 'claude', 'pi', 'opencode'].map((agent) =>
    transcriptOf(home, agent),
  )
  grown.say('first words')
  rewritten.say('aardvark')
  deleted.say('badger')
  streamed.say('half an ans', { role: 'assistant' })
  const line = JSON.stringify({ type: 'user', message: { content: 'unfinished line' } })
  appendFileSync(grown.path, line.slice(0, 40))
  await found('first', kind)

  appendFileSync(grown.path, `${line.slice(40)}\n`)
  grown.append([{ type: 'ai-title', aiTitle: 'Socket hunt' }])
  writeFileSync(rewritten.path, readFileSync(rewritten.path, 'utf8').replace('aardvark', 'antelope'))
  rmSync(deleted.path)
  streamed.database.exec(`UPDATE part SET data = replace(data, 'half an ans', 'a whole answer')`)
  t.same([await said('aardvark'), await said('badger')], [[], []], 'even before the index knows')
  t.match(await found('unfinished', kind), { title: 'Socket hunt' })
  for (const q of ['antelope', 'whole answer', 'hunt', 'first']) t.ok(await found(q, kind))
  await gone('half', kind)
  t.equal((await retrace.get('/v1/status')).indexing.transcripts, 3)
})

t.test('a transcript that is edited in place and then grows is read again', async (t) => {
  const { home, retrace, found, said, restart } = createScene(t)
  const talk = transcriptOf(home, 'claude')
  const padding = 'x '.repeat(400)
  for (const text of [padding, 'aardvark', padding]) talk.say(text)
  await retrace.serve()
  await found('aardvark', kind)
  writeFileSync(talk.path, readFileSync(talk.path, 'utf8').replace('aardvark', 'antelope'))
  talk.say('the end')
  await restart()
  await found('end', kind)
  t.match([await said('antelope'), await said('aardvark')], [{ length: 1 }, { length: 0 }])
})

t.test(
  'a long indexing has the lowest priority, and the server keeps its own',
  { ownProcess: true },
  async (t) => {
    const { home, retrace, ask } = createScene(t)
    const usual = getPriority()
    await retrace.serve()
    let written = 0
    const hasWorkerGivenWay = async () => {
      // A job may end between two looks at its worker. Then there is another.
      if (written === ((await progressOf(retrace))?.transcripts ?? 0)) {
        for (let count = 0; count < 450; count++) transcriptOf(home, 'claude').say('old words')
        written += 450
      }
      await ask('old')
      return (await workersIn(home, 'indexer')).some(
        (pid) => getPriority(pid) === constants.priority.PRIORITY_LOW,
      )
    }
    await until(hasWorkerGivenWay, 'a worker that gives way', 60_000)
    t.equal(getPriority(await retrace.pid()), usual)
  },
)

t.test('a short indexing has the usual priority, also after a long one', async (t) => {
  const { home, retrace, found } = createScene(t)
  for (let count = 0; count < 250; count++) transcriptOf(home, 'claude').say('old words')
  await retrace.serve()
  await found('old', kind)
  const priorities = async () => (await workersIn(home, 'indexer')).map((pid) => getPriority(pid))
  const usual = getPriority()
  await until(async () => (await progressOf(retrace)).waitingTranscripts === 0, 'the index', 120_000)
  await until(async () => (await priorities()).every((each) => each === usual), 'its worker to end')
  transcriptOf(home, 'claude').say('fresh words')
  await found('fresh', kind)
  t.same(await priorities(), [usual])
})

t.test('bad lines and files cost only themselves', async (t) => {
  const { home, retrace, found, settled } = createScene(t)
  const talk = transcriptOf(home, 'claude')
  talk.say('before the mess')
  talk.say(`huge ${'x'.repeat(50_000_000)}`)
  appendFileSync(talk.path, Buffer.from([0, 255, 254, 10, 123, 10, 10]))
  talk.append([null, 7, { type: 'user', message: { content: [null, { type: 'text', text: 3 }] } }])
  talk.append([
    { type: 'user', timestamp: '9999-01-01T00:00:00Z', message: { content: 'timeless \ud800 \0 words' } },
  ])
  talk.say('after the mess')
  const windows = transcriptOf(home, 'codex')
  windows.say('saved by an editor')
  writeFileSync(
    windows.path,
    `\ufeff${readFileSync(windows.path, 'utf8').trimEnd().replaceAll('\n', '\r\n')}`,
  )
  execFileSync('mkfifo', [join(dirname(talk.path), 'pipe.jsonl')])
  writeFileSync(
    join(home.directory('.local/share/opencode'), 'opencode.db'),
    'no database at all'.repeat(100),
  )
  await retrace.serve()
  for (const q of ['before mess', 'after mess', 'timeless words', 'editor']) t.ok(await found(q, kind), q)
  t.match(await settled('huge'), {
    items: { length: 0 },
    notes: [/opencode\.db could not be read: .*not a database/],
  })
})

t.test('a damaged index is rebuilt, and a forgotten conversation stays out of it', async (t) => {
  const { home, retrace, found, said, traces, forget, index } = createScene(t)
  const [kept, forgotten] = [transcriptOf(home, 'codex'), transcriptOf(home, 'claude')]
  kept.say('keep this')
  forgotten.say('zebrafish')
  await retrace.serve()
  await retrace.send('PUT', '/v1/partitions/app:editor')
  const { id } = await found('zebrafish', kind)
  t.match(await forget('app:editor', id), {
    keptInTranscripts: [{ agent: 'claude', transcriptPath: forgotten.path }],
  })
  t.same([await said('zebrafish'), traces('zebrafish'), traces(forgotten.id)].flat(), [])
  await eventually(t, async () => (await retrace.cli(['status'])).stdout, /\b1 transcript indexed/)

  forgotten.say('zebrafish again')
  for (const damage of [(bytes) => bytes.fill(7, 4096), () => 'rubbish'.repeat(1000)]) {
    await retrace.stop()
    rmSync(`${index}-wal`, { force: true })
    writeFileSync(index, damage(readFileSync(index)))
    await retrace.serve()
    t.same(await said('keep'), ['keep this'])
    t.same(
      [await said('zebrafish'), traces('zebrafish'), (await retrace.get('/v1/status')).warnings].flat(),
      [],
    )
  }
})

t.test(
  'indexing starts by itself, and search_transcripts = false removes the index after a wait',
  async (t) => {
    const { home, retrace, said, index } = createScene(t)
    transcriptOf(home, 'pi').say('hello')
    await retrace.serve()
    await until(() => existsSync(index))
    retrace.configure('search_transcripts = false')
    const { indexing } = await retrace.get('/v1/status')
    t.same([await said('hello'), existsSync(index), indexing], [[], true, undefined])
    settableClock(t)(11 * minuteMs)
    await retrace.get('/v1/status')
    await until(() => !existsSync(index), 'the index to go')
    retrace.configure('search_transcripts = true')
    await until(async () => (await said('hello')).length === 1, 'a new index')
  },
)

t.test('a title beside its transcript is found, and so is an edit through a linked folder', async (t) => {
  const { home, retrace, found, settled, search } = createScene(t)
  const [real, link] = [home.directory('shop'), join(home.path, 'link')]
  symlinkSync(real, link)
  writeFileSync(join(real, 'a.js'), '')
  const content = [{ type: 'tool_use', name: 'Write', input: { file_path: join(link, 'a.js') } }]
  transcriptOf(home, 'claude', { cwd: link }).append([{ type: 'assistant', message: { content }, cwd: link }])
  const { id, say } = transcriptOf(home, 'codex')
  say('hello')
  writeFileSync(join(home.path, '.codex/session_index.jsonl'), JSON.stringify({ id, thread_name: 'Walrus' }))
  await retrace.serve()
  t.match(await found('walrus', kind), { agent: 'codex', snippet: 'Walrus' })
  await settled('walrus')
  for (const folder of [real, link])
    t.match(await search('', { file: join(folder, 'a.js') }), [{ edited: true }])
})
