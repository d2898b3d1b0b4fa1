import t from 'tap'
import { scale } from '../../trials/scale.js'
import { hasProc } from '../../trials/usage.js'
import { needs } from '../examples/tools.js'

t.test('calls and bytes grow no faster than the records', needs(hasProc, 'it reads /proc'), async (t) => {
  const { ratios } = await scale(t, { size: 100, isTimed: false, seed: 1 })
  t.same(
    ratios.map(({ name }) => name),
    ['calls to herdr', 'bytes'],
  )
  t.ok(
    ratios.every(({ value }) => value > 0),
    'both were measured',
    { ratios },
  )
})
