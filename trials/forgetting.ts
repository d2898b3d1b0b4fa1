// Forgets each kind of thing in a store that 0.3.0 wrote, kills the server at a step of that, starts it again, and reads
// every byte of the data folder. `size` is the most kills for one kind.
import { deepEqual, notDeepEqual, ok } from 'node:assert/strict'
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Libsql from 'libsql'
import { seededPicker } from '../bench/support.js'
import { packageRoot } from '../common/release.js'
import { editorOn } from '../test/support/editor.js'
import { createHome } from '../test/support/home.js'
import { retraceIn } from '../test/support/retrace.js'
import { searchIn, workersIn } from '../test/support/search.js'
import { formats } from '../test/support/transcripts.js'
import { until } from '../test/support/until.js'
import { filesHolding } from './usage.js'

const local = '/v1/partitions/local'
/** No forget takes fewer steps, so a slice can choose among these without counting them first. */
const fewestSteps = 16
/** A forget first asks the workers what its hits are. */
const mostStepsToIntent = 5

function writeTranscript(home, id, words) {
  const session = { id, cwd: '/src' }
  const path = join(home.path, formats.claude.account, formats.claude.path(session))
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(
    path,
    `${JSON.stringify(formats.claude.said(session, 'user', words, new Date().toISOString())[0])}\n`,
  )
}

/** Adds what the fixture lacks. Returns for each kind the request that forgets one, and the texts that must then be gone. */
async function prepare(home, retrace) {
  const { found } = searchIn(retrace)
  await retrace.serve()
  await retrace.send('DELETE', `${local}/saves/evening`)
  const editor = await editorOn(retrace)
  const { documents } = await editor.save({ documents: [{ key: 'd', path: '/src/diary', draft: 'wombat' }] })
  const workspaces = await Promise.all(
    ['open', 'closed', 'lost'].map((state) => retrace.get(`${local}/workspaces?state=${state}`)),
  )
  const workspace = (name) => workspaces.flatMap(({ items }) => items).find(({ label }) => label === name)
  const paneIn = (name) => workspace(name).tabs[0].panes[0].id
  const conversation = (await retrace.get(`${local}/conversations`)).items.find(
    ({ paneId }) => paneId === paneIn('wrapped'),
  )
  writeTranscript(home, conversation.sessionId, 'the quokka plan')
  const offer = (await retrace.get(`${local}/offers`)).items.find(({ command }) => command === 'serve web')
  const hit = async (words, kind = 'command') => (await found(words, kind)).id

  const forget =
    (ids, base = local) =>
    async () =>
      retrace.send('POST', `${base}/forget`, { ids, baseRevision: (await retrace.get(base)).revision })
  const said = ['quokka', conversation.sessionId]
  return {
    'an offered command': [forget([await hit('serve gone')]), ['serve gone']],
    'an approved command': [forget([await hit('PORT serve')]), ['PORT=8080', 'serve api', '"8080"']],
    'an open pane': [forget([paneIn('secret')]), ['serve db']],
    'a closed workspace': [forget([workspace('closed-secret').id]), ['closed-secret', 'configure']],
    'a loss': [forget([workspace('lost-secret').lossId]), ['lost-secret', 'serve lost']],
    'an offer': [forget([offer.id]), [`"id":"${offer.id}"`]],
    "a conversation's record": [forget([conversation.id]), said],
    "a conversation's hit": [forget([await hit('quokka', 'conversation')]), said],
    'a document': [forget([documents[0].id], editor.base), ['/src/diary', 'wombat']],
    'a partition': [() => retrace.send('DELETE', local), ['serve docs', 'zebra', 'deploy']],
  }
}

/** A word index stores only what a word does not share with the one before it, so its words are listed too. */
function indexedWords(folder, scratch) {
  cpSync(join(folder, 'search'), scratch, { recursive: true })
  const files = readdirSync(scratch).filter((name) => name.endsWith('.db'))
  const words = files.flatMap((name) => {
    const database = new Libsql(join(scratch, name))
    const shards = database.prepare('SELECT number FROM shard').pluck().all()
    const terms = shards.flatMap((number) => {
      database.exec(`CREATE VIRTUAL TABLE temp.terms${number} USING fts5vocab (main, words${number}, row)`)
      return database.prepare(`SELECT term FROM temp.terms${number}`).pluck().all()
    })
    database.close()
    return terms
  })
  rmSync(scratch, { recursive: true })
  return words
}

export async function forgetting(t, { size, seed, only = undefined }) {
  const home = createHome(t)
  const retrace = retraceIn(home)
  const { home: folder, forgetting: intents } = retrace.locations
  const prepared = join(home.path, 'prepared')
  const stop = () => retrace.stop().then(() => until(async () => (await workersIn(home)).length === 0))
  cpSync(join(packageRoot, 'test/fixtures/stores/format-2-used/data'), folder, { recursive: true })
  retrace.configure('keep_last_lines = "disk"\nclosed_days = 36500\nconversation_days = 36500')
  const kinds = await prepare(home, retrace)
  await stop()
  cpSync(folder, prepared, { recursive: true, filter: (path) => !/\.(sock|log)$/.test(path) })

  const traces = (texts) => {
    const words = indexedWords(folder, join(home.path, 'scratch'))
    return texts.flatMap((text) =>
      [...filesHolding(folder, text), ...(words.includes(text) ? ['a word index'] : [])].map(
        (file) => `${text} in ${file}`,
      ),
    )
  }
  const hasBegun = () => existsSync(intents) || existsSync(`${intents}.bak`)

  /** Returns whether the kill came before the answer. */
  async function attempt(kind, step) {
    const [ask, texts] = kinds[kind]
    rmSync(folder, { recursive: true })
    cpSync(prepared, folder, { recursive: true })
    for (const text of texts) notDeepEqual(traces([text]), [], `${text} is stored at first`)
    const preload = `NODE_OPTIONS=--import=${join(packageRoot, 'trials/kill-at-step.mjs')}`
    const { child, exited } = await retrace.serve([], ['env', preload, `KILL_AT_STEP=${step}`])
    const reply = await ask().catch(() => undefined)
    // A server that has answered may yet reach the fatal step in its routine work.
    child.kill('SIGKILL')
    await exited
    if (reply) {
      ok(reply.status < 300, JSON.stringify(reply.body))
      deepEqual(traces(texts), [], `${kind}, with no kill`)
    }
    await retrace.serve()
    // Killed before its intent was on disk, the request has not been heard at all.
    if (!reply && !hasBegun())
      ok((await ask()).status < 300 && step < mostStepsToIntent, `step ${step} came before the intent`)
    deepEqual(traces(texts), [], `${kind}, killed at step ${step}`)
    deepEqual((await retrace.get('/v1/status')).warnings, [])
    await retrace.kill()
    await until(async () => (await workersIn(home)).length === 0)
    return !reply
  }

  const pick = seededPicker(seed)
  let kills = 0
  const tried = only ?? Object.keys(kinds)
  for (const kind of tried) {
    if (size > fewestSteps) for (let step = 0; step < size && (await attempt(kind, step)); step++) kills += 1
    else
      for (let left = size; left > 0; left--)
        kills += +(await attempt(kind, mostStepsToIntent + pick(fewestSteps - mostStepsToIntent)))
  }
  const count = tried.length
  return {
    summary: `After ${kills} kills in ${count} kinds of forgetting, no file had a trace.`,
    kills,
    kinds: count,
  }
}
