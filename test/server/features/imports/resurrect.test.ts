import { readFileSync, writeFileSync } from 'node:fs'
import { basename } from 'node:path'
import t from 'tap'
import { createRecoveryScene } from '../../../support/recovery.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'
import { filesIn, linesOf, skipsOf, write } from './scene.js'

serveInProcess(t)

const name = 'resurrect-20260706-180411'
const snapshot = (workspaces, saved_at = '2026-07-06T18:04:11.123Z') => ({
  version: 1,
  tool: 'herdr-resurrect',
  saved_at,
  workspaces,
})
const workspace = (workspace_id, label, ...tabs) => ({ workspace_id, label, tabs })
const tab = (label, ...panes) => ({ label, zoomed: false, panes })
const rect = (x, y, width, height) => ({ x, y, width, height })
const command = (...argv) => ({ command: { name: basename(argv[0]), argv, restorable: true } })
const agent = (value, source, ...args) => ({
  agent: {
    name: 'claude',
    argv: ['claude', ...args],
    session: { agent: 'claude', kind: 'id', value, source },
  },
})

async function createSnapshotScene(t, names = ['a']) {
  const scene = await createRecoveryScene(t, names)
  const { home, retrace, base } = scene
  const send = (content, body = {}) => {
    write(home, '.local/state/herdr/plugins/ntindle.herdr-resurrect/last.json', content)
    return retrace.send('POST', `${base}/imports`, { source: 'resurrect', ...body })
  }
  return {
    ...scene,
    send,
    run: async (content, body?) => (await send(content, body)).body,
    saves: async () => (await retrace.get(`${base}/saves`)).items.map((save) => save.name),
    at: (folder, more = {}) => ({ label: null, cwd: home.directory(folder), ...more }),
  }
}

t.test('a snapshot becomes a save that restores its splits, labels and directories, once', async (t) => {
  const { run, at, restore, shape, home } = await createSnapshotScene(t)
  const nested = tab(
    'edit',
    at('left', { rect: rect(26, 1, 60, 50), label: '左' }),
    at('top', { rect: rect(86, 1, 140, 35) }),
    at('low-left', { rect: rect(86, 36, 70, 15) }),
    at('low-right', { rect: rect(156, 36, 70, 15) }),
  )
  // With gaps and no borders, herdr takes a cell from the first pane.
  const gapped = tab('2', at('up', { rect: rect(0, 0, 80, 9) }), at('down', { rect: rect(0, 10, 80, 30) }))
  const unplaced = tab('3', at('one'), at('two'))
  const result = await run(snapshot([workspace('w7', 'api', nested, gapped, unplaced)]))
  t.same(linesOf(result), ['layout api › 3 invalid', `save ${name}`, 'workspace api'])
  t.equal((await shape()).length, 1, 'importing opens nothing')

  await restore({ fromSave: name })
  const pane = (folder, label?) => ({ label, cwd: home.directory(folder) })
  const split = (direction, ratio, first, second) => ({ direction, ratio, first, second })
  const low = split('right', 0.5, pane('low-left'), pane('low-right'))
  t.same(
    (await shape()).find(({ label }) => label !== 'a'),
    {
      label: 'api',
      worktree: undefined,
      tabs: [
        {
          label: 'edit',
          root: split('right', 0.3, pane('left', '左'), split('down', 0.7, pane('top'), low)),
        },
        { label: '2', root: split('down', 0.25, pane('up'), pane('down')) },
        { label: '3', root: split('right', 0.5, pane('one'), pane('two')) },
      ],
    },
  )
  t.has(await restore({ fromSave: name }), { outcome: 'nothing' })
})

t.test(
  "programs come back by retrace's rules, and agents with their conversation but no prompt",
  async (t) => {
    const { run, at, restore, standIn, runs, home, retrace, summary } = await createSnapshotScene(t)
    writeFileSync(`${home.path}/.bashrc`, `PATH=${home.path}/bin:$PATH\n`)
    const [vim, deploy] = [standIn('vim'), standIn('deploy'), standIn('claude')]
    const panes = [
      at('edit', command(vim, "it's $(here).md")),
      at('ship', command(deploy, 'production')),
      at('sure', agent('s1', 'herdr:claude', '--model', 'opus', 'a secret prompt')),
      at('shared', agent('s2', 'store:claude')),
      at('shared', agent('--help', 'argv')),
      { cwd: 'relative' },
    ]
    const result = await run(
      snapshot([workspace('w7', 'api', ...panes.map((pane, index) => tab(`t${index}`, pane)))]),
    )
    t.same(
      result.items.flatMap(({ code }) => code ?? []),
      ['unproven', 'invalid'],
    )
    const stored = readFileSync(`${retrace.locations.partitions}/${(await summary()).uid}/saves.json`, 'utf8')
    t.same([stored.includes('opus'), stored.includes('secret')], [true, false])

    const { items } = await restore({ fromSave: name })
    t.same(
      items.map(({ action, code }) => code ?? action),
      ['run', 'type', 'run', 'type', 'type', 'directory_missing'],
    )
    await until(() => runs().length >= 2, 'the editor and the agent')
    t.same(
      runs()
        .map(({ cwd, argv: [program, ...args] }) => [basename(cwd), basename(program), ...args])
        .sort(),
      [
        ['edit', 'vim', "it's $(here).md"],
        ['sure', 'claude', '--resume', 's1', '--model', 'opus'],
      ],
    )
  },
)

t.test('what is still open is not opened twice, and an id alone does not pass for it', async (t) => {
  const { run, at, restore, shape } = await createSnapshotScene(t, ['a', 'b', 'c'])
  const saved = (id, label, folder) =>
    workspace(id, label, { ...tab('1', at(folder, { pane_id: `${id}:p1` })), tab_id: `${id}:t1` })
  await run(snapshot([saved('w1', 'a', 'a'), saved('w2', 'b', 'elsewhere'), saved('w3', 'old', 'c')]))
  await restore({ fromSave: name })
  t.same((await shape()).map(({ label, tabs }) => `${label} ${tabs.length}`).sort(), [
    'a 1',
    'b 1',
    'b 1',
    'c 1',
    'old 1',
  ])
})

t.test('with herdr stopped: a dry run writes nothing, and a deleted save stays deleted', async (t) => {
  const { run, send, at, saves, herdr, retrace, base, summary } = await createSnapshotScene(t)
  const workspaces = [workspace('w7', 'api', tab('1', at('api')), tab('empty')), null]
  await herdr.stop()
  await until(async () => (await summary()).status === 'offline')
  await retrace.stop().then(() => retrace.serve())
  const stored = filesIn(retrace.locations.partitions)
  const dry = await run(snapshot(workspaces), { dryRun: true })
  t.same(filesIn(retrace.locations.partitions), stored)
  t.same(skipsOf(dry), ['workspace 2 of the snapshot invalid', 'tab api › empty invalid'])
  t.same([await run(snapshot(workspaces)), await saves()], [{ ...dry, dryRun: false }, [name]])

  t.has(
    await run(snapshot(workspaces, '2026-07-06T18:05:00.000Z')),
    { outcome: 'nothing' },
    'an autosave of the same',
  )
  t.same(skipsOf(await run(snapshot(workspaces.slice(0, 1)))), [`save ${name} already_known`])
  await retrace.send('DELETE', `${base}/saves/${name}`)
  t.same([skipsOf(await run(snapshot(workspaces))), await saves()], [[`save ${name} already_imported`], []])

  t.match(await send({ ...snapshot(workspaces), version: 2 }), { status: 400, body: { detail: 'version 2' } })
  t.match(await send({ workspaces: ['w1'] }), { status: 400, body: { detail: 'is not a snapshot' } })
  await retrace.send('PUT', '/v1/partitions/app:nvim')
  t.has(await retrace.send('POST', '/v1/partitions/app:nvim/imports', { source: 'resurrect' }), {
    status: 409,
  })
})
