// The server compiles a schema at its route's first call, so a wrong one would not stop it from starting.
import { AjvCompiler } from '@fastify/ajv-compiler'
import { SerializerSelector } from '@fastify/fast-json-stringify-compiler'
import t from 'tap'
import { createHome } from '../../support/home.js'
import { openInProcess } from '../../support/in-process.js'

async function compileEveryRoute(t, extraSchema = {}) {
  const urls = []
  const server = await openInProcess(createHome(t).path, {}, async (app) => {
    app.setValidatorCompiler(AjvCompiler()(app.getSchemas(), { customOptions: {} }))
    app.setSerializerCompiler(SerializerSelector()(app.getSchemas()))
    app.addHook('onRoute', ({ url }) => urls.push(url))
    app.post('/extra', { schema: extraSchema }, async () => ({}))
  })
  await server.close()
  return urls
}

t.test("every route's schemas compile", async (t) => {
  t.ok((await compileEveryRoute(t)).length > 50)
})

t.test('a wrong schema is found, of a request or of a reply', async (t) => {
  const wrong = { $ref: 'Nothing#' }
  for (const body of [wrong, { type: 'string', minLength: -1 }])
    await t.rejects(compileEveryRoute(t, { body }), { code: 'FST_ERR_SCH_VALIDATION_BUILD' })
  await t.rejects(compileEveryRoute(t, { response: { 200: wrong } }), {
    code: 'FST_ERR_SCH_SERIALIZATION_BUILD',
  })
})
