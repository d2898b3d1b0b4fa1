import t from 'tap'
import { filesHolding } from '../../trials/usage.js'
import { createRecoveryScene } from '../support/recovery.js'
import { retraceIn } from '../support/retrace.js'
import { until } from '../support/until.js'
import { buildCommit } from './earlier-build.js'

t.test('doctor names a secret that 0.2.0 stored, and its fix erases it', async (t) => {
  const options = { serve: false, simulated: true, version: '0.8.2' }
  const { home, herdr, retrace, launch, inStep, closed } = await createRecoveryScene(t, ['a', 'b'], options)
  const earlier = retraceIn(home, { root: buildCommit('204cc01', home.directory('0.2.0')) })
  await earlier.serve().then(inStep)
  await launch('w2:p1', 'mysql --password=hunter2hunter2 shop')
  await herdr.call('workspace.close', { workspace_id: 'w2' })
  await until(async () => (await closed()).length === 1)
  await earlier.stop()

  await retrace.serve()
  const findings = async () =>
    JSON.parse((await retrace.cli(['doctor', '--json'])).stdout).items.filter(
      ({ check }) => check === 'secrets',
    )
  const [{ detail, fix }] = await findings()
  t.match(detail, /mysql --password=\S+ shop/)
  t.notMatch(detail, 'hunter2')
  t.not(filesHolding(retrace.locations.partitions, 'hunter2').length, 0, 'the line is still whole')

  t.has(await retrace.cli(fix.split(' ').slice(1)), { code: 0 })
  t.same([await findings(), filesHolding(retrace.locations.partitions, 'hunter2')], [[], []])
})
