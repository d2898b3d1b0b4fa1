import t from 'tap'
import { hookStorm } from '../../trials/hook-storm.js'

t.test("a storm of hooks starts one server and frees herdr's command slots", async (t) => {
  const { servers, turnedAway } = await hookStorm(t, { size: 36, seed: 1 })
  t.equal(servers, 2, 'one for each storm')
  t.ok(turnedAway < 36, 'herdr ran hooks', { turnedAway })
})
