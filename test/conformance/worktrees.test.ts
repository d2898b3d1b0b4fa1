import { execFileSync } from 'node:child_process'
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import t from 'tap'
import { quirks } from '../support/herdr/index.js'
import { until } from '../support/until.js'
import { createRepository, FOCUS, NEW_WORKSPACE, setUp, watchOrder } from './setup.js'

/** w1 is a plain folder, and w2 a repository. */
async function setUpRepository(t) {
  const world = await setUp(t, ['plain'])
  const root = createRepository(world.home)
  await world.herdr.call('workspace.create', { cwd: root })
  const create = (branch, more = {}) => world.herdr.call('worktree.create', { cwd: root, branch, ...more })
  return { ...world, root, create }
}

t.test('a new worktree makes a group with its repository', async (t) => {
  const world = await setUpRepository(t)
  const { home, herdr, list, root, create } = world
  const emits = await watchOrder(t, world)
  t.same(await list('workspaces', 'worktree'), [undefined, undefined])

  const created = await emits(
    () => create('Fix/It'),
    ['workspace.updated', ...NEW_WORKSPACE, 'worktree.created'],
  )
  const path = `${home.path}/.herdr/worktrees/repo/fix-it`
  const repository = { repo_key: `${root}/.git`, repo_name: 'repo', repo_root: root }
  const flags = { label: 'repo', is_bare: false, is_detached: false, is_prunable: false }
  const worktree = { ...flags, path, branch: 'Fix/It', is_linked_worktree: true, open_workspace_id: 'w3' }
  t.has(created, {
    type: 'worktree_created',
    workspace: { label: 'fix-it' },
    root_pane: { cwd: path },
    worktree,
  })
  t.strictSame(await herdr.call('worktree.list', { workspace_id: 'w3' }), {
    type: 'worktree_list',
    source: { ...repository, source_checkout_path: root, source_workspace_id: 'w2' },
    worktrees: [
      { ...flags, path: root, branch: 'main', is_linked_worktree: false, open_workspace_id: 'w2' },
      worktree,
    ],
  })

  await herdr.restart()
  t.strictSame(await list('workspaces', 'worktree'), [
    undefined,
    { ...repository, checkout_path: root, is_linked_worktree: false },
    { ...repository, checkout_path: path, is_linked_worktree: true },
  ])
  await t.rejects(create('other', { cwd: path }), { code: 'linked_worktree_source' })
  await t.rejects(herdr.call('worktree.list', { workspace_id: 'w1' }), { code: 'not_git_worktree' })
})

t.test('a group closes together, and opening a worktree brings its repository back', async (t) => {
  const world = await setUpRepository(t)
  const { herdr, list, root, create } = world
  const { path } = (await create('one')).worktree
  const emits = await watchOrder(t, world)
  const open = (more) => herdr.call('worktree.open', { cwd: root, ...more })

  await t.rejects(herdr.call('pane.close', { pane_id: 'w2:p1' }), { code: 'confirmation_required' })
  await t.rejects(herdr.call('tab.close', { tab_id: 'w2:t1' }), { code: 'confirmation_required' })
  const closes = Array(quirks.explicitGroupClose ? 2 : 1).fill('workspace.closed')
  await emits(() => herdr.call('workspace.close', { workspace_id: 'w2', close_group: true }), closes)
  t.same(await list('workspaces', 'label'), ['plain'])

  const opened = await emits(
    () => open({ path, label: 'mine' }),
    [...NEW_WORKSPACE, ...NEW_WORKSPACE, 'worktree.opened'],
  )
  t.has(opened, { type: 'worktree_opened', already_open: false, workspace: { workspace_id: 'w5' } })
  t.has(await emits(() => open({ branch: 'one' }), ['worktree.opened']), { already_open: true })
  await herdr.hangUp(['w4:p1'])
  await until(async () => (await list('workspaces', 'label')).length < 3, 'the exit')
  t.same(await list('workspaces', 'label'), ['plain', 'mine'], 'an exit leaves the rest of the group')
  t.has(await emits(() => open({ path: root }), [...NEW_WORKSPACE, 'worktree.opened']), {
    already_open: false,
  })
})

t.test('removing a checkout, and making it again from its branch', async (t) => {
  const world = await setUpRepository(t)
  const { home, herdr, focus, root, create } = world
  const { path } = (await create('one')).worktree
  const emits = await watchOrder(t, world)
  const remove = (workspace_id, force) => herdr.call('worktree.remove', { workspace_id, force })

  await t.rejects(remove('w2'), { code: 'not_linked_worktree' })
  const removed = await emits(() => remove('w3'), ['workspace.closed', 'worktree.removed', ...FOCUS])
  t.strictSame(removed, { type: 'worktree_removed', workspace_id: 'w3', path, forced: false })
  t.equal(await focus(), 'w2:p1', 'the repository takes the focus')
  t.notOk(existsSync(path))
  t.has(await create('one', { path }), { worktree: { path, branch: 'one' } })

  writeFileSync(`${path}/unsaved`, '')
  await t.rejects(remove('w4'), { code: 'dirty_worktree_requires_force' })
  await emits(() => remove('w4', true), ['pane.exited', 'worktree.removed'], 'forced, it is an exit')

  await create('one', { path })
  await herdr.call('workspace.close', { workspace_id: 'w5' })
  rmSync(path, { recursive: true })
  await t.rejects(herdr.call('worktree.open', { cwd: root, path }), { code: 'worktree_not_found' })
  await t.rejects(create('one', { path }), { code: 'worktree_create_failed' }, 'git still lists it')
  execFileSync('git', ['worktree', 'prune'], { cwd: root, env: home.env })
  await t.resolves(create('one', { path }))
})
