// Restoring 100 panes of which half run a program, against plain API calls that start the same.
import { createShellScene } from '../test/support/real-shells.js'
import { until } from '../test/support/until.js'
import { createWithPlainCalls, largeSession } from './large-session.js'
import { delay, median, ratioRow, timed, withTeardown } from './support.js'

const rounds = 3
const restMs = 2000

export const relaunch = () =>
  withTeardown(async (t) => {
    const scene = await createShellScene(t, { names: [], settings: 'safe_programs = ["viewer"]' })
    const { home, herdr, retrace, base, write, read, paneIds } = scene
    const session = largeSession(home)
    write('bin/viewer', '#!/bin/sh\necho >>~/started\nsleep 999\n', 0o755)
    // herdr takes long to stop with fifty programs, so it is killed.
    const wipe = () => scene.restart(() => herdr.crash().then(herdr.forgetSession)).then(() => delay(restMs))
    const untilAllRun = (work) => {
      write('started', '')
      return timed(() =>
        work().then(() => until(() => read('started').length === 50, 'fifty programs', 60_000)),
      )
    }
    const times = { plain: [], restore: [] }

    for (let round = 0; round < rounds; round++) {
      // retrace is stopped, so that its watching does not slow the baseline.
      await retrace.stop()
      times.plain.push(
        await untilAllRun(async () => {
          await createWithPlainCalls(herdr, session)
          for (const [index, id] of (await paneIds()).entries())
            if (index % 2 === 0) await herdr.type(id, 'viewer')
        }),
      )
      await retrace.serve().then(scene.inStep)
      await retrace.send('PUT', `${base}/saves/bench`)
      await wipe()
      times.restore.push(await untilAllRun(() => scene.restore({ fromSave: 'bench' })))
      await wipe()
    }
    return [
      ratioRow(
        'Restore of 100 panes, half with programs, against plain API calls',
        median(times.restore),
        median(times.plain),
        1.3,
      ),
    ]
  })
