import t from 'tap'
import { restoredText } from '../../../../server/features/recovery/notices.js'
import { createHome } from '../../../support/home.js'
import { retraceIn } from '../../../support/retrace.js'

const step = (action, isInPlace) => ({
  place: { workspace: { label: 'shop' } },
  decision: { action, launch: { cwd: '/', argv: ['/opt/bin/codex'] } },
  alsoOffered: [],
  evidence: {},
  isInPlace,
})

t.test('a toast counts the panes that were made and the programs that were started', async (t) => {
  const { locations } = retraceIn(createHome(t))
  const text = (...steps) => restoredText(steps, locations)
  t.equal(text(step('run', true), step('run', true)), 'Restarted 2 programs: shop')
  t.equal(text(step('shell', false), step('run', true)), 'Restored 1 pane and 1 program: shop')
  t.equal(text(step('offer', true)), 'Panes are back. retrace offers lists 1 not run: codex')
})
