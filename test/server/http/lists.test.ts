import Fastify from 'fastify'
import t from 'tap'
import { Type } from 'typebox'
import { longList } from '../../../server/http/lists.js'

function listing(t, length, describe) {
  const app = Fastify()
  t.teardown(() => app.close())
  const response = { 200: Type.Object({ items: Type.Array(Type.Object({ name: Type.String() })) }) }
  app.get('/', { schema: { response } }, (_request, reply) => longList(reply, Array(length).keys(), describe))
  return app.inject('/')
}

t.test('a list of any length is the JSON that its schema allows', async (t) => {
  for (const length of [0, 1, 20, 21, 1000]) {
    const reply = await listing(t, length, (number) => ({ name: `é ${number}`, internal: true }))
    t.same(reply.json(), { items: Array.from({ length }, (_, number) => ({ name: `é ${number}` })) })
    t.equal(reply.headers['content-type'], 'application/json; charset=utf-8')
  }
})

t.test('other work gets its turn while a slow list is made', async (t) => {
  const order = []
  await listing(t, 3, (number) => {
    order.push(`item ${number}`)
    setImmediate(() => order.push('other'))
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2)
    return { name: '' }
  })
  t.same(order, ['item 0', 'other', 'item 1', 'other', 'item 2', 'other'])
})
