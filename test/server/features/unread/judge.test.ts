import t from 'tap'
import { judge, withVerdict } from '../../../../server/features/unread/judge.js'

const [asked, answered] = [false, true].map((isAnswered) => ({ lastAt: 200, askedAt: 150, isAnswered }))
const old = { lastAt: 90, askedAt: 80, isAnswered: true }
const steady = { since: 300, hasLasted: true, isSteady: true, hasWorkedUnseen: false, wasWatched: false }

const cases = {
  'a reply': ['working', { status: 'idle', story: answered }, 'finished'],
  'a reply between two looks': ['resting', { status: 'done', story: answered }, 'finished'],
  'a flicker with no new message': ['working', { status: 'idle', story: old }, undefined],
  'a flicker in mid-turn at a live upgrade': [
    'working',
    { status: 'idle', story: asked, isSteady: false },
    undefined,
  ],
  'a moment of rest before a kill': [
    'working',
    { status: 'idle', story: asked, hasLasted: false },
    undefined,
  ],
  'a turn that ends with no reply': ['working', { status: 'idle', story: asked }, 'finished'],
  'an interruption by the user': ['working', { status: 'idle', story: asked, wasWatched: true }, undefined],
  'a question': ['working', { status: 'blocked', story: asked }, 'waiting'],
  'a loss in mid-turn': ['working', { story: asked }, 'cut_off'],
  'a loss after a reply that no server saw': ['working', { story: answered }, 'finished'],
  'a loss at a question': ['waiting', { story: old }, 'cut_off'],
  'a loss after a shell line of the user': ['resting', { story: { ...asked, isAside: true } }, undefined],
  "an earlier agent's question, replayed at a start": [
    'resting',
    { status: 'blocked', story: old, isYoung: true },
    undefined,
  ],
  'a loss at rest': ['resting', { story: old }, undefined],
  'no transcript, and work that ends': ['working', { status: 'idle' }, 'finished'],
  'no transcript, and work between two looks': [
    'resting',
    { status: 'done', hasWorkedUnseen: true },
    'finished',
  ],
  'no transcript, and a flicker at its start': ['working', { status: 'idle', isSteady: false }, undefined],
  'no transcript, and a loss at work': ['working', {}, 'cut_off'],
}

t.test('only a real turn begins a state', async (t) => {
  for (const [name, [phase, look, state]] of Object.entries(cases))
    t.equal(judge({ paneId: 'p', phase, knownUpTo: 100 }, { ...steady, ...look }).begins?.state, state, name)
})

t.test('a reply is news once, and a flicker does not outdate it', async (t) => {
  const { turn } = judge(
    { paneId: 'p', phase: 'working', knownUpTo: 100 },
    { ...steady, status: 'idle', story: answered },
  )
  for (const status of ['working', 'idle', undefined])
    t.notOk(
      Object.values(judge(turn, { ...steady, status, story: answered }))
        .slice(1)
        .some(Boolean),
      status,
    )
})

const after = (items, phase, ...looks) =>
  looks
    .reduce((unread, look) => withVerdict(unread, unread.turns[0], { ...steady, ...look }), {
      items: items.map((state) => ({ paneId: 'p', state, since: 95 })),
      turns: [{ paneId: 'p', phase, knownUpTo: 100 }],
    })
    .items.map(({ state, since }) => `${state} ${since}`)

t.test('a question that comes and goes with no new message leaves the earlier state', async (t) => {
  t.same(after(['cut_off'], 'resting', { status: 'blocked', story: old }, { status: 'idle', story: old }), [
    'cut_off 95',
  ])
})

t.test('a reply counts from the end of the work, unless the user has been there since', async (t) => {
  const look = { status: 'idle', story: answered, changedAfter: 290 }
  t.same(after([], 'working', look), ['finished 290'])
  t.same(after(['finished'], 'working', { ...look, story: { ...answered, askedAt: 80 } }), ['finished 290'])
  t.same(after([], 'working', { ...look, readUpTo: 295 }), [])
})

t.test('without a transcript, new work takes away only a mark from before it', async (t) => {
  t.same(after(['marked'], 'resting', { status: 'working', changedAfter: 290 }), [])
  t.same(after(['marked'], 'resting', { status: 'working', changedAfter: 90 }), ['marked 95'])
})
