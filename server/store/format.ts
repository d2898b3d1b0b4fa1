import { createHash } from 'node:crypto'
import type { TSchema } from 'typebox'
import { Check, Compile, Errors, type Validator } from 'typebox/schema'
import { isSameJson } from '../model/json.js'

export type Stored = Record<string, unknown>
type SchemaChooser = (stored: Stored) => TSchema

const isChooser = (schema: object): schema is SchemaChooser => typeof schema === 'function'

/**
 * Each step is listed under the format of the data folder that it leads to, and a document's version is that of its
 * last step. So a kind of document that has never changed says 1, whichever release brought it.
 */
export type Migrations<Step = (older: Stored) => Stored> = Record<number, Step>

/** How one kind of document is stored. */
export interface Format<Data> {
  /** A function chooses the schema by what the document says it is. */
  schema: TSchema | SchemaChooser
  migrations: Migrations
  /** Masks the secrets in a document of an older format, and leaves it in that format. */
  maskOlder?: (older: Stored) => Stored
  /** Applied to data that came from the backup, and so may lack the latest changes. */
  recovered?: (data: Data) => Data
  /** Whether `newer` lacks something that the user asked to be rid of. No backup or migration copy may keep that. */
  forgets?: (older: Data, newer: Data) => boolean
}

/** A document in today's format, with the version and the text that it was stored in. */
export interface Decoded<Data> {
  data: Data
  formatVersion: number
  text: string
}

/** Where a file or folder stays as it was before its migration. */
export const migrationCopyOf = (path: string, formatVersion: number) => `${path}.format-${formatVersion}`

export class DamagedFile extends Error {}

export class NewerFormat extends Error {
  constructor(file: string, found: number, supported: number) {
    super(`${file} has format ${found}, and this retrace reads up to ${supported}. Upgrade retrace.`)
  }
}

export function currentVersion({ migrations }: { migrations: Migrations<unknown> }): number {
  return Math.max(1, ...Object.keys(migrations).map(Number))
}

/** Oldest first. */
export function stepsAfter<Step>(version: number, migrations: Migrations<Step>): Step[] {
  return Object.entries(migrations).flatMap(([target, step]) => (Number(target) > version ? [step] : []))
}

const checksumOf = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 16)

/** The first member is a checksum of all that follows it, since a garbled file can still be valid JSON. */
function withChecksum(stored: Stored): string {
  const rest = JSON.stringify(stored).slice(1)
  return `{"checksum":"${checksumOf(rest)}",${rest}\n`
}

export function encode(format: Pick<Format<unknown>, 'migrations'>, data: unknown): string {
  return withChecksum({ formatVersion: currentVersion(format), ...(data as Stored) })
}

/** The text of an older document, changed in nothing but its secrets. Its own release can still read it. */
export function withSecretsMasked({ maskOlder }: Pick<Format<unknown>, 'maskOlder'>, text: string): string {
  const older = { ...parseObject(text), checksum: undefined }
  const masked = maskOlder?.(older) ?? older
  return isSameJson(masked, older) ? text : withChecksum(masked)
}

/** Compiling a schema takes 50 ms, which repays itself from this much text: 500 closed tabs take a second without. */
const lengthWorthCompiling = 8000
const checks = new WeakMap<TSchema, { length: number; validator?: Validator }>()

function fits(schema: TSchema, data: unknown, length: number): boolean {
  const check = checks.get(schema) ?? { length: 0 }
  checks.set(schema, check)
  check.length += length
  if (check.length >= lengthWorthCompiling) check.validator ??= Compile(schema)
  return check.validator?.Check(data) ?? Check(schema, data)
}

export function decode<Data>(format: Format<Data>, file: string, text: string): Decoded<Data> {
  const { checksum, formatVersion, ...stored } = parseObject(text)
  if (checksum !== undefined && checksum !== checksumOf(text.slice(text.indexOf(',') + 1).trimEnd()))
    throw new DamagedFile('its checksum is wrong')
  if (typeof formatVersion !== 'number' || !Number.isInteger(formatVersion) || formatVersion < 1) {
    throw new DamagedFile('it has no format version')
  }
  if (formatVersion > currentVersion(format))
    throw new NewerFormat(file, formatVersion, currentVersion(format))
  const data = stepsAfter(formatVersion, format.migrations).reduce((older, migrate) => migrate(older), stored)
  const schema = isChooser(format.schema) ? format.schema(data) : format.schema
  if (!fits(schema, data, text.length)) {
    const [first] = Errors(schema, data)[1]
    throw new DamagedFile(`${first?.instancePath || 'the document'} ${first?.message}`)
  }
  return { data: data as Data, formatVersion, text }
}

function parseObject(text: string): Stored {
  try {
    return { ...(JSON.parse(text) as Stored) }
  } catch {
    throw new DamagedFile('it is not JSON')
  }
}
