import { once } from 'node:events'
import { createServer } from 'node:http'
import t from 'tap'
import { locate } from '../../common/locations.js'
import { connect } from '../../plugin/client/index.js'
import { createHome } from '../support/home.js'
import { retraceIn } from '../support/retrace.js'

t.test("a caller's signal ends the stream of events", async (t) => {
  const retrace = retraceIn(createHome(t))
  await retrace.serve()
  const controller = new AbortController()
  const { data } = await connect(retrace.locations).GET('/v1/events', {
    parseAs: 'stream',
    signal: controller.signal,
  })
  controller.abort()
  await t.rejects(data.pipeTo(new WritableStream()), { name: 'AbortError' })
})

t.test("a caller's headers reach the server", async (t) => {
  const locations = locate({ RETRACE_HOME: createHome(t).path })
  const echo = createServer(({ headers }, response) => response.end(JSON.stringify(headers)))
  await once(echo.listen(locations.socket), 'listening')
  t.teardown(() => echo.close())
  const { data } = await connect(locations).GET('/v1/health', { headers: { 'last-event-id': '7' } })
  t.has(data, { 'last-event-id': '7' })
})
