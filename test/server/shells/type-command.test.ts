import t from 'tap'
import { Agents } from '../../../server/agents/agents.js'
import { Herdr } from '../../../server/herdr/herdr.js'
import { typeAtPrompt } from '../../../server/shells/type-command.js'
import { createScene } from '../../support/scene.js'
import { serveInProcess } from '../../support/serve-in-process.js'
import { until } from '../../support/until.js'

serveInProcess(t)

t.test(
  "a cd that the user enters while a new shell is being checked is not taken for a startup file's",
  async (t) => {
    const { herdr, home, focused } = await createScene(t, ['a'], { simulated: true, serve: false })
    const wanted = home.directory('elsewhere')
    await until(async () =>
      (await herdr.call('pane.read', { pane_id: 'w1:p1', source: 'visible' })).read.text.trim(),
    )
    const undo = herdr.intercept('pane.get', async (_params, proceed) => {
      undo()
      await herdr.type('w1:p1', `cd ${wanted}`)
      await until(async () => (await focused()).cwd === wanted)
      return proceed()
    })
    const command = { cwd: home.directory('a'), enter: true, onlyIfUnused: true }
    t.equal(
      await typeAtPrompt(
        { herdr: new Herdr(herdr.socket, new Agents(), '/nonexistent'), startedAt: 0 },
        'w1:p1',
        command,
        true,
      ),
      'busy',
    )
    t.has(await focused(), { cwd: wanted })
  },
)
