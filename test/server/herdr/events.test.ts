import { once } from 'node:events'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import t from 'tap'
import { Connections } from '../../../server/herdr/connection.js'
import { subscribe } from '../../../server/herdr/events.js'
import { createHome } from '../../support/home.js'

const acknowledgement = '{"result":{"type":"subscription_started"}}'
const focus = (pane_id) => JSON.stringify({ event: 'pane_focused', data: { pane_id } })

/** The panes of the events that are heard, when their lines come in one piece with the acknowledgement. */
async function heardOf(t, paneIds) {
  const socket = join(createHome(t).path, 'herdr.sock')
  const text = `${[acknowledgement, ...paneIds.map(focus)].join('\n')}\n`
  const server = createServer((client) => client.once('data', () => client.end(text)))
  await once(server.listen(socket), 'listening')
  t.teardown(() => server.close())
  const heard = []
  const { ended } = await subscribe(new Connections(socket), ({ herdrId }) => heard.push(herdrId))
  await ended
  return heard.join('')
}

t.test('a quick run of moves is heard whole', async (t) => {
  t.equal(await heardOf(t, [...'abab']), 'abab')
})

t.test('a flood of moves keeps the order of the last visits', async (t) => {
  t.equal(await heardOf(t, [...`ac${'ab'.repeat(100)}da`]), 'cbda')
})

t.test('a stream that never rests is read in few pieces, and nothing of it is lost', async (t) => {
  const socket = join(createHome(t).path, 'herdr.sock')
  const sent = Array.from({ length: 300 }, (_, index) => `${index}`)
  const server = createServer(async (client) => {
    client.resume().write(`${acknowledgement}\n`)
    for (const line of sent) await nextTurn().then(() => client.write(`${line}\n`))
    client.end()
  })
  await once(server.listen(socket), 'listening')
  t.teardown(() => server.close())
  const pieces = []
  await new Promise((onEnd) => {
    const stream = { onLines: (lines) => pieces.push(lines), onEnd }
    void new Connections(socket).request('events.subscribe', {}, { routine: true, stream })
  })
  t.strictSame(pieces.flat(), sent)
  t.ok(pieces.length < sent.length / 2, `${pieces.length} pieces`)
})
