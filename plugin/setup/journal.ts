import { mkdirSync, readFileSync } from 'node:fs'
import { codeOf, messageOf } from '../../common/errors.js'
import { setupJournalFile } from '../../common/herdr-config.js'
import type { Locations } from '../../common/locations.js'
import type { ConfigEdit } from './config-text.js'
import type { Installed } from './integrations.js'
import type { ServerList } from './mcp-servers.js'
import { replaceFile } from './replace-file.js'

/** What setup has done, so that `--undo` takes back that and no more. */
export interface SetupJournal {
  /** Oldest first. */
  edits: ConfigEdit[]
  linkedRoot?: string
  /** By their paths, the profiles that have the hook's lines. */
  profiles?: Record<string, { wasCreated: boolean }>
  integrations?: Installed[]
  /** Those to which retrace may have been added. */
  serverLists?: ServerList[]
}

export function readJournal(locations: Locations): SetupJournal {
  const file = setupJournalFile(locations)
  try {
    return { edits: [], ...(JSON.parse(readFileSync(file, 'utf8')) as Partial<SetupJournal>) }
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return { edits: [] }
    throw new Error(`${file} cannot be read: ${messageOf(error)}. Delete it; only --undo needs it.`, {
      cause: error,
    })
  }
}

/** With no changes, it only records that the user has met setup. */
export function updateJournal(locations: Locations, changes: Partial<SetupJournal> = {}): void {
  const journal = { formatVersion: 1, ...readJournal(locations), ...changes }
  mkdirSync(locations.home, { recursive: true, mode: 0o700 })
  replaceFile(setupJournalFile(locations), JSON.stringify(journal), 0o600)
}
