import type { Warning } from '../../../common/internal.js'
import { shellWord } from '../../../common/text.js'
import { adapters } from '../../agents/adapters.js'
import type { Context } from '../../http/context.js'
import { openPanes } from '../../model/tree.js'
import { filesAtAGlance, orIfUnknown } from '../../platform/outside/files.js'

/** One warning for each account in which an agent runs without herdr's integration. */
export async function missingIntegrations({ sessions, transcripts }: Context): Promise<Warning[]> {
  const programs = sessions
    .live()
    .flatMap(({ partition }) => openPanes(partition.records.data).flatMap(({ pane }) => pane.program ?? []))
  const byFile = new Map<string, Warning>()
  for (const { agent = '', env, account: named } of programs) {
    const [adapter, account] = [adapters.get(agent), transcripts.accountOf({ agent, env, account: named })]
    if (!adapter || !account) continue
    const prefix =
      account === transcripts.accountOf({ agent }) ? '' : `${adapter.accountVariable}=${shellWord(account)} `
    const about = `${prefix}herdr integration install ${agent}`
    const text = `${agent} runs without herdr's integration, so its conversations may go unnoticed. Run: ${about}`
    byFile.set(adapter.integration(account, transcripts.home), { kind: 'integration', text, about })
  }
  const unlessThere = async ([file, warning]: [string, Warning]) =>
    (await filesAtAGlance.exists(file).catch(orIfUnknown(true))) ? [] : [warning]
  return (await Promise.all([...byFile].map(unlessThere))).flat()
}
