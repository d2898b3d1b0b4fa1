// Which agents' accounts are indexed.
import { isAbsolute, resolve } from 'node:path'
import { accountOf, adapters } from '../../agents/adapters.js'
import type { Account } from '../../agents/messages.js'
import type { Context } from '../../http/context.js'
import type { Pane } from '../../model/workspace.js'
import { filesAtAGlance, NotAnswering } from '../../platform/outside/files.js'

const mostAccounts = 200
const searchable = new Map([...adapters].filter(([, { transcripts }]) => transcripts))

const keyOf = ({ agent, account, store = '' }: Account & { store?: string }) => `${agent} ${account} ${store}`

/** Each agent's default, and the one that herdr's own environment names. */
function usualAccounts(home: string): Account[] {
  return [...searchable].flatMap(([agent, { accountVariable = '' }]) =>
    [accountOf(agent, undefined, home), process.env[accountVariable]].flatMap((account) =>
      account && isAbsolute(account) ? { agent, account: resolve(account) } : [],
    ),
  )
}

function accountByFlag({ agent, flags = [] }: { agent: string; flags?: string[] }): string | undefined {
  const words = flags.flatMap((word) => (word.startsWith('--') ? word.split(/=(.*)/s, 2) : word))
  const index = words.indexOf(adapters.get(agent)?.accountFlag ?? '\0')
  const folder = index < 0 ? undefined : words[index + 1]
  return folder && isAbsolute(folder) ? folder : undefined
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
    const { agent } = launch
    const folder = accountByFlag(launch) ?? transcripts.accountOf(launch) ?? ''
    if (!searchable.has(agent) || !isAbsolute(folder)) return []
    const account = resolve(folder)
    const moved = transcripts
      .movedStoresOf({ ...launch, account })
      .map((store) => ({ agent, account, store }))
    return [{ agent, account }, ...moved].filter((each) => !known.has(keyOf(each)) && known.add(keyOf(each)))
  })
  if (added.length > 0)
    await indexing.commit((data) => ({
      ...data,
      accounts: [...data.accounts, ...added].slice(-mostAccounts),
    }))
  return added.length > 0
}

/** The accounts that a worker may touch, whether any has transcripts, and the folders that hang. */
export async function reachableAccounts({ indexing, transcripts, copies }: Context) {
  const noted = indexing.data.accounts
  const all = new Map(
    [...usualAccounts(transcripts.home), ...noted].map(({ agent, account }) => [
      keyOf({ agent, account }),
      { agent, account },
    ]),
  )
  const found = { accounts: [] as Account[], hasTranscripts: copies.count > 0, silent: [] as string[] }
  const check = async (account: Account) => {
    try {
      const seen = noted.flatMap(({ store, ...its }) => (store && keyOf(its) === keyOf(account) ? store : []))
      const moved = [
        ...seen,
        ...transcripts.movedStoresOf(account),
        ...(await transcripts.storesInSettingsOf(account)),
      ]
      for (const store of [...transcripts.storesOf(account), ...moved])
        if (await filesAtAGlance.exists(store)) found.hasTranscripts = true
      return [{ ...account, moved }]
    } catch (error) {
      if (!(error instanceof NotAnswering)) throw error
      found.silent.push(account.account)
      return []
    }
  }
  // A variable of herdr's own environment moves the store of every account, and it is read once.
  const taken = new Set<string>()
  found.accounts = (await Promise.all([...all.values()].map(check)))
    .flat()
    .map((each) => ({ ...each, moved: each.moved.filter((store) => !taken.has(store) && taken.add(store)) }))
  return found
}
