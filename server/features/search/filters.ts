// From a request's filters, as the user names things, to the folders, panes and conversations that they stand for.
import { dirname, join, relative, resolve } from 'node:path'
import type { Context } from '../../http/context.js'
import { foldersOf, liesIn, realFolder, repositoryOf } from '../../http/folders.js'
import type { Resolve } from '../../http/ids.js'
import { Problem } from '../../http/problem.js'
import { partitionConversations } from '../../model/bindings.js'
import type { Conversation } from '../../model/conversation.js'
import { findRecord, panesAt, panesIn } from '../../model/tree.js'
import type { Pane } from '../../model/workspace.js'
import { filesAtAGlance, orIfUnknown } from '../../platform/outside/files.js'
import type { PaneKey } from '../../search/tables/commands.js'
import type { Query } from '../../search/text/query.js'
import { transcriptIdOf } from '../../search/transcripts/ids.js'
import { isHerdrPartition, type Partition } from '../../store/partition.js'
import type { AskedSearch } from './schemas.js'

export type Filters = Pick<
  Query,
  'folders' | 'nearby' | 'file' | 'agents' | 'conversationIds' | 'panes' | 'isFailed'
>

const herdrPartitions = ({ catalog }: Context) => catalog.own().filter(isHerdrPartition)

/** The panes that a query keeps, if not all. A pane is in the folder where it is now, and in the one where it began. */
export function panesFor(context: Context, { folders, panes }: Filters): PaneKey[] | undefined {
  if (!folders) return panes
  const isKept = ({ id, cwd, startCwd }: Pane) =>
    (liesIn(folders, cwd) || liesIn(folders, startCwd)) &&
    (panes?.some(({ paneId }) => paneId === id) ?? true)
  return herdrPartitions(context).flatMap(({ uid, records }) =>
    panesIn(records.data.workspaces).flatMap(({ pane }) => (isKept(pane) ? { uid, paneId: pane.id } : [])),
  )
}

/** Another host's home folder is spelt `~`. */
const pathOf = ({ transcripts }: Context, text: string, cwd = '/') =>
  resolve(
    cwd,
    text.replace(/^~(?=\/|$)/, () => transcripts.home),
  )

/** A relative path that is no file below the caller's folder is matched by its end, as `limiter.js` is. */
async function fileOf(context: Context, text: string, cwd?: string): Promise<Query['file']> {
  const spelt = pathOf(context, text, cwd)
  const isPlaced =
    /^(\/|~\/|\.\.?\/)/.test(text) || (cwd && (await filesAtAGlance.exists(spelt).catch(orIfUnknown(false))))
  if (!isPlaced) return { path: join(text), roots: [] }
  const folder = await realFolder(dirname(spelt))
  const path = join(folder, relative(dirname(spelt), spelt))
  const { root = folder, checkouts = [folder, dirname(spelt)] } = (await repositoryOf(context, folder)) ?? {}
  const within = relative(root, path)
  const speltRoot = spelt.endsWith(`/${within}`) ? [spelt.slice(0, -within.length - 1) || '/'] : []
  return { path: within, roots: [...new Set([...checkouts, ...speltRoot])] }
}

function conversationsOf({ records: { data } }: Partition, pane?: Pane): Conversation[] {
  const older = partitionConversations(data).map(({ conversation }) => conversation)
  if (pane) return [...(pane.conversations ?? []), ...older.filter(({ paneId }) => paneId === pane.id)]
  return [...panesIn(data.workspaces).flatMap((place) => place.pane.conversations ?? []), ...older]
}

/** A tab or a workspace stands for its panes, and a command or a conversation for the pane that it was in. */
async function paneFilters(context: Context, resolveId: Resolve, id: string, own?: Partition) {
  const holder = context.catalog.own().find(({ records }) => findRecord(records.data, id)) ?? own
  const { partition, place } = await resolveId(holder?.uid ?? 'local', id)
  if (!partition || !place)
    throw new Problem('record_not_found', `No pane is known for ${JSON.stringify(id)}.`)
  const panes = panesAt(place).map(({ pane }) => pane)
  return {
    panes: panes.map((pane) => ({ uid: partition.uid, paneId: pane.id })),
    conversationIds: panes.flatMap((pane) => conversationsOf(partition, pane)).map(transcriptIdOf),
  }
}

/** A kind of agent, or the name that herdr has given one. */
function agentFilters(context: Context, name: string, mayBeElsewhere: boolean): Filters {
  const kind = context.agents.names.get(name.toLowerCase())
  const named = herdrPartitions(context)
    .flatMap((partition) => conversationsOf(partition))
    .filter(({ herdrName }) => herdrName === name)
  if (kind) return { agents: [kind] }
  if (named.length > 0 || mayBeElsewhere) return { conversationIds: named.map(transcriptIdOf) }
  throw new Problem('invalid_request', `No agent is called ${JSON.stringify(name)}.`)
}

export async function filtersOf(
  context: Context,
  resolveId: Resolve,
  asked: AskedSearch,
  own?: Partition,
): Promise<Filters> {
  const cwd = asked.cwd && pathOf(context, asked.cwd)
  const folder = asked.in ?? asked.repository
  const isRanked = asked.q && asked.sort !== 'newest' && folder === undefined
  const nearby = cwd && isRanked ? (await repositoryOf(context, await realFolder(cwd)))?.checkouts : undefined
  const ofPane = asked.pane ? await paneFilters(context, resolveId, asked.pane, own) : undefined
  const hasOtherHosts = asked.scope === 'here' || context.hosts.all().length > 0
  const ofAgent = asked.agent ? agentFilters(context, asked.agent, hasOtherHosts) : {}
  const [ids, otherIds] = [ofPane?.conversationIds, ofAgent.conversationIds]
  return {
    folders: folder ? await foldersOf(context, pathOf(context, folder, cwd), !asked.in) : undefined,
    nearby,
    file: asked.file ? await fileOf(context, asked.file, cwd) : undefined,
    panes: ofPane?.panes,
    agents: ofAgent.agents,
    conversationIds: ids && otherIds ? ids.filter((id) => otherIds.includes(id)) : (ids ?? otherIds),
    isFailed: asked.failed === 'true',
  }
}
