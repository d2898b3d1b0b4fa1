import t from 'tap'
import { walk } from '../../trials/unread.js'
import { needs } from '../support/real-shells.js'

t.test('no unseen turn is missed, and nothing is unread without news', needs('bash'), async (t) => {
  const counts = await walk(t, { size: 30, seed: 1, agentCount: 4 }).catch((error) => {
    // tap shows only an error's first line.
    t.comment(error.message)
    throw error
  })
  for (const name of ['reboots', 'kills', 'waiting', 'cut_off', 'finished']) t.ok(counts[name] > 0, name)
})
