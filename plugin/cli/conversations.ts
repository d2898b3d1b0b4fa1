import { basename } from 'node:path'
import { text } from 'node:stream/consumers'
import { InvalidArgumentError, type Command } from 'commander'
import { messageOf } from '../../common/errors.js'
import { bodyOf, connect, type SlimClient, type Schemas } from '../client/client.js'
import { conversationsOf, offersOf, type PartitionPath } from '../client/lists.js'
import { identify, identifyOnHosts } from '../present/ids.js'
import { callerIn, partitionPath } from '../present/partition.js'
import { addCommand, ago, Misuse, pathSegment, print, printList, type CommonOptions } from './command.js'
import { offerCommand, runOffer } from './offers.js'
import { folderOf, resumeHere } from './resume-here.js'

type ResumeFlags = CommonOptions & { cwd?: string; restart?: boolean; account?: string; here?: boolean }
type ReportOptions = CommonOptions & { session?: string; transcript?: string; title?: string }

function rowOf(conversation: Schemas['Conversation']): string[] {
  const { id, agent, running, parked, current, herdrPaneId, boundAt, title, sessionId, cwd } = conversation
  const fork = conversation.parentId ? ` (fork of ${conversation.parentId})` : ''
  const state = running
    ? 'running'
    : parked
      ? 'parked'
      : current
        ? 'stopped'
        : herdrPaneId
          ? 'earlier'
          : 'closed'
  return [id, agent, state, herdrPaneId ?? '', ago(boundAt), (title ?? basename(sessionId)) + fork, cwd ?? '']
}

/** Agents' hooks commonly get these fields as JSON on standard input. */
async function readHookInput(): Promise<
  Pick<Schemas['ConversationReport'], 'sessionId' | 'transcriptPath' | 'cwd'>
> {
  if (process.stdin.isTTY) throw new Misuse("Give --session, or the hook's JSON on standard input.")
  const input = (await text(process.stdin)).trim()
  try {
    const fields = JSON.parse(input || '{}') as Record<string, string | null>
    return {
      sessionId: fields.session_id ?? undefined,
      transcriptPath: fields.transcript_path ?? undefined,
      cwd: fields.cwd ?? undefined,
    }
  } catch (error) {
    throw new Error(`Standard input is not a JSON object: ${messageOf(error)}`, { cause: error })
  }
}

/** Adds a command that acts on the named conversation, or on this pane's. `act` returns the reply and a line for people. */
function addOnConversation(
  program: Command,
  name: string,
  description: string,
  act: (client: SlimClient, params: { path: PartitionPath & { id: string } }) => Promise<[object, string]>,
): void {
  addCommand(program, name, description)
    .argument('[id]', `as for "retrace show"; default: this pane's`, pathSegment)
    .action(async (named: string | undefined, options: CommonOptions) => {
      const { client, path, id } = await chosenConversation(named, options)
      if (!id) throw new Error(`No conversation is known in ${named ?? 'this pane'}.`)
      const [reply, line] = await act(client, { path: { ...path, id } })
      print(options, reply, [line])
    })
}

async function chosenConversation(named: string | undefined, options: CommonOptions) {
  const client = connect()
  const own = await partitionPath(client, options)
  const found = named === undefined ? undefined : await identify(client, named, options)
  const path = { partition: found?.partition ?? own.partition }
  const { herdrPaneId } = await callerIn(client, path.partition)
  if (!found && !herdrPaneId)
    throw new Misuse('Outside a pane, name a conversation from "retrace conversations".')
  return {
    client,
    path,
    herdrPaneId,
    found,
    id: found ? found.conversationId : (await conversationsOf(client, path, { herdrPaneId }))[0]?.id,
    elsewhere: path.partition === own.partition ? '' : ` of ${path.partition}`,
  }
}

function accountOf(text: string): string {
  if (!text) throw new InvalidArgumentError('It must not be empty.')
  return folderOf(text)
}

const stillStarting = (where: string) =>
  `It is starting in ${where}, but is not up yet and may still fail. Look at that pane.`

function printResumed(options: CommonOptions, resumed: Schemas['Resumed'], elsewhere = ''): void {
  const outcome = resumed.fresh ? 'Nothing had been said in it, so a fresh agent started' : resumed.outcome
  const where = resumed.herdrPaneId + elsewhere
  const line = resumed.starting ? stillStarting(where) : `${outcome} in ${where}.`
  print(options, resumed, [line, ...(resumed.notes ?? [])])
}

async function resume(named: string | undefined, options: ResumeFlags): Promise<void> {
  const { cwd, restart, account, here } = options
  if (here && named === undefined) throw new Misuse('Name the conversation that is to come here.')
  const far = here && named !== undefined && (await identifyOnHosts(connect(), named, options))
  if (far) return printResumed(options, await resumeHere(connect(), far, options))

  const { client, path, herdrPaneId, found, id, elsewhere } = await chosenConversation(named, options)
  if (!id && account) throw new Error(`No conversation is known in ${named ?? 'this pane'}.`)
  if (found?.kind === 'command') return offerCommand(client, { ...path, id: found.id }, options)
  const ownOffer = async () => (await offersOf(client, path)).find((each) => each.herdrPaneId === herdrPaneId)
  const offerId = id ? undefined : found ? found.offerId : (await ownOffer())?.id
  if (offerId) return runOffer(client, { ...path, id: offerId }, options, herdrPaneId)
  if (!id) throw new Error(`${named ?? 'This pane'} has had no agent conversation, and has no offer.`)
  const request = {
    params: { path: { ...path, id } },
    body: { cwd, restart, account, fromHerdrPaneId: herdrPaneId },
  }
  const resumed = await bodyOf(client.POST('/v1/partitions/{partition}/conversations/{id}/resume', request))
  printResumed(options, resumed, elsewhere)
}

export function addConversationCommands(program: Command): void {
  addCommand(program, 'conversations', 'list agent conversations, the current ones first').action(
    async (options: CommonOptions) => {
      const client = connect()
      const conversations = await conversationsOf(client, await partitionPath(client, options))
      printList(options, conversations, rowOf, 'No conversations.')
    },
  )

  addCommand(program, 'resume', 'resume an agent conversation, or run an offer')
    .argument('[id]', `as for "retrace show", or from "offers"; default: this pane's`, pathSegment)
    .option('--cwd <directory>', 'instead of the recorded one', folderOf)
    .option('--restart', 'end its idle agent first, and start that as it was launched')
    .option('--account <directory>', 'carry on under this account of its agent', accountOf)
    .option('--here', "copy another host's conversation to this one, and carry on here")
    .action(resume)

  addOnConversation(
    program,
    'park',
    'end an idle agent to free its memory, until you resume it',
    async (client, params) => {
      const parked = await bodyOf(
        client.POST('/v1/partitions/{partition}/conversations/{id}/park', { params }),
      )
      return [
        parked,
        `Parked in ${parked.herdrPaneId}. The resume key there wakes it, or: retrace resume ${params.path.id}`,
      ]
    },
  )

  addOnConversation(
    program,
    'fork',
    'start a copy of a conversation in a split beside it',
    async (client, params) => {
      const forked = await bodyOf(
        client.POST('/v1/partitions/{partition}/conversations/{id}/fork', { params }),
      )
      return [
        forked,
        forked.starting ? stillStarting(forked.herdrPaneId) : `Forked in ${forked.herdrPaneId}.`,
      ]
    },
  )

  addCommand(program, 'report', "report this pane's conversation; for an agent's own hook")
    .argument('<agent>', 'such as claude')
    .option('--session <id>', 'default: session_id, transcript_path and cwd from JSON on standard input')
    .option('--transcript <path>', "the conversation's file")
    .option('--title <text>', 'what to call it')
    .action(async (agent: string, options: ReportOptions) => {
      // The hook runs wherever the agent does, and what it prints may reach the agent's context.
      const herdrPaneId = process.env.HERDR_PANE_ID
      if (!herdrPaneId) return
      const input = options.session === undefined ? await readHookInput() : { sessionId: options.session }
      const body = {
        ...input,
        agent,
        herdrPaneId,
        reporterPid: process.pid,
        title: options.title,
        transcriptPath: options.transcript ?? input.transcriptPath,
      }
      const client = connect()
      const params = { path: await partitionPath(client, options) }
      const { data } = await client.POST('/v1/partitions/{partition}/conversations', { params, body })
      if (options.json) print(options, data ?? {}, [])
    })
}
