import { appendFileSync, mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import t from 'tap'
import { createHome } from '../../../support/home.js'
import { retraceIn } from '../../../support/retrace.js'
import { searchIn } from '../../../support/search.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { jsonLines, transcriptOf } from '../../../support/transcripts.js'
import { eventually, until } from '../../../support/until.js'

serveInProcess(t)

const kind = 'conversation'

const indexed = (retrace) =>
  until(async () => !(await searchIn(retrace).ask('hello', { kind })).stillIndexing, 'the index')

function move(path, to) {
  mkdirSync(dirname(to), { recursive: true })
  renameSync(path, to)
}

t.test('status and doctor name the transcripts that give nothing, and no empty one', async (t) => {
  const home = createHome(t)
  const retrace = retraceIn(home)
  const [future, cut] = [transcriptOf(home, 'codex'), transcriptOf(home, 'claude')]
  future.append([{ type: 'turn', payload: { who: 'user', words: 'hello' } }])
  appendFileSync(cut.path, '{"type":"user","mess')
  for (const agent of ['claude', 'codex', 'pi', 'opencode']) transcriptOf(home, agent)
  transcriptOf(home, 'pi').say('hello')
  await retrace.serve()
  const warning = `No message could be read from 2 transcripts: ${cut.path}, ${future.path}`
  // Doctor waits only so long for the index.
  await eventually(t, async () => (await retrace.cli(['doctor'])).stdout.replace(/\s+/g, ' '), warning)
  await indexed(retrace)
  t.has(await retrace.get('/v1/status'), { warnings: [warning], indexing: { unreadableTranscripts: 2 } })
  t.match((await retrace.cli(['status'])).stdout, '4 transcripts indexed')

  future.say('understood')
  writeFileSync(cut.path, jsonLines([]))
  await retrace.stop().then(() => retrace.serve())
  await searchIn(retrace).found('understood', kind)
  await indexed(retrace)
  t.same((await retrace.get('/v1/status')).warnings, [])
})

t.test(
  'conversations are found where archiving, a setting or a variable has put them',
  { ownProcess: true },
  async (t) => {
    const home = createHome(t)
    const [archived, bySetting, byVariable, database] = ['codex', 'pi', 'pi', 'opencode'].map(
      (agent, index) => {
        const talk = transcriptOf(home, agent)
        talk.say(`moved ${index}`)
        return talk
      },
    )
    move(archived.path, join(home.path, '.codex/archived_sessions', basename(archived.path)))
    move(bySetting.path, join(home.path, 'set', basename(bySetting.path)))
    writeFileSync(join(home.path, '.pi/agent/settings.json'), '{"sessionDir": "~/set"}')
    move(byVariable.path, join(home.path, 'named', basename(byVariable.path)))
    database.database.exec(`VACUUM INTO '${dirname(database.path)}/mine.sqlite'; DELETE FROM session`)
    Object.assign(home.env, {
      PI_CODING_AGENT_SESSION_DIR: join(home.path, 'named'),
      OPENCODE_DB: 'mine.sqlite',
    })
    const retrace = retraceIn(home)
    await retrace.serve()
    const { found, search } = searchIn(retrace)
    await found('moved', kind)
    await indexed(retrace)
    t.same((await search('moved', { kind })).map(({ snippet }) => snippet).sort(), [
      'moved 0',
      'moved 1',
      'moved 2',
      'moved 3',
    ])
  },
)
