import t from 'tap'
import { soak } from '../../trials/soak.js'
import { hasProc } from '../../trials/usage.js'
import { needs } from '../examples/tools.js'

t.test('slow and vanishing listeners leave nothing growing', needs(hasProc, 'it reads /proc'), async (t) => {
  const { rounds } = await soak(t, { size: 5, seed: 1 })
  t.ok(rounds >= 60, 'enough rounds to compare quarters', { rounds })
})
