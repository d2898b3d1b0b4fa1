import { setImmediate as nextTurn } from 'node:timers/promises'
import t from 'tap'
import { quirksOf } from '../../../../server/herdr/quirks.js'
import { FocusTracker } from '../../../../server/sessions/focus/tracker.js'
import { lettersOf, visitTo } from './visits.js'

const workspaceOf = (id) => ({
  id: `workspace ${id}`,
  herdrId: `workspace ${id}`,
  state: 'open',
  tabs: [
    {
      id: `tab ${id}`,
      herdrId: `tab ${id}`,
      state: 'open',
      panes: [{ id, herdrId: id, terminalId: id, state: 'open' }],
    },
  ],
})

const partition = {
  records: { data: { workspaces: [...'abc'].map(workspaceOf) } },
  visits: { data: { here: visitTo('b') } },
}

/** A tracker that attaches to a replaying herdr at pane b, where history also ends. Its timer fires when told to. */
function attachTracker(t) {
  const confirmed = []
  const herdr = {
    answering: Promise.resolve(),
    focusedPane: () => herdr.answering.then(() => ({ herdrId: 'b', terminalId: 'b', herdrTabId: 'tab b' })),
    pane: async () => true,
  }
  const tracker = new FocusTracker({
    herdr,
    quirks: quirksOf('0.8.2'),
    partition,
    recorder: {},
    onConfirmed: (visit) => confirmed.push(visit),
    onLeft: () => {},
    onFailure: t.threw,
  })
  const timers = t.capture(globalThis, 'setTimeout', () => ({ refresh() {} }))
  tracker.attachAt('b')
  const [[endSilence]] = timers.args()
  timers.restore()
  return { tracker, herdr, confirmed, endSilence }
}

t.test(
  'an event that comes while the check of a silence waits its turn keeps the replay going',
  async (t) => {
    const { tracker, herdr, confirmed, endSilence } = attachTracker(t)
    let answer
    herdr.answering = new Promise((resolve) => (answer = resolve))
    tracker.pollSoon()
    endSilence()
    tracker.noteEvent('c', 1)
    answer()
    await nextTurn()
    t.equal(tracker.needsPolling, true)

    for (const paneId of 'ab') tracker.noteEvent(paneId, 2)
    endSilence()
    await nextTurn()
    t.equal(tracker.needsPolling, false)
    t.equal(lettersOf(confirmed), '', 'no old move counts as a new visit')
  },
)

t.test(
  'events that a stall has left unread are taken in before a key acts, and so are those behind them',
  async (t) => {
    const confirmed = []
    const [first, second] = ['a', 'b'].map((id) => () => tracker.noteEvent(id, Date.now()))
    // The first event is read only during the poll that follows the wait, and herdr sends the second a pass later.
    const duringPolls = [undefined, () => (first(), setTimeout(second, 100))]
    const tracker = new FocusTracker({
      herdr: {
        focusedPane: async () => void duringPolls.shift()?.(),
        pane: async () => true,
      },
      quirks: quirksOf('0.9.1'),
      partition,
      recorder: { assertSameHerdr() {} },
      hasNudges: () => false,
      onConfirmed: (visit) => confirmed.push(visit),
      onLeft: () => {},
      onFailure: t.threw,
    })
    await tracker.catchUp()
    t.equal(lettersOf(confirmed), 'ab')
  },
)
