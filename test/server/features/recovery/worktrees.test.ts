import { execFileSync } from 'node:child_process'
import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import t from 'tap'
import { createRecoveryScene } from '../../../support/recovery.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

/** `w2` is a repository, with the worktrees `w3` and `w4`. */
async function groupScene(t) {
  const scene = await createRecoveryScene(t, ['a'])
  const { herdr, home, open, repository } = scene
  repository('repo')
  const workspace_id = await open('repo', { label: undefined })
  for (const branch of ['fix', 'feature'])
    await herdr.call('worktree.create', { workspace_id, branch, path: `${home.path}/trees/${branch}` })
  await herdr.call('workspace.rename', { workspace_id: 'w4', label: 'the feature' })
  await scene.split('w3:p1', 'down', 0.4)
  await scene.observed()
  return { ...scene, before: await scene.shape(), checkout: `${home.path}/trees/fix` }
}

t.test('a worktree comes back as one, and a group that closed together returns together', async (t) => {
  const { herdr, before, shape, reopen, closed, inStep } = await groupScene(t)
  await herdr.call('workspace.close', { workspace_id: 'w3' })
  await reopen()
  t.same(await shape(), before)
  await herdr.call('workspace.close', { workspace_id: 'w2', close_group: true }).then(inStep)
  t.has(await closed(), { length: 1, 0: { label: 'repo', panes: 4 } })
  await reopen()
  t.same(await shape(), before)
})

t.test('a checkout that was deleted is named, and recreated from its branch on request', async (t) => {
  const { herdr, before, shape, reopen, checkout, observed } = await groupScene(t)
  rmSync(checkout, { recursive: true })
  await observed()
  await herdr.call('workspace.close', { workspace_id: 'w3' })
  t.match(await reopen(), {
    outcome: 'incomplete',
    items: [{ reason: `${checkout} of branch fix is gone`, fix: '--recreate-worktrees' }],
  })
  t.has(await reopen({ recreateWorktrees: true, dryRun: true }), {
    outcome: 'planned',
    items: [{ action: 'shell' }],
  })
  t.notOk(existsSync(checkout))
  t.has(await reopen({ recreateWorktrees: true }), { outcome: 'done' })
  t.same(await shape(), before)
})

t.test('a forced removal is a close, not a loss, and the key offers to undo it', async (t) => {
  const { herdr, link, split, observed, closed, losses, checkout, paneIds } = await groupScene(t)
  await split('w3:p1', 'right', 0.5).then(observed)
  await link()
  const client = await herdr.attach()
  await herdr.call('worktree.remove', { workspace_id: 'w3', force: true })
  await until(
    async () =>
      (await closed()).reduce((sum, { panes }) => sum + panes, 0) === 3 && (await losses()).length === 0,
  )
  await client.press('u')
  await until(async () => (await client.screen()).includes('Enter recreates it from branch fix'))
  await client.send('enter')
  await until(async () => (await paneIds()).length > 3)
  t.ok(existsSync(`${checkout}/.git`))
})

t.test("a worktree brings its repository's workspace, and joins one that was opened by hand", async (t) => {
  const { herdr, home, before, shape, wipe, restore, reopen, checkout, workspaces } = await groupScene(t)
  await wipe()
  await restore({ only: ['fix'] })
  await restore()
  t.same(await shape(), before)

  await herdr.call('workspace.close', { workspace_id: (await workspaces())[2].herdrId })
  await herdr.call('worktree.open', { cwd: `${home.path}/repo`, path: checkout })
  await reopen()
  t.has(await shape(), { length: 4, 3: { worktree: checkout, tabs: [{ root: before[2].tabs[0].root }, {}] } })
})

t.test('recreating a worktree somewhere else leaves the live checkout and its ignored files', async (t) => {
  const { herdr, home, retrace, checkout } = await groupScene(t)
  appendFileSync(`${home.path}/repo/.git/info/exclude`, '.env\n')
  writeFileSync(`${checkout}/.env`, 'the only copy')
  await herdr.call('workspace.close', { workspace_id: 'w3' })

  const map = `${home.path}/trees=${home.path}/elsewhere`
  t.match(await retrace.cli(['reopen', '--map', map, '--recreate-worktrees']), {
    code: 1,
    stdout: `could not recreate ${home.path}/elsewhere/fix: fix is checked out in ${checkout}`,
  })
  t.equal(readFileSync(`${checkout}/.env`, 'utf8'), 'the only copy')
})

t.test('a worktree is recreated where it and its repository have moved to', async (t) => {
  const { home, wipe, restore, shape, checkout } = await groupScene(t)
  await wipe()
  rmSync(checkout, { recursive: true })
  renameSync(`${home.path}/repo`, `${home.directory('new')}/repo`)

  const directories = ['repo', 'trees'].map((name) => ({
    from: `${home.path}/${name}`,
    to: `${home.path}/new/${name}`,
  }))
  const request = { only: ['fix'], directories, recreateWorktrees: true }
  t.has(await restore({ ...request, dryRun: true }), { outcome: 'planned', items: [{ action: 'shell' }] })
  t.has(await restore(request), { outcome: 'done' })
  t.has(await shape(), [{ label: 'repo' }, { worktree: `${home.path}/new/trees/fix` }])
  t.notOk(existsSync(checkout))
})

t.test("a file that has taken a checkout's name is left alone", async (t) => {
  const { herdr, reopen, checkout } = await groupScene(t)
  await herdr.call('workspace.close', { workspace_id: 'w3' })
  rmSync(checkout, { recursive: true })
  writeFileSync(checkout, 'notes')
  t.match(await reopen({ recreateWorktrees: true }), {
    outcome: 'incomplete',
    items: [{ code: 'worktree_missing', reason: 'something else has that name' }],
  })
  t.equal(readFileSync(checkout, 'utf8'), 'notes')
})

t.test('while git checks a worktree out, herdr is recorded and other panes reopen', async (t) => {
  const { herdr, home, retrace, base, reopen, checkout, open, inStep, closed } = await groupScene(t)
  const [started, gate] = [`${home.path}/started`, `${home.path}/gate`]
  execFileSync('mkfifo', [gate])
  writeFileSync(
    `${home.directory('repo/.git/hooks')}/post-checkout`,
    `#!/bin/sh\n: >${started}\ncat ${gate}\n`,
    { mode: 0o755 },
  )
  await herdr.call('workspace.close', { workspace_id: 'w3' })
  rmSync(checkout, { recursive: true })
  const slow = reopen({ recreateWorktrees: true })
  await until(() => existsSync(started), 'git to be at work')

  try {
    await herdr.call('workspace.close', { workspace_id: await open('other').finally(inStep) })
    t.has(await retrace.send('PUT', `${base}/saves/meanwhile`), { status: 201 })
    t.has(await reopen(), { outcome: 'done', items: [{ workspaceLabel: 'other' }] })
  } finally {
    writeFileSync(gate, '')
  }
  t.has(await slow, { outcome: 'done', items: { length: 2 } })
  t.same(await closed(), [])
})
