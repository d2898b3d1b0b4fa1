// Gathers the evidence on all that a pane could run, and chooses the one thing that it is to start or offer first.
import { allConversations, conversationOf } from '../../model/bindings.js'
import { isSameConversation } from '../../model/conversation.js'
import type { Job, Offer } from '../../model/job.js'
import { jobsOf, offersOf } from '../../model/to-run.js'
import type { Pane } from '../../model/workspace.js'
import type { Session } from '../../sessions/session.js'
import type { Resumer } from '../agents/resumer.js'
import { offerIdOf } from '../offers/ids.js'
import { alreadyRunning, commandText, type NewOffer, type Step } from '../step.js'
import type { Picks, Request, What, Wish } from '../wish.js'
import { decide, type Decision, type Evidence, type Policy } from './decide.js'

export interface ChoosingMeans {
  session: Session
  resumer: Resumer
  policy: Policy
  foreignHost?: string
}

type WeighedJob = Pick<Step, 'evidence' | 'decision' | 'runningIn'>

/** What the pane is to get back. A copy's jobs were cut off elsewhere or not at all, so no approval is for them. */
export function jobsToBring(pane: Pane, isOpenHere: boolean, { isFromCopy }: Request): Job[] {
  const lacking = jobsOf(pane, 'lacking')
  if (isOpenHere || !isFromCopy) return lacking
  const running: Job[] = pane.program ? [{ state: 'lacking', program: pane.program, proof: 'wanted' }] : []
  const aside = jobsOf(pane, 'aside').map((job): Job => ({ ...job, state: 'lacking', wasAside: true }))
  return [...running, ...lacking.map((job): Job => ({ ...job, proof: job.proof && 'wanted' })), ...aside]
}

async function judge({ resumer, policy }: ChoosingMeans, evidence: Evidence): Promise<WeighedJob> {
  const { agent, how, job } = evidence
  const mayStart = agent && agent.kind !== 'fork' && (job ?? how !== 'offer')
  const running = mayStart && (await resumer.findRunning(agent.conversation))
  return running ? { evidence, ...alreadyRunning(running) } : { evidence, decision: decide(evidence, policy) }
}

async function ofJob(chooser: ChoosingMeans, pane: Pane, job: Job, how: Wish['how']): Promise<WeighedJob> {
  const { session, resumer, policy, foreignHost } = chooser
  const cwd = pane.interrupted?.cwd ?? pane.cwd ?? ''
  const evidence = { how, job: { ...job, cwd } }
  if (foreignHost && job.program.agent) {
    const { sessionId } = conversationOf(pane, job.program) ?? {}
    const cure = sessionId ? `. To bring it: ${commandText(['retrace', 'resume', sessionId, '--here'])}` : ''
    const reason = `its conversation is on ${foreignHost}${cure}`
    return { evidence, decision: { action: 'shell', reason } }
  }
  const conversation = policy.relaunch === 'safe' ? conversationOf(pane, job.program) : undefined
  const agent = conversation && (await resumer.plan(session, conversation, conversation.cwd ?? cwd))
  return judge(chooser, { ...evidence, agent })
}

export async function evidenceOf(
  { session, resumer }: ChoosingMeans,
  what: What,
  how: Wish['how'],
): Promise<Evidence> {
  if ('launch' in what) return { how, launch: what.launch }
  const { conversation, fork, cwd = conversation.cwd ?? '' } = what
  return {
    how,
    agent: await (fork ? resumer.starts.fork(conversation, cwd) : resumer.plan(session, conversation, cwd)),
  }
}

/** An offer of a conversation is worked out afresh, since its transcript may have gone meanwhile. */
async function ofOffer(chooser: ChoosingMeans, { launch, conversationId }: Offer): Promise<WeighedJob> {
  const { session, resumer } = chooser
  const known = conversationId ? allConversations(session.partition.records.data) : []
  const conversation = known.find(({ id }) => id === conversationId)
  const agent = conversation && (await resumer.plan(session, conversation, launch.cwd))
  return judge(chooser, { how: 'picked', launch, agent })
}

export function looseOffer(pane: Pane, otherwise: Picks['otherwise']): Offer | undefined {
  return offersOf(pane).find(
    ({ origin, isPassed }) =>
      otherwise === 'newest' || (otherwise === 'left' && origin === 'restore' && !isPassed),
  )
}

async function pickedAmong(chooser: ChoosingMeans, pane: Pane, own: WeighedJob[], { ids, otherwise }: Picks) {
  const isOffered = ({ decision }: WeighedJob) => decision.action === 'offer'
  const isNamed = ({ decision: { launch } }: WeighedJob) => launch && ids.includes(offerIdOf(pane.id, launch))
  const [first] = own
  const candidate =
    own.filter(isOffered).find(isNamed) ?? (otherwise && first && isOffered(first) ? first : undefined)
  if (candidate) {
    const evidence = { ...candidate.evidence, how: 'picked' as const }
    return { evidence, decision: decide(evidence, chooser.policy) }
  }
  const stored =
    offersOf(pane).find(({ id }) => ids.includes(id)) ?? (first ? undefined : looseOffer(pane, otherwise))
  return stored && ofOffer(chooser, stored)
}

export const offerOf = ({ launch, reason }: Decision, { agent }: Evidence): NewOffer[] =>
  launch ? [{ launch, reason, conversationId: agent?.conversation.id }] : []

export async function choose(chooser: ChoosingMeans, { what, how, picks }: Wish, pane: Pane, jobs: Job[]) {
  const own: WeighedJob[] = []
  for (const job of jobs) own.push(await ofJob(chooser, pane, job, what ? 'by the rules' : how))
  const nothing: WeighedJob = { evidence: { how }, decision: { action: 'shell' } }
  const asked = what
    ? await judge(chooser, await evidenceOf(chooser, what, how))
    : picks && (await pickedAmong(chooser, pane, own, picks))
  const chosen = asked ?? own[0] ?? nothing

  const isChosen = ({ evidence, decision: { launch } }: WeighedJob) =>
    (evidence.job && evidence.job === chosen.evidence.job) ||
    (evidence.agent &&
      isSameConversation(evidence.agent.conversation, chosen.evidence.agent?.conversation)) ||
    (launch && chosen.decision.launch && offerIdOf('', launch) === offerIdOf('', chosen.decision.launch))
  const passedOver = own
    .filter((candidate) => !isChosen(candidate))
    .flatMap(({ evidence, decision }) =>
      offerOf(
        decide({ ...evidence, obstacle: decision.reason ?? inItsPlace }, chooser.policy),
        evidence,
      ).filter(() => decision.launch),
    )
  const rest = chosen.decision.action === 'run' ? chosen.decision.rest : undefined
  return { ...chosen, alsoOffered: rest ? [{ launch: rest, reason: inItsPlace }, ...passedOver] : passedOver }
}

const inItsPlace = 'something else came first'
