import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import t from 'tap'
import { internalPaths } from '../../../common/internal.js'
import { Results } from '../../../plugin/picker/results.js'
import { createShellScene, needs } from '../../support/real-shells.js'
import { progressOf, searchIn, workersIn } from '../../support/search.js'
import { serveInProcess } from '../../support/serve-in-process.js'
import { transcriptOf } from '../../support/transcripts.js'
import { eventually, until } from '../../support/until.js'
import { openPicker } from './scene.js'

serveInProcess(t)

const options = needs('bash', 'tmux', 'git')

t.test('the selection stays on its entry whenever hits arrive, and goes round the ends', async (t) => {
  const hitFor = (label, more = {}) => ({ label, partition: 'local', hit: { kind: 'output', ...more } })
  const after = (hits, whileWaiting = (results) => results) => {
    const results = new Results()
    results.replace(['the east', 'the west'].map((label) => ({ label, partition: 'local' })))
    results.find('test', true)
    whileWaiting(results)
    results.addHits({ entries: hits, notes: [] })
    return results
  }
  after([], (results) => t.equal(results.chosen, undefined, 'nothing is selected while it is in doubt'))
  t.equal(after([hitFor('whole')]).chosen.label, 'whole')
  t.match(after([hitFor('partial', { missing: ['a'] })]).chosen.label, 'the ')
  t.match(after([hitFor('corrected', { isCorrected: true })]).chosen.label, 'the ')
  let chosen
  const moved = after([hitFor('whole')], (results) => {
    results.move(1)
    chosen = results.chosen
  })
  t.equal(moved.chosen, chosen)
  moved.move(1)
  t.equal(moved.chosen.label, 'whole')
  moved.move(-1)
  t.equal(moved.chosen, chosen)
})

t.test(
  'a whole word beats scattered letters, and hits say what is corrected or lacking',
  options,
  async (t) => {
    const scene = await createShellScene(t, { names: ['a', 'the east'] })
    transcriptOf(scene.home, 'claude').say('A test of postgres')
    await searchIn(scene.retrace).found('postgres', 'conversation')
    const picker = await openPicker(scene)
    await picker.type('test')
    await picker.shows(/^TEXT\n> .*A test of postgres.*\nNAMES WITH THESE LETTERS\n {2}the east/m)
    await picker.search('psotgres')
    await picker.shows(/^TEXT · psotgres → postgres\n> .*A test of postgres/m)
    await picker.search('postgres kubernetes')
    await picker.shows(/^> .* lacks kubernetes · claude/m)

    // Typed ahead, Enter never takes a hit that the user has not seen.
    await picker.press('C-u', 't', 'e', 's', 't', 'Enter', 'Down')
    await picker.shows(/^> the east/m)
    t.equal((await scene.shape()).length, 2)
    await picker.press('C-u', 't', 'h', 'e', 's', 't', 'Enter')
    await picker.ended()
    t.equal((await scene.focused()).pane_id, 'w2:p1')
  },
)

t.test('one key narrows to this repository or pane, and filters need no words', options, async (t) => {
  const scene = await createShellScene(t, { names: ['api', 'web'] })
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@b', ...args], {
      cwd: join(scene.home.path, 'api'),
      stdio: 'ignore',
    })
  git('init')
  git('commit', '--allow-empty', '-m', 'Begin')
  git('worktree', 'add', '../fix')
  await scene.open('fix')
  await scene.inStep()
  for (const [pane, line] of [
    ['w1:p1', 'true here'],
    ['w2:p1', 'false apart'],
    ['w3:p1', 'false beside'],
  ])
    await scene.enter(pane, line)
  transcriptOf(scene.home, 'claude').say('An old talk')
  await searchIn(scene.retrace).found('talk', 'conversation')
  await eventually(t, async () => (await searchIn(scene.retrace).search('', { failed: 'true' })).length, 2)
  const picker = await openPicker(scene)
  const listed = async (...patterns) => (await picker.shows(...patterns)).split('\n──')[0]

  await picker.press('C-t')
  t.notMatch(
    await listed(/\[this repository\]/, /^ {2}fix › 1/m, /NEWEST\n.*false beside.*\n.*true here/),
    'web',
  )
  await picker.press('C-t')
  t.notMatch(await listed(/\[this pane\]/, /^> api › 1.*\nNEWEST\n.*true here/m), 'fix')
  await picker.press('C-t', 'BTab', 'BTab', 'BTab')
  t.notMatch(await listed(/\[failed\]/, /^> .*false beside.*\n.*false apart/m), 'true here')
  await picker.press('BTab')
  await picker.shows(/\[commands\]/, /true here/)
  await picker.press('BTab')
  t.notMatch(await listed(/\[conversations\]/, /^> .*An old talk/m, /^ {2}You +An old talk/m), 'true here')
})

t.test('opening it starts the workers', options, async (t) => {
  const scene = await createShellScene(t)
  transcriptOf(scene.home, 'claude').say('Hello')
  // The finder needs an index. Doctor's question has one made, and starts no finder as a search would.
  await until(() => scene.retrace.get(internalPaths.warnings).then(() => progressOf(scene.retrace)))
  t.same(await workersIn(scene.home, 'finder'), [])
  await openPicker(scene)
  await eventually(t, async () => (await workersIn(scene.home, 'finder')).length, 1)
})
