import { createHash } from 'node:crypto'
import type { TSchema } from 'typebox'
import { Check, Compile, Errors, type Validator } from 'typebox/schema'

export type Stored = Record<string, unknown>
type SchemaChooser = (stored: Stored) => TSchema

const isChooser = (schema: object): schema is SchemaChooser => typeof schema === 'function'

/** How one kind of document is stored. */
export interface Format<Data> {
  /** A function chooses the schema by what the document says it is. */
  schema: TSchema | SchemaChooser
  /** Step N turns format N + 1 into N + 2, so adding a step raises the format version. */
  migrations: ((older: Stored) => Stored)[]
  /** Applied to data that came from the backup, and so may lack the latest changes. */
  recovered?: (data: Data) => Data
  /** Whether `newer` lacks something that the user asked to be rid of. No backup or migration copy may keep that. */
  forgets?: (older: Data, newer: Data) => boolean
}

export class DamagedFile extends Error {}

export class NewerFormat extends Error {
  constructor(file: string, found: number, supported: number) {
    super(`${file} has format ${found}, and this retrace reads up to ${supported}. Upgrade retrace.`)
  }
}

export function currentVersion({ migrations }: Pick<Format<unknown>, 'migrations'>): number {
  return migrations.length + 1
}

const checksumOf = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 16)

/** The first member is a checksum of all that follows it, since a garbled file can still be valid JSON. */
export function encode(format: Pick<Format<unknown>, 'migrations'>, data: unknown): string {
  const rest = JSON.stringify({ formatVersion: currentVersion(format), ...(data as Stored) }).slice(1)
  return `{"checksum":"${checksumOf(rest)}",${rest}\n`
}

/** Compiling a schema takes 50 ms, which repays itself from this length: 500 closed tabs take a second without. */
const longDocument = 8000
const validators = new WeakMap<TSchema, Validator>()

function validatorOf(schema: TSchema): Validator {
  const validator = validators.get(schema) ?? Compile(schema)
  validators.set(schema, validator)
  return validator
}

export function decode<Data>(format: Format<Data>, file: string, text: string) {
  const { checksum, formatVersion, ...stored } = parseObject(text)
  if (checksum !== undefined && checksum !== checksumOf(text.slice(text.indexOf(',') + 1).trimEnd()))
    throw new DamagedFile('its checksum is wrong')
  if (typeof formatVersion !== 'number' || !Number.isInteger(formatVersion) || formatVersion < 1) {
    throw new DamagedFile('it has no format version')
  }
  if (formatVersion > currentVersion(format))
    throw new NewerFormat(file, formatVersion, currentVersion(format))
  const data = format.migrations.slice(formatVersion - 1).reduce((older, migrate) => migrate(older), stored)
  const schema = isChooser(format.schema) ? format.schema(data) : format.schema
  const isValid = text.length < longDocument ? Check(schema, data) : validatorOf(schema).Check(data)
  if (!isValid) {
    const [first] = Errors(schema, data)[1]
    throw new DamagedFile(`${first?.instancePath || 'the document'} ${first?.message}`)
  }
  return { data: data as Data, formatVersion }
}

function parseObject(text: string): Stored {
  try {
    return { ...(JSON.parse(text) as Stored) }
  } catch {
    throw new DamagedFile('it is not JSON')
  }
}
