import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import t from 'tap'
import { openCopy } from '../../../../server/agents/reading/copies.js'
import { dayMs, minuteMs, settableClock } from '../../../support/clock.js'
import { liveProcesses } from '../../../support/herdr/processes.js'
import { createHome } from '../../../support/home.js'
import { retraceIn } from '../../../support/retrace.js'
import { searchIn } from '../../../support/search.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { transcriptOf } from '../../../support/transcripts.js'
import { eventually, until } from '../../../support/until.js'

serveInProcess(t)

const base = '/v1/partitions/app:editor'

/** No herdr runs, so marks go to an application's partition. */
function createScene(t, settings = '# none', home = createHome(t), env = {}) {
  const retrace = retraceIn(home, { env })
  const search = searchIn(retrace)
  const { copies } = retrace.locations
  const kept = () => (existsSync(copies) ? readdirSync(copies) : [])
  retrace.configure(settings)
  return {
    home,
    retrace,
    ...search,
    kept,
    serve: (...how) => retrace.serve(...how).then(() => retrace.send('PUT', base)),
    idOf: async (word) => (await search.found(word, 'conversation')).id,
    mark: (id, method = 'PUT') => retrace.send(method, `${base}/records/${id}/mark`),
    holds: (id, text) =>
      until(() => {
        const [{ size, read }] = openCopy(join(copies, id)).parts
        return read(Buffer.alloc(size), 0).includes(text)
      }, `the copy to have ${text}`),
    shown: async (id) => (await retrace.get(`${base}/records/${id}/text`)).items.map(({ text }) => text),
    warnings: async () => (await retrace.get('/v1/status')).warnings.join('\n'),
    /** What doctor says of transcripts. */
    expiring: async () =>
      (await retrace.get('/internal/warnings')).flatMap(({ kind, text }) => (kind === 'copies' ? text : [])),
  }
}

const age = ({ path }, days) => utimesSync(path, new Date(), new Date(Date.now() - days * dayMs))

t.test('a marked conversation is found and read, masked, after its transcript has gone', async (t) => {
  const { home, retrace, serve, idOf, mark, holds, shown, kept, search, forget, traces } = createScene(t)
  const token = `sk-ant-${'x9'.repeat(20)}`
  const talks = ['claude', 'codex', 'pi'].map((agent) => ({ agent, ...transcriptOf(home, agent) }))
  for (const { agent, say } of talks) say(`Ask ${agent}word with ${token}`)
  transcriptOf(home, 'claude').say('This one has no reason')
  await serve()
  const ids = []
  for (const { agent, say } of talks) {
    const id = await idOf(`${agent}word`)
    ids.push(id)
    await mark(id)
    await holds(id, token)
    say('It follows', { role: 'assistant' })
  }
  for (const id of ids) await holds(id, 'It follows')
  t.same(kept(), ids.toSorted())

  for (const { path } of talks) rmSync(path)
  t.match(await search('claudeword'), [{ id: ids[0], snippet: /^Ask claudeword/ }], 'at once')
  for (const id of ids) await mark(id, 'DELETE')
  await retrace.stop()
  for (const gone of [retrace.locations.search, ...['.claude', '.codex', '.pi'].map(home.directory)])
    rmSync(gone, { recursive: true })
  await serve()
  for (const [index, { agent }] of talks.entries()) {
    t.equal(await idOf(`${agent}word`), ids[index])
    t.same(await shown(ids[index]), [`Ask ${agent}word with <secret>`, 'It follows'])
  }
  await eventually(t, async () => (await retrace.cli(['status'])).stdout, /Kept +3 transcripts in 0.1 MB/)

  t.same((await forget('app:editor', ids[0])).keptInTranscripts, [], 'no transcript is said to remain')
  t.same([kept(), await search('claudeword'), traces('claudeword')], [ids.slice(1).sort(), [], []])
})

t.test('a conversation that its agent writes whole follows that, and is read from its copy', async (t) => {
  const { home, serve, idOf, holds, shown, kept, retrace } = createScene(t, 'keep_transcripts = "all"')
  const project = home.directory('.gemini/tmp/project')
  const path = join(home.directory('.gemini/tmp/project/chats'), 'session-1-one.json')
  const write = (...said) =>
    writeFileSync(
      path,
      JSON.stringify({ sessionId: 'one', messages: said.map((content) => ({ type: 'user', content })) }),
    )
  writeFileSync(join(project, '.project_root'), '/code/app')
  write('opening')
  await serve()
  const id = await idOf('opening')
  await holds(id, 'opening')
  write('opening', 'closing')
  await holds(id, 'closing')
  await eventually(
    t,
    () => readdirSync(join(retrace.locations.copies, kept()[0])).length,
    2,
    'no earlier one stays',
  )
  rmSync(project, { recursive: true })
  await eventually(t, () => shown(id), ['opening', 'closing'])
  t.has(await retrace.get(`${base}/records/${id}/text`), { cwd: '/code/app' })
})

t.test('a copy goes with its reason, and waits for a change of setting', async (t) => {
  const { home, retrace, serve, idOf, mark, kept, warnings, forget } = createScene(
    t,
    'keep_transcripts = "all"',
  )
  const words = ['marked', 'plain', 'deleted', 'forgotten']
  const talks = words.map(() => transcriptOf(home, 'claude'))
  for (const [index, word] of words.entries()) talks[index].say(word)
  await serve()
  const [marked, plain, deleted, forgotten] = await Promise.all(words.map(idOf))
  await eventually(t, kept, [marked, plain, deleted, forgotten].sort())
  await mark(marked)
  rmSync(talks[2].path)
  await forget('app:editor', forgotten)
  transcriptOf(home, 'pi').say('later')
  const later = await idOf('later')
  await eventually(t, kept, [marked, plain, deleted, later].sort())

  retrace.configure('keep_transcripts = "parked"')
  await eventually(
    t,
    warnings,
    /In 10 minutes, the change of keep_transcripts deletes kept transcripts that are not/,
  )
  await retrace.get('/internal/warnings')
  t.equal(kept().length, 4)
  settableClock(t)(11 * minuteMs)
  await eventually(t, kept, [marked, deleted].sort())
  await mark(marked, 'DELETE')
  await eventually(t, kept, [deleted])
})

t.test('a folder that is ignored, even through a link, has no copies', async (t) => {
  const settings = 'keep_transcripts = "all"\nignore_folders = ["~/tax"]'
  const { home, retrace, serve, idOf, kept, holds } = createScene(t, settings)
  symlinkSync(home.directory('tax'), join(home.path, 'link'))
  for (const cwd of ['tax', 'link'])
    transcriptOf(home, 'claude', { cwd: join(home.path, cwd) }).say('private')
  const open = transcriptOf(home, 'codex')
  open.say('public')
  await serve()
  const id = await idOf('public')
  await holds(id, 'public')
  t.same(kept(), [id])

  rmSync(open.path)
  retrace.configure('ignore_folders = ["~/tax", "~/project"]')
  await eventually(t, async () => (await retrace.send('GET', `${base}/records/${id}/text`)).status, 404)
})

t.test('forgetting does not wait for a round that hangs, and copying goes on after it', async (t) => {
  const { home, retrace, serve, idOf, holds, kept, forget } = createScene(t, 'keep_transcripts = "all"')
  transcriptOf(home, 'claude').say('doomed')
  await serve()
  const doomed = await idOf('doomed')
  await holds(doomed, 'doomed')
  const isKeeper = ({ command }) => command.includes('copy-keeper.js') && command.includes(home.path)
  process.kill((await liveProcesses()).find(isKeeper).pid, 'SIGSTOP')
  transcriptOf(home, 'claude').say('later')
  retrace.configure('keep_transcripts = "all"\ntranscript_megabytes = 3000')
  await retrace.get('/v1/status')
  await forget('app:editor', doomed)
  t.same(kept().includes(doomed), false)
  await eventually(t, kept, [await idOf('later')])
})

t.test('status names a shorter original, and a damaged last copy, which can be forgotten', async (t) => {
  const { home, retrace, serve, idOf, mark, holds, kept, warnings, forget, search } = createScene(t)
  const talk = transcriptOf(home, 'claude')
  talk.say('fragile')
  await serve()
  const id = await idOf('fragile')
  await mark(id)
  await holds(id, 'fragile')
  writeFileSync(talk.path, '')
  await eventually(t, warnings, `${talk.path} is shorter than its kept copy`)

  const copy = join(retrace.locations.copies, id)
  const frames = join(
    copy,
    readdirSync(copy).find((name) => name !== 'copy.json'),
  )
  writeFileSync(frames, readFileSync(frames).fill(0, 40, 44))
  rmSync(talk.path)
  await eventually(t, () => search('fragile').then(warnings), `The kept copy ${copy} is damaged`)
  await forget('app:editor', id)
  t.same(kept(), [])
})

t.test('an older transcript in another account hides no copy, and forgetting names it', async (t) => {
  const home = createHome(t)
  const account = home.directory('work')
  const { retrace, serve, idOf, holds, search, forget } = createScene(t, 'keep_transcripts = "all"', home, {
    CLAUDE_CONFIG_DIR: account,
  })
  const older = transcriptOf(home, 'claude')
  const carried = transcriptOf(home, 'claude', { id: older.id, account })
  for (const talk of [older, carried]) talk.say('before', { at: Date.now() - minuteMs })
  carried.say('walrus')
  age(older, 1)
  await serve()
  const id = await idOf('walrus')
  await holds(id, 'walrus')
  rmSync(carried.path)
  await retrace.stop()
  await serve()
  await eventually(t, async () => (await search('walrus')).map((hit) => hit.id), [id])
  t.same((await forget('app:editor', id)).keptElsewhere, [
    `Another account has its transcript: ${older.path}`,
  ])
})

t.test('status says that the cap is reached', async (t) => {
  const { home, retrace, serve, kept, warnings } = createScene(
    t,
    'keep_transcripts = "all"\ntranscript_megabytes = 1',
  )
  for (const talk of [transcriptOf(home, 'claude'), transcriptOf(home, 'claude')])
    talk.say(randomBytes(700_000).toString('base64'))
  await serve()
  await eventually(t, warnings, 'reached their cap of 1 MB, so 1 conversation cannot be kept')
  t.has((await retrace.get('/v1/status')).keptTranscripts, { conversations: 1, isAtCap: true })
  retrace.configure('keep_transcripts = "all"')
  await eventually(t, async () => [kept().length, await warnings()], [2, ''])
})

t.test('a full disk is reported, and leaves no half copy', async (t) => {
  const { home, serve, kept, warnings } = createScene(
    t,
    'keep_transcripts = "all"\nsearch_transcripts = false',
  )
  transcriptOf(home, 'claude').tool(randomBytes(300_000).toString('base64'))
  await serve([], ['bash', '-c', 'ulimit -f 100; exec "$@"', 'bash'])
  await eventually(t, warnings, /Could not write a copy in .*transcripts: EFBIG/)
  await eventually(t, kept, [])
})

t.test("doctor counts what will be deleted within a week, by the agent's own setting", async (t) => {
  const { home, retrace, serve, idOf, mark, holds, expiring } = createScene(
    t,
    'ignore_folders = ["/private"]',
  )
  const aged = (days, agent = 'claude', options?) => {
    const talk = transcriptOf(home, agent, options)
    talk.say(`aged${days}days`)
    age(talk, days)
  }
  for (const days of [1, 22, 24, 40]) aged(days)
  aged(50, 'codex')
  aged(60, 'claude', { cwd: '/private' })
  const chats = join(home.path, '.gemini/tmp/project/chats')
  const gemini = { path: join(chats, 'session-1.json') }
  mkdirSync(chats, { recursive: true })
  writeFileSync(
    gemini.path,
    JSON.stringify({ sessionId: 'one', messages: [{ type: 'user', content: 'Hello' }] }),
  )
  age(gemini, 25)
  await serve()
  const will = (agent, count) => `${agent} will delete ${count} within a week, and retrace has no copy.`
  await eventually(t, expiring, [will('claude', '2 conversations'), will('gemini', '1 conversation')])
  await eventually(
    t,
    async () => (await retrace.cli(['doctor'])).stdout,
    /warning +transcripts +claude will delete 2.*\n.*keep_transcripts = "all"/,
  )

  writeFileSync(join(home.path, '.gemini/settings.json'), '{"general":{"sessionRetention":{"maxAge":"5w"}}}')
  const id = await idOf('aged24days')
  await mark(id)
  await holds(id, 'aged24days')
  await eventually(t, expiring, [will('claude', '1 conversation')])
  writeFileSync(join(home.path, '.claude/settings.json'), '{"cleanupPeriodDays": 7}')
  await eventually(t, expiring, [will('claude', '3 conversations')])
  retrace.configure('ignore_folders = ["/private"]\nkeep_transcripts = "all"')
  await eventually(t, async () => (await retrace.get('/v1/status')).keptTranscripts.conversations, 6)
  await eventually(t, expiring, [])
})

t.test('setup is told about how much space all copies would take', async (t) => {
  const { home, retrace, serve } = createScene(t)
  transcriptOf(home, 'codex').tool(randomBytes(500_000).toString('hex'))
  transcriptOf(home, 'pi').tool('x'.repeat(1e6))
  await serve()
  const { conversations, bytes } = await until(async () => {
    const space = await retrace.post('/internal/setup/copies')
    return space.conversations > 1 && space
  })
  t.equal(conversations, 2)
  t.ok(bytes > 4e5 && bytes < 7e5, `${bytes} is about the 500,000 that cannot be compressed`)
})
