import { utimesSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { TranscriptReader } from '../../../server/agents/reading/reader.js'
import { Transcripts } from '../../../server/agents/transcripts.js'
import { createHome } from '../../support/home.js'
import { transcriptOf } from '../../support/transcripts.js'

function createTranscripts(t, ignoring?) {
  const [home, reader, calls] = [createHome(t), new TranscriptReader(), []]
  const call = async (method, args) => calls.push(method) && reader[method](...args)
  return { home, calls, transcripts: new Transcripts(home.path, { call, close: async () => {} }, ignoring) }
}

t.test('a routine check wakes the worker only once the transcript has changed', async (t) => {
  const { home, calls, transcripts } = createTranscripts(t)
  const talk = transcriptOf(home, 'codex')
  talk.say('one')
  utimesSync(talk.path, 1e9, 1e9)
  const lastSaid = async () =>
    (await transcripts.find({ agent: 'codex', sessionId: talk.id }, true)).lastExchange.user.text
  t.same([await lastSaid(), await lastSaid(), calls.length], ['one', 'one', 1])
  talk.say('two')
  t.equal(await lastSaid(), 'two')
})

t.test('a conversation in an ignored folder is found, with none of its text', async (t) => {
  const { home, transcripts } = createTranscripts(t, { followLinksIn() {}, hidesFolder: () => true })
  const talk = transcriptOf(home, 'claude')
  talk.say('private words')
  const found = await transcripts.find({ agent: 'claude', sessionId: talk.id })
  t.equal(found.path, talk.path)
  t.notMatch(JSON.stringify([found, await transcripts.page(found, { limit: 9 })]), 'private')
})

t.test(
  "a store that a pane's conversation shows is followed, and a resume is told of a moved database",
  async (t) => {
    const { home, transcripts } = createTranscripts(t)
    const storesOf = (sessionId) => transcripts.movedStoresOf({ agent: 'pi', sessionId })
    t.same(
      [storesOf('/work/talks/a.jsonl'), storesOf(join(home.path, '.pi/agent/sessions/b/a.jsonl'))],
      [['/work/talks'], []],
    )
    const variablesOf = (path) =>
      transcripts.variablesFor({ agent: 'opencode', account: '/data', path, sessionId: 's1' })
    t.strictSame(
      ['/data/opencode/opencode.db', '/data/opencode/storage/session/p/s1.json', '/work/mine.db'].map(
        variablesOf,
      ),
      [undefined, undefined, { OPENCODE_DB: '/work/mine.db' }],
    )
  },
)
