import { setTimeout as delay } from 'node:timers/promises'
import t from 'tap'
import { occupantOf } from '../../../server/panes/plan/obstacles.js'
import { waitForIdle } from '../../../server/shells/occupant.js'

t.test('a shell is found idle though one look takes all the patience', async (t) => {
  const herdr = {
    screen: () => delay(30, '$ '),
    pane: async () => ({}),
    foreground: async () => ({ shell: 'sh' }),
  }
  t.has(await waitForIdle({ herdr, startedAt: 0 }, 'w1:p1', { patienceMs: 10, steadyMs: 20 }), { is: 'idle' })
})

t.test('a pane is busy only with a program that lasts', async (t) => {
  const [cat, shell] = [{ program: { name: 'cat', pid: 7 } }, { shell: 'sh' }]
  const occupant = (recorded, reads) => {
    const herdr = { screen: async () => '$ ', pane: async () => ({}), foreground: async () => reads.shift() }
    return occupantOf({ herdr, startedAt: 0 }, { herdrId: 'w1:p1', ...recorded }, { wish: {} })
  }
  t.has(await occupant({}, [cat, undefined, shell]), { is: 'shell' })
  t.has(await occupant(cat, [cat, shell]), { is: 'program' })
})

t.test('a shell whose command ends between two readings is found idle with its prompt', async (t) => {
  const screens = ['$ retrace resume\nresumed in w1:p1.\n', '$ retrace resume\nresumed in w1:p1.\n$ ']
  const herdr = {
    screen: async () => (screens.length > 1 ? screens.shift() : screens[0]),
    pane: async () => ({ herdrId: 'w1:p1' }),
    foreground: async () => ({ shell: 'bash' }),
  }
  t.match(await waitForIdle({ herdr }, 'w1:p1', { patienceMs: 0 }), { is: 'idle', screen: /\n\$ $/ })
})
