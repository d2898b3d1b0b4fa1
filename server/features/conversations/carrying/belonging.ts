// Which account a conversation belongs to, and what changes in its launch when that does.
import { join, resolve } from 'node:path'
import { accountOf, adapters } from '../../../agents/adapters.js'
import { listed } from '../../../agents/flags.js'
import type { Sought } from '../../../agents/transcripts.js'
import type { Context } from '../../../http/context.js'
import { Problem } from '../../../http/problem.js'
import type { AgentLaunch, Wrapper } from '../../../model/agent-launch.js'
import { amend } from '../../../model/amend.js'
import { allConversations } from '../../../model/bindings.js'
import type { Conversation, ConversationRef } from '../../../model/conversation.js'
import { variablesFrom, type Variables } from '../../../model/launch.js'
import type { Saves } from '../../../model/saves.js'
import { panesIn } from '../../../model/tree.js'
import { files, filesAtAGlance, orIfUnknown } from '../../../platform/outside/files.js'
import { transcriptIdOf } from '../../../search/transcripts/ids.js'

export function requireCarriable(agent: string): void {
  if (!adapters.get(agent)?.carrying)
    throw new Problem(
      'not_carried',
      `retrace knows no way to move a conversation of ${agent}. It can still be read.`,
    )
}

/** Returns the folder, unless it is a slip: a transcript is not to be left among the user's other files. */
export async function requireAccount(context: Context, agent: string, given: string): Promise<string> {
  const folder = resolve(given)
  const { carrying, accountVariable } = adapters.get(agent) ?? {}
  if (!(await files.isFolder(folder)))
    throw new Problem('not_carried', `There is no account in ${folder}: that is not a folder.`)
  const signs = await Promise.all(
    listed(carrying?.accountFiles).map((name) => files.exists(join(folder, name))),
  )
  const mayBeOne =
    folder !== context.transcripts.home &&
    (signs.includes(true) || (await files.namesIn(folder)).length === 0)
  if (mayBeOne || (await accountsSeen(context, agent)).includes(folder)) return folder
  throw new Problem(
    'not_carried',
    `There is no account of ${agent} in ${folder}. Give the folder that ${accountVariable} would name.`,
  )
}

/** The agent's accounts that have been seen here and still exist, the usual one first. */
export async function accountsSeen(
  { catalog, indexing, transcripts }: Context,
  agent: string,
): Promise<string[]> {
  const launches = [
    ...indexing.data.accounts,
    ...catalog.own().flatMap(({ records }) => allConversations(records.data)),
  ]
  const folders = [{ agent }, { agent, env: process.env as Variables }, ...launches]
    .filter((each) => each.agent === agent)
    .flatMap((each) => transcripts.accountOf(each) ?? [])
  const seen = [
    ...new Set(folders.filter((folder) => folder.startsWith('/')).map((folder) => resolve(folder))),
  ]
  const exist = await Promise.all(
    seen.map((folder) => filesAtAGlance.isFolder(folder).catch(orIfUnknown(true))),
  )
  return seen.filter((_, index) => exist[index])
}

/** Where its agent would find it, or else its kept copy. */
export async function originOf({ transcripts }: Context, conversation: Sought & Pick<AgentLaunch, 'path'>) {
  const found = await transcripts.findToRead(conversation)
  if (found === 'unknown')
    throw new Problem('transcript_unreadable', 'Its transcript could not be read just now.')
  if (found === 'missing')
    throw new Problem('transcript_missing', `${conversation.agent} has no transcript of that conversation.`)
  const { agent, account, path, sessionId, copy } = found
  const transcript = { agent, account, path, sessionId }
  return { found, origin: copy ? { copy } : { transcript, program: conversation.path } }
}

/** A launch without its wrapper, which may have restricted the agent, is only offered. */
export const withoutWrapper = (
  { unknownFlags = [] }: AgentLaunch,
  { line, argv = [] }: Pick<Wrapper, 'line' | 'argv'>,
) => ({
  wrapper: undefined,
  unknownFlags: [...unknownFlags, `what "${line ?? argv.join(' ')}" does`],
})

/** What has to change in a launch for it to use this account, and that account's own store. */
export function launchIn(
  { agents, transcripts }: Context,
  launch: AgentLaunch & { agent: string },
  account: string,
): AgentLaunch {
  const { agent, wrapper } = launch
  const { accountVariable = '', carrying, transcripts: forms } = adapters.get(agent) ?? {}
  // Claude Code keeps its login elsewhere once the variable is set, even to the default.
  const isUsual = [undefined, process.env as Variables].every(
    (env) => accountOf(agent, env, transcripts.home) === account,
  )
  const others = Object.entries(launch.env ?? {}).filter(
    ([name]) => name !== accountVariable && name !== forms?.movedBy?.variable,
  )
  const flags = agents
    .argumentsIn(agent, launch.flags ?? [])
    .flatMap(({ name, words = [] }) => (carrying?.storeFlags?.includes(name) ? [] : words))
  // An alias is the usual way to have a second account, and it would choose the old one again.
  const mayChoose = wrapper && !wrapper.isPlain && !wrapper.leavesAccount && launch.env?.[accountVariable]
  return {
    account: isUsual ? undefined : account,
    env: variablesFrom(isUsual ? others : [...others, [accountVariable, account]]),
    flags: flags.length > 0 ? flags : undefined,
    ...(wrapper &&
      (mayChoose ? withoutWrapper(launch, wrapper) : { wrapper: { ...wrapper, leavesAccount: true } })),
  }
}

/** Where a conversation is once this file or database has it. */
export const lyingIn = (
  path: string,
  { sessionId, sessionKind }: Pick<Conversation, 'sessionId' | 'sessionKind'>,
) => ({
  transcriptPath: path,
  sessionId: sessionKind === 'path' ? path : sessionId,
  isUnprompted: undefined,
})

/** Changes every record of a conversation on this host. One that was left out would resume what has since fallen behind. */
export async function amendEverywhere(
  { catalog }: Context,
  ref: ConversationRef,
  changes: Partial<Conversation>,
) {
  const id = transcriptIdOf(ref)
  const isIt = (each: Conversation) => each.agent === ref.agent && transcriptIdOf(each) === id
  const savedIn = ({ items }: Saves) =>
    panesIn(items.flatMap(({ workspaces }) => workspaces)).flatMap(
      ({ pane }) => pane.conversations?.filter(isIt) ?? [],
    )
  for (const { records, saves } of catalog.own()) {
    if (allConversations(records.data).some(isIt))
      await records.edit((next) =>
        allConversations(next)
          .filter(isIt)
          .forEach((each) => amend(each, changes)),
      )
    if (savedIn(saves.data).length > 0)
      await saves.commit((data) => {
        const next = structuredClone(data)
        for (const each of savedIn(next)) amend(each, changes)
        return next
      })
  }
}

/** For the work of putting a conversation somewhere, which fails with a sentence. */
export function notCarried(error: unknown): never {
  if (error instanceof Problem || !(error instanceof Error)) throw error
  throw new Problem('not_carried', `It was not moved. ${error.message}`)
}
