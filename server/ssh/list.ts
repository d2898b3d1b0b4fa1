import { Low, type Adapter } from 'lowdb'
import { Type, type Static } from 'typebox'
import { StorageError, unreadable } from '../store/disk.js'
import { DurableFile } from '../store/durable-file.js'
import { NewerFormat } from '../store/format.js'
import { readDb } from '../store/stored-file.js'

export const hostNamePattern = /^\w[\w.-]{0,63}$/
/** No part of it can pass for an option, or mean anything to the shell that runs a ProxyCommand. */
export const targetPattern = /^(?!.*[@/]-)\w[\w.@:/%+[\]-]{0,254}$/

const HostSchema = Type.Object({
  name: Type.String({ pattern: hostNamePattern.source }),
  target: Type.String({ pattern: targetPattern.source }),
  /** The one that it last led to. */
  server: Type.Optional(Type.String()),
})
const HostsSchema = Type.Object({ items: Type.Array(HostSchema) })

export type Host = Static<typeof HostSchema>
export type HostList = Static<typeof HostsSchema>

/** A file that cannot be read gives no hosts, and refuses to be saved as that. */
export async function readHostList(path: string) {
  const file = new DurableFile<HostList>(path, { schema: HostsSchema, migrations: [] })
  const empty: HostList = { items: [] }
  try {
    return { db: await readDb(file, empty), warnings: file.warnings }
  } catch (error) {
    if (error instanceof NewerFormat) throw error
    const refusing: Adapter<HostList> = {
      read: () => file.read(),
      write: () => Promise.reject(new StorageError(path, 'it could not be read')),
    }
    return { db: new Low(refusing, empty), warnings: [...file.warnings, unreadable(path, error)] }
  }
}
