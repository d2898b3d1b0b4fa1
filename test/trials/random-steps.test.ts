import t from 'tap'
import { randomSteps } from '../../trials/random-steps.js'

t.test('the records follow herdr through random steps, and no id passes to a stranger', async (t) => {
  const { steps, restarts } = await randomSteps(t, { size: 60, seed: 1 })
  t.equal(steps, 60)
  t.ok(restarts > 0, 'herdr was restarted')
})
