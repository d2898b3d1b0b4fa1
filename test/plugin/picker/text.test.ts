import { setImmediate as nextTurn } from 'node:timers/promises'
import t from 'tap'
import { TextSearch } from '../../../plugin/picker/text-search.js'
import { createDesk } from '../../../trials/agents/desk.js'
import { createShellScene, needs } from '../../support/real-shells.js'
import { searchIn, workersIn } from '../../support/search.js'
import { serveInProcess } from '../../support/serve-in-process.js'
import { transcriptOf } from '../../support/transcripts.js'
import { until } from '../../support/until.js'
import { openPicker } from './scene.js'

serveInProcess(t)

const options = needs('bash', 'tmux')

t.test(
  'a line from a closed pane is found, and Enter has that pane back with its output',
  options,
  async (t) => {
    const scene = await createShellScene(t, { names: ['a', 'b'] })
    const { herdr, write, prompt, split, inStep, focused, shows, pane } = scene
    write('bin/check', '#!/bin/sh\nseq 100\necho "FAIL login.test.ts"\necho "  expected 200"\nseq 5\n', 0o755)
    const beside = await split('w2:p1', 'right', 0.5).finally(inStep)
    await prompt(beside)
    await herdr.type(beside, 'check')
    await searchIn(scene.retrace).found('expected', 'output')
    const { id } = await searchIn(scene.retrace).found('fail', 'output')
    await herdr.call('workspace.close', { workspace_id: 'w2' }).then(inStep)

    const picker = await openPicker(scene)
    await picker.type('FAIL')
    await picker.shows(
      /^TEXT\n> b › 1 +FAIL login.test.ts +closed \d+s$/m,
      /^ {2}100\n {2}FAIL login.test.ts\n {4}expected 200$/m,
      /enter reopen/,
    )
    await picker.press('Enter')
    await picker.ended()
    const { pane_id } = await focused()
    t.equal((await pane(pane_id)).id, id)
    await shows(pane_id, /FAIL login.test.ts\n[^]*── end of earlier output ──\n\$\s*$/)
  },
)

t.test(
  'hits come under the names, leave the selection alone, and can be filtered and forgotten',
  options,
  async (t) => {
    const scene = await createShellScene(t, { names: ['a', 'deploy-one', 'deploy-two'] })
    await scene.enter('w1:p1', 'false deploy prod')
    const { durationMs } = await until(async () =>
      (await searchIn(scene.retrace).search('deploy', { kind: 'command' })).find(
        ({ exitStatus }) => exitStatus,
      ),
    )
    const picker = await openPicker(scene)
    await picker.type('deploy')
    await picker.press('Down')
    await picker.shows(/^ {2}deploy-\w+ .*\n> deploy-\w+ .*\nTEXT\n/m, /\$ false deploy prod +exit 1 \d+s$/m)

    await picker.press('BTab', 'BTab')
    t.notMatch(await picker.shows(/\[text\] unread\nTEXT\n> /), /deploy-one/)
    await picker.shows(/enter go there/, new RegExp(`── ~/a · exit 1 · ${(durationMs / 1000).toFixed(1)} s`))
    await picker.press('C-d')
    await picker.shows(/Forget the command in a › 1 \(false deploy prod\)\?/)
    await picker.press('y')
    t.match(
      await picker.shows(/any key goes back/),
      /Forgot the command\.\s+Your shell's history .* may have it/,
    )
    await picker.press('Space')
    t.notMatch(
      await picker.shows(/^TEXT\n> .*\n\n|Nothing matches/m, /tab filter|esc close/, /^(?![^]*Loading)/),
      /false deploy prod/,
    )
  },
)

t.test('Enter on a command leaves it as an offer', options, async (t) => {
  const scene = await createShellScene(t, { settings: 'keep_last_lines = "never"' })
  await scene.enter('w2:p1', 'echo once >>~/runs')
  await searchIn(scene.retrace).found('once', 'command')
  const picker = await openPicker(scene)
  await picker.type('"echo once"')
  await picker.shows(/enter go there/)
  await picker.press('Enter')
  await picker.ended()
  await scene.shows('w2:p1', /Not run: echo once/)
  t.same([(await scene.focused()).pane_id, scene.read('runs')], ['w2:p1', 'once\n'])
})

t.test('Enter on words said before retrace resumes that conversation in its folder', options, async (t) => {
  const desk = await createDesk(t, 'claude')
  const talk = transcriptOf(desk.home, 'claude', { cwd: desk.home.directory('b') })
  talk.say('Why does the retry loop leak? codeword77')
  await searchIn(desk.retrace).found('leak', 'conversation')
  const picker = await openPicker(desk)
  await picker.type('retry leak')
  await picker.shows(/^> b +Why does the retry loop leak\?.* claude \d+s$/m, /enter resume/)
  await picker.press('Enter')
  await picker.ended()
  const { pane_id, cwd } = await desk.focused()
  t.equal(cwd, talk.cwd)
  await desk.remembers(pane_id, ['codeword77'], 'from the picker')
})

t.test('while indexing lags, the picker says so, and adds what it then finds', options, async (t) => {
  const scene = await createShellScene(t)
  const { home, retrace } = scene
  const { found, ask } = searchIn(retrace)
  transcriptOf(home, 'claude').say('An early walrus')
  await found('walrus', 'conversation')
  // As on a machine that has no time for it.
  const [indexer] = await workersIn(home, 'indexer')
  process.kill(indexer, 'SIGSTOP')
  const late = transcriptOf(home, 'codex')
  late.say('A late walrus')
  await until(async () => (await ask('walrus')).stillIndexing)

  t.match((await retrace.cli(['show', late.id])).stderr, 'still being indexed')

  const picker = await openPicker(scene)
  await picker.type('walrus')
  await picker.shows(/Still indexing/, /^> project +An early walrus/m)
  process.kill(indexer, 'SIGCONT')
  const both = await picker.shows(/A late walrus/)
  t.match(both, /^TEXT\n> project +An early walrus.*\n {2}project +A late walrus.*\n\n/m)
})

t.test('an answer for a text that has changed is dropped', async (t) => {
  const [asked, shown] = [[], []]
  const client = {
    GET: (_path, { params }) => new Promise((resolve) => asked.push({ ...params.query, resolve })),
  }
  const search = new TextSearch(client, ({ notes }) => shown.push(...notes))
  const answer = async (q, scope) => {
    const { resolve } = await until(() => asked.find((each) => each.q === q && each.scope === scope))
    resolve({ data: { items: [], notes: [`${q} ${scope}`] } })
    await nextTurn()
  }
  search.find('a')
  await until(() => asked.length === 1)
  search.find('ab')
  search.find('abc')
  await answer('a', 'here')
  await answer('abc', 'here')
  search.find('')
  await answer('abc', 'hosts')
  t.same([shown, asked.map(({ q }) => q)], [['abc here'], ['a', 'abc', 'abc']])
})
