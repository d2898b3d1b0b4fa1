import t from 'tap'
import { VisitOrder } from '../../../../server/sessions/focus/order.js'
import { lettersOf, visitsTo, visitTo } from './visits.js'

/** An order whose last known visit was to `a`, and the visits that it has confirmed since. */
function startAtA({ isReplaying = false } = {}) {
  const confirmed = []
  return { confirmed, order: new VisitOrder(visitTo('a'), isReplaying, (visit) => confirmed.push(visit)) }
}

t.test('an event is confirmed at once, unless it repeats the last place', async (t) => {
  const { order, confirmed } = startAtA()
  t.equal(order.heard(visitTo('a', 1)), undefined)
  t.same(order.heard(visitTo('b', 2)), visitTo('b', 2))
  t.equal(order.heard(visitTo('b', 3)), undefined)
  t.same(confirmed, [visitTo('b', 2)])
})

t.test('a pane that has moved to another tab is another place', async (t) => {
  const { order, confirmed } = startAtA()
  const moved = { ...visitTo('a', 1), tabId: 'another tab' }
  order.heard(moved)
  t.same(confirmed, [moved])
})

t.test(
  'what was seen is the latest at once, and keeps its time and cause when its event comes',
  async (t) => {
    const { order, confirmed } = startAtA()
    order.saw(visitTo('b', 10, 'last'))
    order.saw(visitTo('b', 20))
    t.same([order.latest, confirmed], [visitTo('b', 10, 'last'), []])
    t.same(order.heard(visitTo('b', 100)), visitTo('b', 10, 'last'))
    t.same([order.ahead, confirmed], [[], [visitTo('b', 10, 'last')]])
  },
)

t.test('a hop that only the events tell of goes before what was seen, and is no later', async (t) => {
  const { order, confirmed } = startAtA()
  order.saw(visitTo('c', 10))
  order.heard(visitTo('b', 100))
  t.equal(order.latest.paneId, 'c')
  order.heard(visitTo('c', 200))
  t.same(confirmed, [visitTo('b', 10), visitTo('c', 10)])
})

t.test('when the events run dry, what they never reached is confirmed in order', async (t) => {
  const { order, confirmed } = startAtA()
  for (const visit of visitsTo('bcb')) order.saw(visit)
  order.drained()
  t.same([lettersOf(confirmed), order.ahead], ['bcb', []])
})

t.test('where the focus was found waits for an event only during a replay', async (t) => {
  for (const isReplaying of [false, true]) {
    const { order, confirmed } = startAtA({ isReplaying })
    order.saw(visitTo('b', 10, 'attach'))
    t.equal(lettersOf(confirmed), isReplaying ? '' : 'b')
  }
})

t.test('a replay confirms nothing until it runs dry, and then only its news', async (t) => {
  const { order, confirmed } = startAtA({ isReplaying: true })
  order.saw(visitTo('c', 5000, 'attach'))
  for (const visit of visitsTo('xyabc', 6000)) order.heard(visit)
  t.same([confirmed, order.latest.paneId, order.isReplaying], [[], 'c', true])
  order.drained()
  t.same([lettersOf(confirmed), order.isReplaying], ['bc', false])
  order.heard(visitTo('d', 7000))
  t.equal(lettersOf(confirmed), 'bcd')
})

t.test('a flush during a replay keeps what was seen, and nothing replayed', async (t) => {
  const { order, confirmed } = startAtA({ isReplaying: true })
  for (const visit of visitsTo('xy')) order.heard(visit)
  order.saw(visitTo('b'))
  order.flush()
  t.equal(lettersOf(confirmed), 'b')
})

t.test('the latest visit stays the latest while earlier ones are confirmed', async (t) => {
  const latest = []
  const order = new VisitOrder(visitTo('a'), true, () => latest.push(order.latest))
  for (const visit of visitsTo('bcd')) order.saw(visit)
  order.drained()
  t.equal(lettersOf(latest), 'ddd')
})

t.test('neither backlog grows past 2,000 visits', async (t) => {
  const flood = visitsTo('bc'.repeat(1500))
  const seeing = startAtA()
  for (const visit of flood) seeing.order.saw(visit)
  t.same([seeing.confirmed.length, seeing.order.ahead.length], [2001, 999], 'what was seen is confirmed')

  const replaying = startAtA({ isReplaying: true })
  for (const visit of [...flood, visitTo('d')]) replaying.order.heard(visit)
  replaying.order.drained()
  t.same([replaying.confirmed.length, replaying.order.latest.paneId], [2000, 'd'], 'a replay loses its start')
})
