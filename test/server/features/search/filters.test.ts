import { execFileSync } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { packageRoot } from '../../../../common/release.js'
import { gapMark } from '../../../../common/output-marks.js'
import { createShellScene, needs } from '../../../support/real-shells.js'
import { matched, searchIn } from '../../../support/search.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { transcriptOf } from '../../../support/transcripts.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

async function createScene(t, options = {}) {
  const scene = await createShellScene(t, options)
  const search = searchIn(scene.retrace)
  const printed = async (...args) =>
    JSON.parse((await scene.retrace.cli(['search', '--json', ...args])).stdout)
  return {
    ...scene,
    ...search,
    printed,
    snippets: async (q, more?) => (await search.search(q, more)).map(({ snippet }) => snippet),
    async run(paneId, ...lines) {
      for (const line of lines) await scene.enter(paneId, line)
      const isLast = ({ snippet, exitStatus }) => snippet === lines.at(-1) && exitStatus !== undefined
      await until(async () => (await search.search('', { kind: 'command' })).some(isLast))
    },
  }
}

t.test(
  'filters need no word: folder, repository, pane, failure and time',
  needs('bash', 'git'),
  async (t) => {
    const { home, run, found, snippets, printed, retrace, pane, herdr, workspaces } = await createScene(t)
    const [a, tree] = [home.directory('a'), join(home.path, 'tree')]
    const git = (...args) =>
      execFileSync('git', ['-C', a, '-c', 'user.name=x', '-c', 'user.email=x@x', ...args])
    git('init', '-q')
    git('commit', '-q', '--allow-empty', '-m', 'first')
    git('worktree', 'add', '-q', tree)
    symlinkSync(home.directory('a/src'), join(home.path, 'link'))
    home.directory('ab')
    transcriptOf(home, 'claude', { cwd: tree }).say('said in the worktree', { at: Date.now() - 1000 })
    await run('w1:p1', 'false top', 'cd ../link', 'true linked', `sh -c 'kill -INT $$'`)
    await run('w2:p1', 'false other', 'cd ../ab', 'false neighbour', 'cd ../tree', 'false worktree')
    await found('said', 'conversation')

    const failed = 'true'
    t.same(await snippets('', { failed }), ['false worktree', 'false neighbour', 'false other', 'false top'])
    t.same(await snippets('', { failed, in: a }), ['false worktree', 'false top'])
    t.same(await snippets('', { failed, repository: join(a, 'src') }), ['false worktree', 'false top'])
    t.same(await snippets('', { in: join(a, 'src') }), [`sh -c 'kill -INT $$'`, 'true linked'])
    t.same(await snippets('false', { in: tree, sort: 'newest' }), ['false worktree', 'false top'])
    t.same(await snippets('', { in: a, agent: 'claude' }), ['said in the worktree'])
    t.same(await snippets('', { in: a, agent: 'codex' }), [])
    for (const id of ['w1:p1', 'w1', (await pane('w1:p1')).id])
      t.same(await snippets('', { failed, pane: id }), ['false top'])
    t.same(await snippets('', { failed, until: 'yesterday' }), [])
    t.same(await snippets('', { limit: '2' }), ['false worktree', 'said in the worktree'])
    t.same((await snippets('false', { cwd: tree })).slice(0, 2).sort(), ['false top', 'false worktree'])

    t.match((await printed('--failed', '--in', a, '--since', '1h')).items, { length: 2 })
    t.match((await retrace.get('/v1/search?failed=true')).items, { length: 4 })
    t.match((await printed('')).items[0], { snippet: 'false worktree' })
    t.match((await retrace.cli(['search', '--agent', 'cluade'])).stderr, 'No agent is called "cluade"')
    t.match((await retrace.cli(['search', '--pane', 'w9:p9'])).stderr, '"w9:p9"')

    const remembered = () => searchIn(retrace).traces('"store"')
    await until(() => remembered().length > 0)
    await herdr.call('workspace.close', { workspace_id: 'w2' })
    git('worktree', 'remove', tree)
    t.same(
      await snippets('', { failed, in: a }),
      ['false worktree', 'false top'],
      'a removed worktree counts',
    )
    const [closed] = await until(async () => (await workspaces('closed'))[0] && workspaces('closed'))
    await retrace.cli(['forget', closed.id])
    t.same(remembered(), [], 'until its pane is forgotten')
  },
)

for (const keptIn of ['memory', 'disk']) {
  const settings = `keep_last_lines = "${keptIn}"`

  t.test(`${keptIn}: a pane is one hit, found by forms, typos and some words`, needs('bash'), async (t) => {
    const { write, run, found, ask, search, snippets, retrace, home } = await createScene(t, { settings })
    write('a/log', 'connecting to postgres\nretrying\nconnection to postgres refused\ngiving up\n')
    write('b/log', 'redis refused\n')
    await run('w1:p1', 'cat log')
    await run('w2:p1', 'cat log')
    await Promise.all([found('giving', 'output'), found('redis', 'output')])

    const { items, corrections } = await ask('postgress refuses')
    t.same(corrections, [{ from: 'postgress', to: 'postgres' }])
    t.same(
      items.map((hit) => [matched(hit), hit.partial, hit.missing]),
      [
        [['postgres', 'refused'], undefined, undefined],
        [['refused'], true, ['postgress']],
      ],
    )
    t.match(await search('retrying giving'), [{ partial: undefined }], 'the words may be in different lines')
    t.same(await snippets('refused', { in: home.directory('b') }), ['redis refused'])
    t.same(await snippets('"refused postgres"'), [])
    const asBefore = { exact: 'true', sort: 'newest' }
    t.same(await snippets('postgres', asBefore), ['connection to postgres refused', 'connecting to postgres'])
    t.same([await snippets('postgress', asBefore), await snippets('retrying giving', asBefore)], [[], []])

    t.match(await retrace.cli(['search', 'postgress', 'refuses']), {
      stdout: /b › 1 · without postgress\n {4}redis refused/,
      stderr: 'Nothing has "postgress", so this is for "postgres".',
    })
    t.match((await retrace.cli(['search', 'why was the connection refused?'])).stdout, 'postgres refused')
  })

  t.test(`${keptIn}: a gap in a pane's output is named`, needs('bash'), async (t) => {
    const { prompt, shows, inStep, herdr, found, ask, retrace, base, pane } = await createScene(t, {
      settings,
    })
    await prompt('w2:p1')
    // A server that runs may read the first line before the others come.
    await retrace.stop()
    await herdr.type('w2:p1', `printf 'ER%s\\n' ROR; seq 6000`)
    await shows('w2:p1', /\n6000\n\$\s*$/)
    await retrace.serve().then(inStep)
    await found('5999', 'output')
    t.match(await ask('error'), { items: { length: 0 }, notes: [/^The output of b › 1 has a gap/] })
    t.same((await ask('error', { pane: 'w1:p1' })).notes, [])
    t.same((await ask('5999')).notes, [])
    const { lines } = await retrace.get(`${base}/records/${(await pane('w2:p1')).id}/output`)
    t.same(
      [lines.includes(gapMark) || lines.length === 5000, (await ask('"output is missing"')).items],
      [true, []],
    )
  })
}

t.test(
  'a search that is typed in a pane, under any name, does not teach its typo',
  needs('bash'),
  async (t) => {
    const { run, herdr, prompt, observed, write, ask, shows } = await createScene(t, {
      profile: `alias seek='retrace search'`,
    })
    const program = `${process.execPath} ${packageRoot}/dist/retrace.js "$@"; test ! -e ~/lingers || read go`
    write('bin/retrace', `#!/bin/sh\n${program}\n`, 0o755)
    await run('w1:p1', 'true postgres')
    for (const [index, line] of ['retrace search postgress', 'seek postgress', 'seek postgress'].entries()) {
      await prompt('w2:p1')
      if (index === 2) write('lingers', '')
      await herdr.type('w2:p1', line)
      await shows('w2:p1', new RegExp(`(Nothing has "postgress"[^]*){${index + 1}}`))
    }
    await observed()
    t.match(await ask('postgress'), { items: { length: 1, 0: { snippet: 'true postgres' } } })
    t.match((await ask('')).items, { length: 1 })
    t.match((await ask('retrace search', { kind: 'command' })).items, [
      { snippet: 'retrace search postgress' },
    ])
  },
)
