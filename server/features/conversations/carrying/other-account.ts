// Resuming under another account: the conversation is copied there, and its records follow.
import { adapters } from '../../../agents/adapters.js'
import { Problem } from '../../../http/problem.js'
import { dropOffer, offersOf } from '../../../model/to-run.js'
import { openPane } from '../../../model/tree.js'
import { variablesOf } from '../../../platform/inspect.js'
import { files } from '../../../platform/outside/files.js'
import { withDeadline } from '../../../sessions/deadline.js'
import type { Session } from '../../../sessions/session.js'
import { heldConversations, type Held } from '../listing.js'
import { park, type Parking } from '../park.js'
import { foreseeStart, resume, type ResumeOptions, type Resumed } from '../resume.js'
import {
  amendEverywhere,
  launchIn,
  lyingIn,
  notCarried,
  originOf,
  requireAccount,
  requireCarriable,
} from './belonging.js'

/** What its running agent's own variable says, if that is set and can be read. */
async function accountInUse({ conversation, place }: Held) {
  const { agent, pid, innerPid = pid } = place?.pane.program ?? {}
  const name = adapters.get(conversation.agent)?.accountVariable ?? ''
  return agent && innerPid ? (await variablesOf(innerPid, [name])).get(name) : undefined
}

/** If it is only offered in its new account, its earlier offer would still name the old one. */
function dropOlderOffers({ partition }: Session, { conversation, place }: Held) {
  return partition.records.editOpen((next) => {
    const pane = openPane(next, place?.pane.id)
    const [, ...older] = offersOf(pane).filter(({ conversationId }) => conversationId === conversation.id)
    if (pane) for (const { id } of older) dropOffer(pane, id)
  })
}

/** Nothing unless an account is chosen that the conversation does not have already. */
export async function resumeInAccount(
  context: Parking,
  session: Session,
  named: Held,
  choice: ResumeOptions & { account?: string; restart?: boolean },
): Promise<Resumed | undefined> {
  const { resumer, transcripts, courier } = context
  const { conversation: asked } = named
  if (choice.account === undefined) return undefined
  requireCarriable(asked.agent)
  const account = await requireAccount(context, asked.agent, choice.account)
  const [own, wanted] = await Promise.all(
    [transcripts.accountOf(asked) ?? '', account].map((each) => files.usableDirectory(each)),
  )
  if (own === wanted) return undefined
  const held = () =>
    heldConversations(session.partition).find(({ conversation }) => conversation.id === asked.id)
  const findRunning = () =>
    withDeadline(() => session.recorder.refresh().then(() => resumer.findRunning(asked)))

  const { what } = await foreseeStart(context, session, asked, choice.cwd)
  if (choice.restart && (await findRunning())) await park(context, session, named)
  await resumer.inTurn(asked, async () => {
    if (await findRunning())
      throw new Problem(
        'conversation_running',
        `${asked.agent} is running with it. Park it first, or add --restart.`,
      )
    const conversation = held()?.conversation ?? asked
    const { origin } = await originOf(context, conversation)
    const to = { account, cwd: what.cwd, isNewFolder: choice.cwd !== undefined, program: conversation.path }
    const path = await courier.put(origin, to).catch(notCarried)
    await amendEverywhere(context, conversation, {
      ...launchIn(context, conversation, account),
      ...lyingIn(path, conversation),
    })
  })
  const moved = held()
  if (!moved) throw new Problem('record_not_found', 'That conversation has been forgotten meanwhile.')
  const resumed = await resume(context, session, moved, choice).finally(() => dropOlderOffers(session, moved))
  const actual = await accountInUse(held() ?? moved)
  if (actual && (await files.usableDirectory(actual)) !== wanted) {
    const { sessionId, transcriptPath, account: before, env } = asked
    await amendEverywhere(context, asked, { sessionId, transcriptPath, account: before, env })
    const cause = `an alias, a function or a script sets ${adapters.get(asked.agent)?.accountVariable}`
    throw new Problem(
      'resume_failed',
      `It was copied to ${account}, but ${asked.agent} has started in ${actual}: ${cause}.`,
    )
  }
  return { ...resumed, notes: [`It belongs to the account ${account} now.`] }
}
