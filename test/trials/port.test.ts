import t from 'tap'
import { port } from '../../trials/port.js'

t.test('the port refuses strangers on every route before any work', async (t) => {
  const { routes } = await port(t)
  t.ok(routes >= 40, "the contract's routes were found", { routes })
})
