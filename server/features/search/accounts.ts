// Which agents' accounts are indexed.
import { isAbsolute, resolve } from 'node:path'
import { accountOf, adapters } from '../../agents/adapters.js'
import type { Account } from '../../agents/messages.js'
import type { Context } from '../../http/context.js'
import type { Pane } from '../../model/workspace.js'
import { filesAtAGlance, NotAnswering } from '../../platform/outside/files.js'

const mostAccounts = 200
const searchable = new Map([...adapters].filter(([, { transcripts }]) => transcripts))

const keyOf = ({ agent, account }: Account) => `${agent} ${account}`

/** Each agent's default, and the one that herdr's own environment names. */
function usualAccounts(home: string): Account[] {
  return [...searchable].flatMap(([agent, { accountVariable = '' }]) =>
    [accountOf(agent, undefined, home), process.env[accountVariable]].flatMap((account) =>
      account && isAbsolute(account) ? { agent, account: resolve(account) } : [],
    ),
  )
}

/** Stores the accounts of these panes' shells, agents and conversations. Returns whether any is new. */
export async function noteAccounts({ indexing, transcripts }: Context, panes: Pane[]): Promise<boolean> {
  const launches = panes.flatMap(({ program, conversations = [], env }) => [
    ...(program?.agent ? [{ ...program, agent: program.agent }] : []),
    ...conversations,
    ...(env ? [...searchable.keys()].map((agent) => ({ agent, env })) : []),
  ])
  if (launches.length === 0) return false
  const known = new Set([...usualAccounts(transcripts.home), ...indexing.data.accounts].map(keyOf))
  const added = launches.flatMap((launch) => {
    const folder = transcripts.accountOf(launch) ?? ''
    const account = { agent: launch.agent, account: resolve(folder) }
    return searchable.has(launch.agent) &&
      isAbsolute(folder) &&
      !known.has(keyOf(account)) &&
      known.add(keyOf(account))
      ? account
      : []
  })
  if (added.length > 0)
    await indexing.commit((data) => ({
      ...data,
      accounts: [...data.accounts, ...added].slice(-mostAccounts),
    }))
  return added.length > 0
}

/** The accounts that a worker may touch, whether any has transcripts, and the folders that hang. */
export async function reachableAccounts({ indexing, transcripts }: Context) {
  const all = new Map(
    [...usualAccounts(transcripts.home), ...indexing.data.accounts].map((each) => [keyOf(each), each]),
  )
  const found = { accounts: [] as Account[], hasTranscripts: false, silent: [] as string[] }
  const check = async (account: Account) => {
    try {
      for (const store of transcripts.storesOf(account))
        if (await filesAtAGlance.exists(store)) found.hasTranscripts = true
      return [account]
    } catch (error) {
      if (!(error instanceof NotAnswering)) throw error
      found.silent.push(account.account)
      return []
    }
  }
  found.accounts = (await Promise.all([...all.values()].map(check))).flat()
  return found
}
