import t from 'tap'
import { startHerdr } from '../support/herdr/index.js'
import { createHome } from '../support/home.js'
import { retraceIn } from '../support/retrace.js'

t.test('a herdr newer than any that retrace knows is a warning, and is still watched', async (t) => {
  const home = createHome(t)
  const { cli } = retraceIn(home)
  await startHerdr(home, { version: '0.9.5', simulated: true })
  const next = await startHerdr(home, { version: '0.9.5', simulated: true, session: 'next' })
  next.intercept('ping', async (_, proceed) => ({ ...(await proceed()), version: '0.10.0' }))

  const { stdout } = await cli(['doctor'])
  t.match(stdout, /^ok +herdr +local runs 0.9.5$/m)
  t.match(stdout, /^warning +herdr +local~next runs 0.10.0, and retrace knows herdr up to 0.9.5\./m)
  t.match(stdout, /^ok +remote .*--remote-keybindings server.*viewing machine/m)
  t.match((await cli(['status'])).stdout, /local~next +live, herdr 0.10.0/)
})
