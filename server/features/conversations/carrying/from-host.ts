// Resuming here what another host has: the conversation is copied over the link, and gets a launch and a record here.
import { isAbsolute } from 'node:path'
import type { Static } from 'typebox'
import { Check } from 'typebox/schema'
import { messageOf } from '../../../../common/errors.js'
import { maskText } from '../../../../common/secrets.js'
import { accountOf } from '../../../agents/adapters.js'
import { fieldsIn, jsonIn, textIn } from '../../../agents/parsing.js'
import type { Context } from '../../../http/context.js'
import { homeFor, requireOnline, type Home } from '../../../http/homes.js'
import { Problem } from '../../../http/problem.js'
import { agentLaunchOf, type AgentLaunch } from '../../../model/agent-launch.js'
import { amend } from '../../../model/amend.js'
import { keepApart } from '../../../model/bindings.js'
import { faultOfSessionId, type Conversation } from '../../../model/conversation.js'
import type { Variables } from '../../../model/launch.js'
import { commandText } from '../../../panes/step.js'
import { transcriptIdOf } from '../../../search/transcripts/ids.js'
import { withDeadline } from '../../../sessions/deadline.js'
import type { Session } from '../../../sessions/session.js'
import { parse } from '../../../ssh/replies.js'
import type { Partition } from '../../../store/partition.js'
import { heldConversations } from '../listing.js'
import { resume, type Resumed } from '../resume.js'
import type { CarryRequest } from '../schemas.js'
import {
  accountsSeen,
  amendEverywhere,
  launchIn,
  lyingIn,
  notCarried,
  requireAccount,
  requireCarriable,
  withoutWrapper,
} from './belonging.js'
import { differenceFrom, firstFolder, foldersInRepository, movedPath } from './folder-here.js'
import { DepartingSchema, sendingPath, type Departing } from './sending.js'

type Asked = Static<typeof CarryRequest>

const slowestAnswerMs = 60_000

/** What the other host has said against it. */
function refusalOf({ host }: Home, { fromPartition, id }: Asked, answer: unknown): Problem {
  const { code = '', detail = '' } = fieldsIn(answer)
  if (code === 'conversation_running') {
    const cure = commandText(['retrace', 'park', id, '--partition', fromPartition])
    return new Problem(code, `It is running on ${host}. Park it there first: ${cure}`)
  }
  return new Problem(
    code === 'record_not_found' || code === 'transcript_missing' ? code : 'not_carried',
    `${host} did not send it. ${textIn(detail) ?? 'Its answer is not understood.'}`,
  )
}

async function folderHere(
  context: Context,
  { host }: Home,
  far: Departing,
  asked?: string,
  known?: Conversation,
) {
  const belowHome = movedPath(far.cwd, far.home, context.transcripts.home)
  const found = await firstFolder(
    asked ? [asked] : [known?.cwd, isAbsolute(far.cwd) ? far.cwd : undefined, belowHome],
  )
  const [folder, ...others] = found
    ? [found]
    : !asked && far.checkout
      ? await foldersInRepository(context, far.checkout)
      : []
  if (folder && others.length === 0) return folder
  const why = asked
    ? `The folder ${asked} is missing.`
    : `On ${host} it is in ${far.cwd}. ${folder ? `Here that could be ${[folder, ...others].join(' or ')}.` : 'No such folder is known here.'}`
  throw new Problem('directory_missing', `${why} Give its folder with --cwd.`)
}

/** The one that it has had here, else one that has been seen here at the same path below home, else the usual one. */
async function accountHere(context: Context, { agent, account = '', home }: Departing, known?: Conversation) {
  const { transcripts } = context
  const counterpart = movedPath(account, home, transcripts.home)
  const isUsualThere = account === accountOf(agent, undefined, home)
  if (!known && !isUsualThere && counterpart && (await accountsSeen(context, agent)).includes(counterpart))
    return counterpart
  return transcripts.accountOf(known ?? { agent, env: process.env as Variables }) ?? ''
}

/** Another host's program, variables and wrapper are never run here, and nor are its bypasses of permissions. */
function launchHere({ agents, transcripts }: Context, far: Departing, cwd: string): AgentLaunch {
  const { agent, uncarried, unknownFlags, wrapper } = far
  const moved = (path: string) =>
    movedPath(path, far.cwd, cwd) ?? movedPath(path, far.home, transcripts.home) ?? path
  const flags = agents
    .flagsIn(agent, far.flags ?? [], false)
    .map((word) => word.replace(/(?<=^|^--[\w-]+=)\/.*/s, moved))
  return { flags, uncarried, unknownFlags, ...(wrapper && !wrapper.isPlain && withoutWrapper(far, wrapper)) }
}

export async function resumeFromHost(context: Context, session: Session, asked: Asked): Promise<Resumed> {
  const { catalog, resumer, transcripts, courier } = context
  const home = homeFor(context, asked.fromPartition)
  if (!home)
    throw new Problem(
      'invalid_request',
      `${JSON.stringify(asked.fromPartition)} is no partition of another host.`,
    )
  const { remote } = requireOnline(home)
  const query = new URLSearchParams({ address: home.address, id: asked.id }).toString()
  const cutOff = (error: unknown) => {
    throw new Problem(
      'partition_offline',
      `${home.host} did not answer, so nothing was done. ${messageOf(error)}`,
    )
  }
  const far = await remote
    .send('GET', `${sendingPath}?${query}`, { timeoutMs: slowestAnswerMs })
    .then(({ body }) => parse(body))
    .catch(cutOff)
  if (!Check(DepartingSchema, far) || faultOfSessionId(far.sessionId)) throw refusalOf(home, asked, far)
  const { agent, sessionId } = far
  requireCarriable(agent)
  const given = asked.account && (await requireAccount(context, agent, asked.account))

  const id = transcriptIdOf(far)
  const heldIn = (partition: Partition) =>
    heldConversations(partition).find(
      ({ conversation }) => conversation.agent === agent && transcriptIdOf(conversation) === id,
    )
  const notes: string[] = []
  const latest = () => [session.partition, ...catalog.own()].map(heldIn).find(Boolean)?.conversation
  const brought = await resumer.inTurn(latest() ?? far, async () => {
    await withDeadline(() => session.recorder.refresh())
    const known = latest()
    if (known && (await withDeadline(() => resumer.findRunning(known)))) {
      notes.push(`It is running here already, so nothing was copied from ${home.host}.`)
      return known
    }
    const cwd = await folderHere(context, home, far, asked.cwd, known)
    const account = given || (await accountHere(context, far, known))
    const open = async () => {
      const { status, body } = await remote.download(`${sendingPath}/parcel?${query}`).catch(cutOff)
      if (status === 200) return body
      const [answer] = (await body.take(1).toArray()) as Buffer[]
      throw refusalOf(home, asked, jsonIn(String(answer)))
    }
    const to = { account, cwd, isNewFolder: true, program: known?.path }
    const path = await courier.receive(open, { agent, sessionId }, to).catch(notCarried)

    const launch = known ? agentLaunchOf(known) : launchHere(context, far, cwd)
    const isSameAccount = known && transcripts.accountOf(known) === account
    const changes = {
      ...launch,
      ...(!isSameAccount && launchIn(context, { ...launch, agent }, account)),
      ...lyingIn(path, far),
      cwd,
    }
    await amendEverywhere(context, far, changes)
    if (cwd !== far.cwd) notes.push(`Its folder here is ${cwd}.`)
    if (changes.account) notes.push(`Its account here is ${account}.`)
    notes.push(...[(far.checkout && (await differenceFrom(far.checkout, home.host, cwd))) ?? []].flat())
    return { agent, sessionKind: far.sessionKind, title: far.title && maskText(far.title), ...changes }
  })

  if (!heldIn(session.partition))
    await session.partition.records.edit((next) => {
      const { sessionId, sessionKind, transcriptPath, cwd, title } = brought
      amend(
        keepApart(next, { agent, sessionId, sessionKind, transcriptPath, cwd, title }, Date.now()),
        agentLaunchOf(brought),
      )
    })
  const held = heldIn(session.partition)
  if (!held) throw new Problem('record_not_found', 'That conversation has been forgotten meanwhile.')
  const resumed = await resume(context, session, held, { fromHerdrPaneId: asked.fromHerdrPaneId }).catch(
    (error: unknown) => {
      throw error instanceof Problem
        ? new Problem(error.code, ['It has been copied here.', ...notes, error.message].join(' '))
        : error
    },
  )
  return { ...resumed, notes: notes.length > 0 ? notes : undefined }
}
