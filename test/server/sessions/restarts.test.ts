import { rmSync } from 'node:fs'
import t from 'tap'
import { createScene } from '../../support/scene.js'
import { serveInProcess } from '../../support/serve-in-process.js'
import { until } from '../../support/until.js'

serveInProcess(t)

const idsIn = (workspaces) =>
  workspaces.map(({ id, tabs }) => [id, tabs.map(({ id, panes }) => [id, panes.map(({ id }) => id)])])

async function sceneWithProgram(t) {
  const scene = await createScene(t)
  await scene.herdr.type('w1:p1', 'sleep 1000')
  await until(async () => (await scene.pane('w1:p1')).program)
  await scene.visit('w3', 'w2')
  return { ...scene, before: idsIn(await scene.workspaces()) }
}

t.test('a restart keeps every id and the history, and marks what it interrupted', async (t) => {
  const { restart, workspaces, pane, go, before } = await sceneWithProgram(t)
  await restart()
  t.same(idsIn(await workspaces()), before)
  const { program, interrupted } = await pane('w1:p1')
  t.same([program, interrupted.program.argv], [undefined, ['sleep', '1000']])
  t.has(await go('last'), { target: { herdrId: 'w3' } })
})

t.test('a live handoff keeps every id and interrupts nothing', async (t) => {
  const { herdr, summary, inStep, workspaces, pane, go, before } = await sceneWithProgram(t)
  await herdr.handoff()
  await until(async () => (await summary()).gapAt)
  await inStep()
  t.same(idsIn(await workspaces()), before)
  t.has(await pane('w1:p1'), { program: { name: 'sleep' }, interrupted: undefined })
  t.has(await go('last'), { target: { herdrId: 'w3' } })
})

t.test(
  'a crash loses what was unsaved, and a closed workspace that it brings back is recognised',
  async (t) => {
    const { herdr, open, inStep, restart, workspaces } = await createScene(t)
    const before = idsIn(await workspaces())
    await herdr.saved()
    await herdr.call('workspace.close', { workspace_id: 'w2' })
    await open('unsaved')
    await inStep()
    await restart(() => herdr.crash())
    t.same(idsIn(await workspaces()), before)
    t.has(await workspaces('lost'), [{ label: 'unsaved' }])

    t.equal(await open('newcomer'), 'w4', 'herdr gives the id out again')
    await inStep()
    t.not((await workspaces())[3].id, (await workspaces('lost'))[0].id)
  },
)

t.test('a newcomer with a reused id inherits nothing, though retrace saw none of it', async (t) => {
  const { herdr, retrace, open, visit, inStep, workspaces, visited, go } = await createScene(t)
  await visit('w2', 'w3', 'w1')
  const old = (await workspaces())[2]
  await retrace.stop()
  await herdr.call('workspace.close', { workspace_id: 'w3' })
  await herdr.restart()
  t.equal(await open('newcomer'), 'w3')
  await retrace.serve()
  await inStep()
  t.not((await workspaces())[2].id, old.id)
  t.has(await workspaces('lost'), [{ id: old.id }])
  t.same(await visited(), ['w1', 'w2'])
  t.has(await go('last'), { target: { herdrId: 'w2' } })
})

t.test('when herdr starts without its session, all of it is lost and none of it deleted', async (t) => {
  const { herdr, open, restart, inStep, workspaces, visit, go } = await createScene(t)
  await visit('w2', 'w1')
  await restart(() => herdr.stop().then(herdr.forgetSession))
  await open('fresh', { focus: true })
  await inStep()
  t.same(
    (await workspaces('lost')).map(({ label }) => label),
    ['a', 'b', 'c'],
  )
  t.strictSame(await go('last'), { outcome: 'nothing' })
})

t.test('a pane whose folder has gone comes back at home, and its true folder is remembered', async (t) => {
  const { home, restart, pane } = await createScene(t, undefined, { version: '0.8.2' })
  const { id, cwd } = await pane('w2:p1')
  rmSync(cwd, { recursive: true })
  await restart()
  t.has(await pane('w2:p1'), { id, cwd: home.path, interrupted: { cwd } })
})

t.test('an exit just before a handoff stays a close', async (t) => {
  const { herdr, summary, inStep, workspaces } = await createScene(t)
  await herdr.type('w3:p1', 'exit')
  await until(async () => (await workspaces('closed')).length === 1)
  await herdr.handoff()
  await until(async () => (await summary()).gapAt).then(inStep)
  t.has(await workspaces('closed'), [{ label: 'c' }])
})
