import t from 'tap'
import { noteLastEvents } from '../../../server/reconcile/reconcile.js'
import { World } from './world.js'

const line = (text, startId = text) => ({
  name: text.split(' ')[0],
  startId,
  typed: { cwd: '/', line: text, kept: 'whole' },
})
const deploy = { ...line('deploy'), argv: ['deploy'], pid: 900 }
const intact = { isIntact: true, cwd: '/', otherJobs: [], endedAside: [], passedPids: [] }

/** What a pane that ran `program` lacks after a restart, as [line, proof]. */
function lackingAfterRestart(program, { isWatched = false, report = undefined, lastRead = undefined } = {}) {
  const world = new World()
  const pane = world.add({ program })
  world.look()
  const { id } = world.recordOf(pane)
  if (isWatched)
    world.records = noteLastEvents(world.records, new Map(), world.now, new Map([[id, lastRead]]))
  const stoppedAt = world.now
  world.now += 3_600_000
  world.restart()
  world.look({ lastReports: new Map([[id, report?.(stoppedAt)]]) })
  return (world.find(id).pane.toRun ?? []).map(({ program, proof }) => [
    program.typed?.line ?? program.name,
    proof,
  ])
}

const endedWith = (status, ranMs, agoMs = 1000) => ({
  report: (at) => ({
    ...intact,
    ended: { program: line('deploy'), startId: 'deploy', status, ranMs, at: at - agoMs },
  }),
})

const endedAside = (agoMs) => ({
  report: (at) => ({ ...intact, endedAside: [{ program: line('deploy'), at: at - agoMs }] }),
})

t.test('a job is cut off only if the server or its hook can say so', async (t) => {
  const running = (program, more = {}) => ({ report: () => ({ ...intact, running: program, ...more }) })
  for (const [name, witnesses, lacking] of [
    ['no witness', {}, [['deploy', undefined]]],
    ['the server watched', { isWatched: true }, [['deploy', 'cut off']]],
    ['no later prompt', running(line('deploy')), [['deploy', 'cut off']]],
    ['a hook that could not write', running(line('deploy'), { isIntact: false }), [['deploy', undefined]]],
    [
      'a later line, after which the hook could not write',
      { ...running(undefined, { isIntact: false, unseen: line('serve') }), isWatched: true },
      [
        ['serve', undefined],
        ['deploy', undefined],
      ],
    ],
    [
      'a report that failed after the server last saw the job',
      { ...running(undefined, { isIntact: false }), isWatched: true },
      [['deploy', undefined]],
    ],
    [
      'one that failed before',
      { ...running(line('deploy'), { isIntact: false }), isWatched: true },
      [['deploy', 'cut off']],
    ],
    [
      'a later line, after which the hook wrote half a report',
      { ...running(line('serve'), { isIntact: false }), isWatched: true },
      [
        ['serve', undefined],
        ['deploy', undefined],
      ],
    ],
    ['a later line', running(line('serve')), [['serve', 'cut off']]],
    ['the same line again', running(line('deploy', 'later')), [['deploy', 'cut off']]],
    ['a later prompt', endedWith(0, 1000), []],
    ['a later prompt that the server had not read', { ...endedWith(0, 1000), isWatched: true }, []],
    ['a signal', endedWith(143, 1000), [['deploy', 'cut off']]],
    ['a signal long before', endedWith(143, 1000, 31_000), []],
    ['Ctrl+C', endedWith(130, 60_000), []],
    ['a clean end of a long run', endedWith(0, 6000), [['deploy', undefined]]],
    ['a clean end long before', endedWith(0, 6000, 31_000), []],
    ['the line that left the shell', running(line('exit')), []],
    ['a line that leaves no prompt', running(line('deploy; exit')), [['deploy; exit', 'wanted']]],
    ['a command that merely says exec', running(line('bundle exec puma')), [['bundle exec puma', 'cut off']]],
    [
      'a suspended job',
      { report: () => ({ ...intact, otherJobs: [line('deploy')] }) },
      [['deploy', undefined]],
    ],
    [
      'one of several that its line made, which the hook knows only by name',
      { report: () => ({ ...intact, otherJobs: [{ name: 'sh', startId: 'deploy.900' }] }) },
      [['deploy', undefined]],
    ],
    ['a job that ended aside', endedAside(1000), [['deploy', undefined]]],
    ['one that did so long before', endedAside(31_000), []],
  ])
    t.same(lackingAfterRestart(deploy, witnesses), lacking, name)
})

t.test(
  'an agent that exits cleanly as herdr stops is wanted back, and one that was quit before is not',
  async (t) => {
    const pi = { name: 'pi', agent: 'pi', pid: 900, startId: 'deploy' }
    for (const isWatched of [true, false]) {
      const lacking = (...end) => lackingAfterRestart(pi, { ...endedWith(...end), isWatched })
      t.same(lacking(0, 60_000, 100), [['pi', 'wanted']])
      t.same(lacking(0, 60_000, 3000), [['pi', 'wanted']])
      t.same(lacking(0, 60_000, 10_000), [['pi', undefined]])
      t.same(lacking(130, 60_000, 100), [])
    }
  },
)

t.test('a job that no reported line made hides no line, and is hidden by none', async (t) => {
  const inner = { name: 'deploy', argv: ['deploy'], pid: 900 }
  const lacking = (isWatched, report) =>
    lackingAfterRestart(inner, { isWatched, report: () => ({ ...intact, ...report }) }).map((job) =>
      job.join(' ').trim(),
    )
  t.same(lacking(true, {}), ['deploy cut off'])
  t.same(lacking(true, { running: line('nix-shell') }), ['deploy cut off', 'nix-shell'])
  t.same(lacking(false, { running: line('nix-shell') }), ['nix-shell cut off', 'deploy'])
  t.same(lacking(true, { running: line('serve'), passedPids: [900] }), ['serve cut off', 'deploy'])
  t.same(lacking(true, { passedPids: [900] }), ['deploy'])
})

t.test('one command in two folders, or with other variables, is two jobs', async (t) => {
  const world = new World()
  const job = (pid, more) => ({ name: 'serve', argv: ['serve'], cwd: '/api', pid, ...more })
  const otherJobs = [job(901, { cwd: '/web' }), job(902, { env: { PORT: '1' } }), job(903)]
  const pane = world.add({ program: job(900), otherJobs })
  world.look()
  world.restart()
  world.look()
  t.same(
    world.recordOf(pane).toRun.map(({ program }) => program.pid),
    [900, 901, 902],
  )
})

t.test('what a slow close has ended is offered', async (t) => {
  const lackingAfterClose = (status, agoMs) => {
    const world = new World()
    const [pane] = [world.add({ program: deploy }), world.add()]
    world.look()
    const { id } = world.recordOf(pane)
    const report = endedWith(status, 60_000, agoMs).report(world.now)
    report.endedAside = [{ program: line('serve'), at: world.now - agoMs }]
    world.end(pane, 'close')
    world.look({ lastReports: new Map([[id, report]]) })
    const lacking = world.find(id).pane.toRun.filter(({ state }) => state === 'lacking')
    return lacking.map(({ program, proof }) => [program.name, proof].join(' ').trim())
  }
  t.same(lackingAfterClose(129, 100), ['deploy cut off', 'serve'])
  t.same(lackingAfterClose(129, 850), ['deploy', 'serve'])
  t.same(lackingAfterClose(0, 850), ['serve'], 'the user had quit it')
  t.same(lackingAfterClose(129, 10_000), [])
})

t.test('the last read of a pane counts, though no snapshot had it', async (t) => {
  const plain = { name: 'deploy', argv: ['deploy'], pid: 900 }
  t.same(lackingAfterRestart(plain, { isWatched: true, lastRead: { shellPid: 1 } }), [['deploy', undefined]])
})

t.test('a last read of a process that is ending does not take its arguments away', async (t) => {
  const world = new World()
  const pane = world.add({ program: { name: 'serve', argv: ['serve', 'api'], kept: 'whole', pid: 900 } })
  world.look()
  pane.program = { name: 'serve', pid: 900 }
  world.look()
  t.has(world.recordOf(pane).program, { argv: ['serve', 'api'], kept: 'whole' })
})

/** The names of what a pane lacks after it was seen in these states, and herdr then restarted. */
function lackingAfter(...states) {
  const world = new World()
  const pane = world.add()
  for (const state of states) {
    Object.assign(pane, { program: undefined, otherJobs: undefined }, state)
    world.look()
  }
  const { id } = world.recordOf(pane)
  world.records = noteLastEvents(world.records, new Map(), world.now, new Map())
  world.restart()
  world.look()
  return (world.find(id).pane.toRun ?? []).map(({ program }) => program.name)
}

t.test('a suspended job that was quit between two snapshots is not offered', async (t) => {
  const ended = { startId: 'deploy', status: 130, at: 0, ranMs: 9000 }
  const quit = { hook: { status: 130, ended, resumedToEnd: ['deploy'] } }
  t.same(lackingAfter({ otherJobs: [deploy] }, quit), [])
  t.same(lackingAfter({ otherJobs: [deploy] }, { hook: { status: 0 } }), ['deploy'])
})

t.test('a job that a shutdown took from a nested shell comes before that shell', async (t) => {
  const [job, shell] = ['deploy', 'sh'].map((name, index) => ({
    program: { name, argv: [name], kept: 'whole', pid: 900 + index },
  }))
  t.same(lackingAfter(shell, job, shell, shell), ['deploy', 'sh'])
  t.same(lackingAfter(shell, job, shell, {}), ['deploy'])
  t.same(lackingAfter({ program: deploy }, shell), ['sh'], 'a line of the hooked shell had ended before')
})

t.test('a pane that closed while the server was away or stood still has no proof', async (t) => {
  for (const [blindness, proof] of [[{}, 'cut off'], [{ previousAt: undefined }], [{ wasBlind: true }]]) {
    const world = new World()
    const [pane] = [world.add({ program: deploy }), world.add()]
    world.look()
    const { id } = world.recordOf(pane)
    world.end(pane, 'close')
    world.look(blindness)
    t.same(
      world.find(id).pane.toRun.map((job) => job.proof),
      [proof],
    )
  }
})

t.test('restarts that nobody has answered are one loss', async (t) => {
  const world = new World()
  const panes = [world.add({ program: deploy }), world.add()]
  world.look()
  world.restart()
  world.look()
  world.panes[1].program = { name: 'serve', argv: ['serve'] }
  world.look()
  world.restart()
  world.look()
  const [{ id }, ...others] = world.records.losses
  t.same([panes.map((pane) => world.recordOf(pane).interrupted.lossId), others], [[id, id], []])
})
