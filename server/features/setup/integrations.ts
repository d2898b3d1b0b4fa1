import { titleOfAgent } from '../../../common/agent-titles.js'
import type { KnownAgent, Warning } from '../../../common/internal.js'
import { shellWord } from '../../../common/text.js'
import { adapters, storesOf } from '../../agents/adapters.js'
import type { Context } from '../../http/context.js'
import { openPanes } from '../../model/tree.js'
import { filesAtAGlance, orIfUnknown } from '../../platform/outside/files.js'
import { mention } from '../../sessions/notices.js'
import type { Session } from '../../sessions/session.js'
import type { Notes } from './notes.js'

/** The accounts in which agents run now, each with the file of its integration. */
function accountsInUse({ transcripts }: Context, sessions: Session[]) {
  const programs = sessions.flatMap(({ partition }) =>
    openPanes(partition.records.data).flatMap(({ pane }) => (pane.program?.agent ? [pane.program] : [])),
  )
  const used = programs.flatMap(({ agent = '', env, account: named }) => {
    const [adapter, account] = [adapters.get(agent), transcripts.accountOf({ agent, env, account: named })]
    if (!adapter?.integration || !account) return []
    return { agent, adapter, account, file: adapter.integration(account, transcripts.home) }
  })
  return [...new Map(used.map((each) => [each.file, each])).values()]
}

const isMissing = async (file: string) => !(await filesAtAGlance.exists(file).catch(orIfUnknown(true)))

/** For setup, which looks for the integration and the MCP servers of each account. */
export function knownAgents(context: Context): KnownAgent[] {
  const used = accountsInUse(context, context.sessions.live())
  return [...adapters].flatMap(([agent, { accountVariable, integration, mcp }]) => {
    if (!accountVariable || !(integration ?? mcp)) return []
    const its = (all: { agent: string; account: string }[]) =>
      all.flatMap((each) => (each.agent === agent ? each.account : []))
    const usual = context.transcripts.accountOf({ agent }) ?? []
    return {
      agent,
      accountVariable,
      transcripts: storesOf(agent)[0] ?? '',
      accounts: [usual, its(context.indexing.data.accounts), its(used)].flat(),
      hasIntegration: integration !== undefined,
      mcp,
    }
  })
}

/** One warning for each account in which an agent runs without herdr's integration. */
export async function missingIntegrations(context: Context): Promise<Warning[]> {
  const warnings = accountsInUse(context, context.sessions.live()).map(
    async ({ agent, adapter, account, file }): Promise<Warning[]> => {
      const isUsual = account === context.transcripts.accountOf({ agent })
      const prefix = isUsual ? '' : `${adapter.accountVariable}=${shellWord(account)} `
      const about = `${prefix}herdr integration install ${agent}`
      const text = `${agent} runs without herdr's integration, so its conversations may go unnoticed. Run: ${about}`
      return (await isMissing(file)) ? [{ kind: 'integration', text, about }] : []
    },
  )
  return (await Promise.all(warnings)).flat()
}

/** One toast ever for each such account. Until the user has answered setup, its rows say it. */
export function announceMissingIntegrations(
  context: Context,
  notes: () => Promise<Notes>,
  awaitsSetup: () => boolean,
): void {
  const settled = new Set<string>()
  const announce = async (session: Session, agent: string, file: string) => {
    const stored = await notes()
    if (stored.data.mentioned.includes(file) || !(await isMissing(file))) return
    const message = `${titleOfAgent(agent)} may not resume. Run: retrace setup`
    if (!(await mention(session.herdr, message))) return void settled.delete(file)
    await stored.commit((data) => ({ ...data, mentioned: [...data.mentioned, file] }))
  }
  context.sessions.on('attached', (session) => {
    session.on('recorded', () => {
      for (const { agent, file } of session.pluginEnabled ? accountsInUse(context, [session]) : []) {
        if (settled.has(file) || awaitsSetup()) continue
        settled.add(file)
        announce(session, agent, file).catch(session.logFailure)
      }
    })
  })
}
