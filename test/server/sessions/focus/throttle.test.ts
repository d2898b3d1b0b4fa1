import t from 'tap'
import { FocusThrottle } from '../../../../server/sessions/focus/throttle.js'
import { until } from '../../../support/until.js'

/** A throttle on a clock that stands still, with the panes that it has passed on. */
function createThrottle(t) {
  const state = { now: 0, backlog: 0, backlogReads: 0 }
  t.capture(performance, 'now', () => state.now)
  const passed = []
  const readBacklog = () => {
    state.backlogReads += 1
    return state.backlog
  }
  const throttle = new FocusThrottle((paneId, at) => passed.push(`${paneId}@${at}`), readBacklog)
  t.teardown(() => throttle.release())
  const note = (paneIds) => [...paneIds].forEach((paneId, at) => throttle.note(paneId, at))
  return { throttle, state, passed, note }
}

t.test('a burst of 64 moves passes at once, and then 15 a second', async (t) => {
  const { throttle, state, passed, note } = createThrottle(t)
  note('ab'.repeat(32))
  t.same([passed.length, throttle.isHolding], [64, false])
  state.now += 1001
  note('ab'.repeat(8))
  t.same([passed.length, throttle.isHolding], [64 + 15, true])
})

t.test('of faster moves, the latest to each pane passes by itself, in order', async (t) => {
  const { throttle, passed, note } = createThrottle(t)
  note('ab'.repeat(32))
  passed.length = 0
  note('abcab')
  t.same(passed, [])
  await until(() => !throttle.isHolding, 'the held moves to pass')
  t.same(passed, ['c@2', 'a@3', 'b@4'])
})

t.test('a move never overtakes one that is held', async (t) => {
  const { throttle, state, passed, note } = createThrottle(t)
  state.backlog = 101
  note('a')
  state.backlog = 0
  note('b')
  t.same(passed, [])
  throttle.release()
  note('c')
  t.same(passed, ['a@0', 'b@0', 'c@0'])
})

t.test('only the latest 50 panes are held', async (t) => {
  const { throttle, state, passed, note } = createThrottle(t)
  state.backlog = 101
  note(Array.from({ length: 60 }, (_, index) => `p${index}`))
  throttle.release()
  t.same([passed.length, passed[0], passed.at(-1)], [50, 'p10@10', 'p59@59'])
})

t.test('moves stay held for as long as more than 100 wait to be taken in', async (t) => {
  const { throttle, state, passed, note } = createThrottle(t)
  state.backlog = 101
  note('a')
  await until(() => state.backlogReads >= 3, 'the hold to be renewed twice')
  t.same(passed, [])
  state.backlog = 100
  await until(() => !throttle.isHolding, 'the held move to pass')
  t.same(passed, ['a@0'])
})
