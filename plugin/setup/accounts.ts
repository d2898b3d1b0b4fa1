// Finds the user's agents and their accounts.
import { existsSync, readdirSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { KnownAgent } from '../../common/internal.js'
import type { Locations } from '../../common/locations.js'
import { callInternal } from '../client/internal.js'
import { reachServer } from '../client/server.js'

export const knownAgents = (locations: Locations) => callInternal(reachServer(locations), 'knownAgents', {})

/** A second account is mostly kept beside the first, as `~/.claude-work` is. Only one with transcripts counts. */
function accountsBeside({ userHome }: Locations, { agent, transcripts }: KnownAgent): string[] {
  const folders = readdirSync(userHome).filter((name) => new RegExp(`^\\.${agent}[-_.\\d]`).test(name))
  return folders.map((name) => join(userHome, name)).filter((folder) => existsSync(join(folder, transcripts)))
}

export const accountsOf = (locations: Locations, known: KnownAgent) =>
  [...new Set([...known.accounts, ...accountsBeside(locations, known)])].filter((account) =>
    existsSync(account),
  )

export const isOnPath = (program: string) =>
  (process.env.PATH ?? '').split(delimiter).some((folder) => folder && existsSync(join(folder, program)))
