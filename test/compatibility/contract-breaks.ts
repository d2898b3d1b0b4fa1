import { isDeepStrictEqual } from 'node:util'

const upperLimits = ['maximum', 'maxLength', 'maxItems', 'maxProperties']
const lowerLimits = ['minimum', 'minLength', 'minItems', 'minProperties']
/** Whether one of these allows more than another cannot be told, so a request's may only stay or go. */
const opaqueLimits = ['pattern', 'multipleOf', 'uniqueItems', 'exclusiveMinimum', 'exclusiveMaximum', 'not']
const mustStay = ['type', 'format', 'allOf', 'anyOf', 'oneOf']

const missingFrom = (list = [], wanted = []) => wanted.filter((item) => !list.includes(item))

/** Each way in which the OpenAPI document `now` could break a program that was written against `released`. */
export function contractBreaks(released, now) {
  const breaks = new Set()
  const compared = new Set()
  const report = (where, what) => void breaks.add(`${where}: ${what}`)
  const nameOf = ({ $ref }) => $ref?.split('/').at(-1)
  const resolve = (contract, schema) => contract.components.schemas[nameOf(schema)] ?? schema

  /** Compares each entry of `before` with its namesake in `after`, which has to be there. */
  function forEachKept(where, before = {}, after = {}, compare) {
    for (const [name, entry] of Object.entries(before)) {
      if (Object.hasOwn(after, name)) compare?.(`${where} ${name}`, entry, after[name])
      else report(`${where} ${name}`, 'removed')
    }
  }

  /** `side` is `request` or `reply`. A request may allow more than before, and a reply may promise more. */
  function compareSchemas(side, place, releasedSchema = {}, currentSchema = {}) {
    const name = nameOf(releasedSchema)
    if (name && nameOf(currentSchema)) {
      // Named schemas are shared, and a layout's contains itself.
      const pair = `${side} ${name} ${nameOf(currentSchema)}`
      if (compared.has(pair)) return
      compared.add(pair)
    }
    const where = name ? `${side} ${name}` : place
    const [before, after] = [resolve(released, releasedSchema), resolve(now, currentSchema)]
    const compareParts = (where, before, after) => compareSchemas(side, where, before, after)

    for (const keyword of mustStay)
      if (!isDeepStrictEqual(before[keyword], after[keyword])) report(where, `${keyword} changed`)
    if (after.enum) for (const value of missingFrom(after.enum, before.enum)) report(where, `lost "${value}"`)
    for (const fault of side === 'request' ? narrowings(before, after) : surprises(before, after))
      report(where, fault)
    forEachKept(where, before.properties, after.properties, compareParts)
    for (const part of ['items', 'additionalProperties'])
      if ([before[part], after[part]].some((schema) => typeof schema === 'object'))
        compareParts(`${where} ${part}`, Object(before[part]), Object(after[part]))
  }

  function compareBodies(side, where, before, after) {
    forEachKept(where, before?.content, after?.content, (where, before, after) =>
      compareSchemas(side, where, before.schema, after.schema),
    )
  }

  function compareOperations(where, before, after) {
    // Generated clients name their functions and modules after these.
    for (const field of ['operationId', 'tags'])
      if (!isDeepStrictEqual(before[field], after[field])) report(where, `${field} changed`)

    const [oldInputs, newInputs] = [before, after].map(inputsOf)
    for (const [name, { required }] of Object.entries(newInputs))
      if (required && !oldInputs[name]?.required) report(`${where} ${name}`, 'newly required')
    forEachKept(where, oldInputs, newInputs, (where, before, after) => {
      compareSchemas('request', where, before.schema, after.schema)
      compareBodies('request', where, before, after)
    })
    forEachKept(where, before.responses, after.responses, (where, before, after) =>
      compareBodies('reply', where, before, after),
    )
  }

  forEachKept('schema', released.components.schemas, now.components.schemas)
  forEachKept('route', released.paths, now.paths, (where, before, after) =>
    forEachKept(where, before, after, compareOperations),
  )
  return [...breaks]
}

function inputsOf({ parameters = [], requestBody }) {
  const inputs = parameters.map((parameter) => [`${parameter.in} ${parameter.name}`, parameter])
  return Object.fromEntries(requestBody ? [...inputs, ['body', requestBody]] : inputs)
}

/** What a request's schema accepted before, and now refuses or takes to mean something else. */
function* narrowings(before, after) {
  for (const field of missingFrom(before.required, after.required)) yield `newly requires ${field}`
  for (const limit of upperLimits) if (after[limit] < (before[limit] ?? Infinity)) yield `${limit} lowered`
  for (const limit of lowerLimits) if (after[limit] > (before[limit] ?? -Infinity)) yield `${limit} raised`
  for (const limit of opaqueLimits)
    if (limit in after && !isDeepStrictEqual(before[limit], after[limit])) yield `${limit} changed`
  if (after.enum && !before.enum) yield 'became an enum'
  if (before.nullable && !after.nullable) yield 'refuses null'
  if (after.additionalProperties === false && before.additionalProperties !== false)
    yield 'refuses other fields'
  if ('default' in before && !isDeepStrictEqual(before.default, after.default)) yield 'default changed'
}

/** What a reply's schema ruled out before, and now allows. */
function* surprises(before, after) {
  for (const field of missingFrom(after.required, before.required)) yield `no longer promises ${field}`
  if (after.nullable && !before.nullable) yield 'may be null'
  if (!before.enum) return
  if (!after.enum) yield 'is no longer an enum'
  for (const value of missingFrom(before.enum, after.enum)) yield `gained "${value}"`
}
