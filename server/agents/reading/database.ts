import { statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import type Sqlite from 'libsql'
import type { AgentDatabase } from '../forms.js'

const opened = new Map<string, { inode: number; database: AgentDatabase }>()

function open(path: string): AgentDatabase {
  // Loaded only now, so that transcripts in files are read sooner, and without it.
  const Opened = createRequire(import.meta.url)('libsql') as typeof Sqlite
  const database = new Opened(`${pathToFileURL(path).href}?mode=ro`, { timeout: 1000 })
  const statements = new Map<string, Sqlite.Statement>()
  const all = <Row>(sql: string, ...values: (string | number)[]) => {
    const statement = statements.get(sql) ?? database.prepare(sql)
    statements.set(sql, statement)
    return statement.all(values) as Row[]
  }
  const has = (table: string, column = '%') =>
    all('SELECT name FROM pragma_table_info(?) WHERE name LIKE ?', table, column).length > 0
  return { all, has }
}

export function databaseAt(path: string): AgentDatabase {
  const [known, inode] = [opened.get(path), statSync(path).ino]
  const database = known?.inode === inode ? known.database : open(path)
  opened.set(path, { inode, database })
  return database
}
