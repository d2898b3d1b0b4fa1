import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { runCached } from '../../../plugin/mcp/cached-script.js'
import { createHome } from '../../support/home.js'
import { until } from '../../support/until.js'

t.test('kept code is used only for its own source, and only while it is whole', async (t) => {
  const file = join(createHome(t).path, 'script.js')
  const cache = `${file}.cache`
  const waitingWrites = () => process.listenerCount('exit')
  writeFileSync(file, '"one"')
  t.equal(runCached(file), 'one')
  await until(() => statSync(cache).size > 0)
  const before = waitingWrites()
  t.same([runCached(file), waitingWrites()], ['one', before], 'it is not written again')

  writeFileSync(file, '"two"')
  t.equal(runCached(file), 'two')
  writeFileSync(file, '"one"')
  writeFileSync(cache, readFileSync(cache, 'latin1').replace('one', 'bad'), 'latin1')
  t.equal(runCached(file), 'one')
})
