// Reads opencode's conversations. The same file holds credentials, in tables that are never named here.
// These calls can hang with the user's disk, so the server makes them only through a process of their own.
import { pathToFileURL } from 'node:url'
import Database from 'libsql'

export interface OpencodeSession {
  id: string
  directory: string
  title: string
}

export function openOpencode(path: string) {
  const database = new Database(`${pathToFileURL(path).href}?mode=ro`, { timeout: 1000 })
  return {
    session: (id: string) =>
      database.prepare('SELECT id, directory, title FROM session WHERE id = ?').all(id)[0] as
        OpencodeSession | undefined,
    close: () => database.close(),
  }
}
