import { Low, type Adapter } from 'lowdb'
import { StorageError, unreadable } from './disk.js'
import { DurableFile } from './durable-file.js'
import { NewerFormat, type Format } from './format.js'
import { readDb } from './stored-file.js'

/** For a file that the server can run without. One that cannot be read counts as empty, and refuses to be saved as that. */
export async function readOrLeaveAlone<Data>(path: string, format: Format<Data>, empty: Data) {
  const file = new DurableFile(path, format)
  try {
    return { db: await readDb(file, empty), warnings: file.warnings }
  } catch (error) {
    if (error instanceof NewerFormat) throw error
    const refusing: Adapter<Data> = {
      read: () => file.read(),
      write: () => Promise.reject(new StorageError(path, 'it could not be read')),
    }
    return { db: new Low(refusing, empty), warnings: [...file.warnings, unreadable(path, error)] }
  }
}
