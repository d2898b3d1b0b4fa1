import t from 'tap'
import { limits } from '../../trials/limits.js'

t.test('input past each limit is refused by name under a memory cap', async (t) => {
  const { kinds } = await limits(t, { size: 1, seed: 1 })
  t.ok(kinds >= 20, 'every kind of excess was sent', { kinds })
})
