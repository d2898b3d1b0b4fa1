import { mkdirSync, rmSync } from 'node:fs'
import { until } from './until.js'

/** Makes the server's writes to a stored file fail, by taking the name of its next version. Gives what ends that. */
export async function blockWrites(path) {
  // The name is in use during a write.
  await until(() => mkdirSync(`${path}.new`) ?? true)
  return () => rmSync(`${path}.new`, { recursive: true })
}
