import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'libsql'
import t from 'tap'
import { openCopy } from '../../server/agents/reading/copies.js'
import { createDesk } from '../../trials/agents/desk.js'
import { needs } from '../support/real-shells.js'
import { searchIn } from '../support/search.js'
import { eventually } from '../support/until.js'

const options = needs('bash')

/** The transcript in each copy. */
function keptBy({ retrace: { locations } }) {
  const ids = existsSync(locations.copies) ? readdirSync(locations.copies) : []
  return ids.map((id) => {
    const [{ size, read }] = openCopy(join(locations.copies, id)).parts
    return String(read(Buffer.alloc(size), 0))
  })
}

t.test('a parked conversation has its copy, from its parking or from the next start', options, async (t) => {
  // The scene makes a save whenever it waits for the records.
  const desk = await createDesk(t, 'claude', { settings: 'keep_transcripts = "never"' })
  const { retrace } = desk
  const [word] = await desk.converse('w2:p1')
  const { id, transcriptPath } = await desk.conversationIn('w2:p1')
  writeFileSync(retrace.locations.copies, 'in the way')
  retrace.configure('keep_transcripts = "parked"')
  await retrace.get('/v1/status')
  t.match(await desk.on('w2:p1', 'park'), { code: 1, stderr: /claude was left running.*copy/ })
  t.same([await desk.isRunning('w2:p1'), await desk.offers()], [true, []])
  rmSync(retrace.locations.copies)

  await desk.on('w2:p1', 'park')
  const original = readFileSync(transcriptPath, 'utf8')
  t.same(keptBy(desk), [original])
  await retrace.stop()
  rmSync(retrace.locations.copies, { recursive: true })
  await retrace.serve()
  await eventually(t, () => keptBy(desk), [original])

  rmSync(transcriptPath)
  t.match((await retrace.cli(['show', id])).stdout, word)
  const { items } = await retrace.get('/v1/places')
  t.same(
    items.flatMap(({ conversationId, note }) => (conversationId === id ? note : [])),
    ['parked'],
  )
})

t.test('a saved conversation is kept current, and loses its copy with the save', options, async (t) => {
  const desk = await createDesk(t, 'codex')
  await desk.converse('w2:p1')
  await desk.retrace.cli(['save', 'today'])
  const { words } = await desk.say('w2:p1')
  await eventually(t, () => keptBy(desk).join(), words.at(-1))
  await desk.retrace.cli(['forget', '--save', 'today'])
  await eventually(t, () => keptBy(desk), [])
})

t.test(
  'a conversation in a database is kept by its export, and found after its deletion',
  options,
  async (t) => {
    const desk = await createDesk(t, 'opencode')
    const [word] = await desk.converse('w2:p1')
    const { id, transcriptPath } = await desk.conversationIn('w2:p1')
    await desk.on('w2:p1', 'park')
    const database = new Database(transcriptPath, { timeout: 2000 })
    database.exec('DELETE FROM session; DELETE FROM message; DELETE FROM part')
    t.match((await desk.retrace.cli(['show', id])).stdout, word)
    await desk.retrace.stop()
    rmSync(desk.retrace.locations.search, { recursive: true, force: true })
    await desk.retrace.serve()
    t.match(await searchIn(desk.retrace).found(word, 'conversation'), { snippet: word })
  },
)
