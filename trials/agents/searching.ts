import { deepEqual, equal } from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { searchIn } from '../../test/support/search.js'
import { createDesk } from './desk.js'

/** A conversation from before retrace's time is found by what was said, resumed in its folder and account, and read. */
export async function searching(t, program) {
  const desk = await createDesk(t, program)
  const { herdr, retrace, home, inSecond } = desk
  const words = await desk.converse('w2:p1', desk.lineInSecond)
  await herdr.call('workspace.close', { workspace_id: 'w2' })
  await retrace.stop()
  for (const path of [
    retrace.locations.partitions,
    retrace.locations.search,
    retrace.locations.indexing,
    `${retrace.locations.indexing}.bak`,
  ])
    rmSync(path, { recursive: true, force: true })
  await retrace.serve()
  await desk.inStep()
  const { search, found } = searchIn(retrace)
  deepEqual(await search(words[0], { kind: 'conversation' }), [], 'its account has not been seen yet')

  await desk.enter('w1:p1', `export ${inSecond}`)
  await desk.enter('w1:p1', 'sleep 1')
  const hit = await found(words[0], 'conversation')
  deepEqual([hit.agent, hit.cwd, hit.paneId], [desk.agent, home.directory('b'), undefined])
  const { stdout, stderr } = await retrace.cli(['resume', hit.id, '--json'])
  equal(stderr, '')
  const { herdrPaneId } = JSON.parse(stdout)
  const pane = await desk.pane(herdrPaneId)
  equal(pane.cwd, home.directory('b'))
  const [, added] = await desk.remembers(herdrPaneId, words, 'after a search')
  const again = await found(added, 'conversation')
  deepEqual([again.id, again.paneId], [hit.id, pane.id], 'it grows in the same account, and has its pane now')
  equal(JSON.parse((await retrace.cli(['resume', hit.id, '--json'])).stdout).outcome, 'focused')

  const { items } = JSON.parse((await retrace.cli(['show', herdrPaneId, '--json'])).stdout)
  const said = [`user: ${words[0]}`, 'agent: Heard 1 words.', `user: ${added}`, 'agent: Heard 2 words.']
  deepEqual(
    items.map(({ speaker, text }) => `${speaker}: ${text}`),
    said,
  )
}
