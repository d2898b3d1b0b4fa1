import { AjvCompiler, type ValidatorFactory } from '@fastify/ajv-compiler'
import { SerializerSelector, type SerializerFactory } from '@fastify/fast-json-stringify-compiler'

function onFirstUse<Made>(make: () => Made): () => Made {
  let made: Made | undefined
  return () => (made ??= make())
}

/** Many routes have the same parameters or reply. Every app has the same named schemas, so apps can share as well. */
function oncePerSchema<Made>() {
  const known = new Map<string, Made>()
  return (schema: unknown, make: () => Made) =>
    onFirstUse(() => {
      const key = JSON.stringify(schema)
      const made = known.get(key) ?? make()
      known.set(key, made)
      return made
    })
}

const validatorFor = oncePerSchema<ReturnType<ReturnType<ValidatorFactory>>>()
const serializerFor = oncePerSchema<ReturnType<ReturnType<SerializerFactory>>>()

/** Checking the schemas themselves would be most of the first request's time, so a test does that. */
const quickToCompile = { validateSchema: false, code: { optimize: false } }

const buildValidator: ValidatorFactory = (schemas, options) => {
  const customOptions = { ...options?.customOptions, ...quickToCompile }
  const compiler = onFirstUse(() => AjvCompiler()(schemas, { customOptions }))
  return (route) => {
    const validator = validatorFor(route.schema, () => compiler()(route))
    const validate = (data: unknown) => validator()(data) || { error: validator().errors }
    // The type asks for all of an Ajv function, where Fastify documents `{ error }` as enough.
    return validate as unknown as ReturnType<typeof validator>
  }
}

const buildSerializer: SerializerFactory = (schemas, options) => {
  const compile = SerializerSelector()(schemas, options)
  return (route) => {
    const serializer = serializerFor(route.schema, () => compile(route))
    return (reply) => serializer()(reply)
  }
}

/**
 * Fastify's own schema compilers, run when a route is first called. Compiling every route would be
 * two thirds of a server's start, which a key may be waiting for.
 */
export const compilersOnFirstUse = { buildValidator, buildSerializer }
