import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { packageRoot } from '../../common/release.js'
import { createAgentScene } from '../server/features/conversations/scene.js'
import { isReal } from '../support/herdr/index.js'
import { run } from '../support/retrace.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { until } from '../support/until.js'

serveInProcess(t)

const program = join(packageRoot, 'dist/retrace.js')

t.test("an agent's hook reports in silence, and the resume key brings the conversation back", async (t) => {
  const { herdr, home, retrace, link, launch, quitAgent, resumedRuns } = await createAgentScene(t)
  await launch('w1:p1', 'claude --model opus')
  const transcript = join(home.directory('transcripts'), 's1.jsonl')
  writeFileSync(transcript, '')
  const input = JSON.stringify({
    session_id: 's1',
    transcript_path: transcript,
    cwd: home.directory('a'),
    source: 'startup',
  })
  const hook = (env) =>
    run(
      'sh',
      ['-c', 'printf "%s\\r\\n" "$1" | "$2" "$3" report claude', 'sh', input, process.execPath, program],
      { env: { ...home.env, ...env } },
    )
  const silent = { code: 0, stdout: '', stderr: '' }
  t.same(await hook({}), silent, 'outside herdr it does nothing')
  t.has(await retrace.cli(['conversations']), { stdout: 'No conversations.\n' })
  t.same(await hook({ HERDR_PANE_ID: 'w1:p1', HERDR_SOCKET_PATH: herdr.socket }), silent)
  await quitAgent('w1:p1')
  t.match(
    (await retrace.cli(['conversations'])).stdout,
    /^conversation_\w+ +claude +stopped +w1:p1 +\d+s ago +s1 /,
  )

  await link()
  await (await herdr.attach()).press('d')
  t.has(await resumedRuns(1), [{ line: 'claude --resume s1 --model opus' }])
})

t.test('resume and forget take an id from the list, and resume needs one outside a pane', async (t) => {
  const { retrace, report } = await createAgentScene(t)
  const { id } = (await report({ herdrPaneId: 'w2:p1', sessionId: 's1' })).body
  t.has(await retrace.cli(['resume']), { code: 2 })
  t.has(await retrace.cli(['resume', id]), { code: 0, stdout: 'resumed in w2:p1.\n' })
  await retrace.cli(['forget', id])
  t.has(await retrace.cli(['conversations']), { stdout: 'No conversations.\n' })
})

t.test(
  'typed in its own pane, resume takes that pane once it has exited',
  { skip: !isReal && 'needs real shells: set HERDR_BIN' },
  async (t) => {
    const { herdr, startAgent, quitAgent, find, paneIds } = await createAgentScene(t)
    await startAgent('w1:p1', 's1')
    await quitAgent('w1:p1')
    await herdr.type('w1:p1', `${process.execPath} ${program} resume`)
    t.has(await until(async () => (await find('s1')).running && find('s1')), { herdrPaneId: 'w1:p1' })
    t.equal((await paneIds()).length, 2)
  },
)
