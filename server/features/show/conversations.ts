import { shortHash } from '../../../common/hash.js'
import { printable } from '../../../common/text.js'
import type { Message, Transcript } from '../../agents/messages.js'
import type { Context } from '../../http/context.js'
import type { NamedConversation } from '../../http/ids.js'
import { Problem } from '../../http/problem.js'
import { isoTime } from '../../http/schemas.js'
import { allConversations } from '../../model/bindings.js'
import { transcriptIdOf } from '../../search/transcripts/ids.js'
import type { PageQuery, ShownItem, ShownPage } from './schemas.js'

const [usualMessages, mostMessages] = [40, 200]

export const itemOf = ({ position, speaker, at, text, tools }: Message): ShownItem => ({
  position: String(position),
  speaker,
  at: at === undefined ? undefined : isoTime(at),
  text,
  tools: tools?.length ? tools : undefined,
})

/** For a reply that has only lines. */
export const linesOfItems = (items: ShownItem[], agent: string) =>
  items
    .flatMap(({ speaker, text }) => ['', ...`${speaker === 'user' ? 'You' : agent}: ${text}`.split(/\r?\n/)])
    .slice(1)
    .map((line) => printable(line.replaceAll('\t', '    ')))

export async function requireTranscript(
  { transcripts, ignoring }: Context,
  conversation: NamedConversation,
): Promise<Transcript> {
  const found = await transcripts.findToRead(conversation)
  await ignoring.followLinksIn(conversation.cwd)
  if (
    [conversation.cwd, typeof found === 'string' ? undefined : found.cwd].some((cwd) =>
      ignoring.hidesFolder(cwd),
    )
  )
    throw new Problem('record_not_found', 'That conversation is in an ignored folder.')
  if (found === 'unknown')
    throw new Problem('folder_unknown', "That conversation's transcript gives no answer.")
  if (found === 'missing')
    throw new Problem('transcript_missing', `${conversation.agent} has no transcript of that conversation.`)
  return found
}

/** A transcript names its parent, or else the fork's launch did. */
export async function parentOf(
  { transcripts, catalog, indexing }: Context,
  { agent, forkedFrom }: NamedConversation,
  { account, parentSessionId }: Transcript,
): Promise<string | undefined> {
  const recorded = () =>
    catalog
      .own()
      .flatMap(({ records }) => allConversations(records.data))
      .find(({ sessionId }) => shortHash(sessionId) === forkedFrom)
  const parent = parentSessionId ? { agent, account, sessionId: parentSessionId } : forkedFrom && recorded()
  const found =
    parent && !indexing.data.forgotten.includes(transcriptIdOf(parent))
      ? await transcripts.findToRead(parent)
      : undefined
  const title = typeof found === 'object' ? found.title : undefined
  return title ? `"${title}"` : (parentSessionId ?? forkedFrom) && 'another conversation'
}

export async function conversationPage(
  context: Context,
  conversation: NamedConversation,
  { before, from, around, limit, tools }: PageQuery,
): Promise<ShownPage> {
  const transcript = await requireTranscript(context, conversation)
  const numberIn = (text?: string) => (text === undefined ? undefined : Number(text))
  const page = await context.transcripts.page(transcript, {
    before: numberIn(before),
    from: numberIn(from),
    around: numberIn(around),
    limit: Math.min(numberIn(limit) ?? usualMessages, mostMessages),
    withTools: tools === 'true',
  })
  if ('problem' in page)
    throw new Problem(page.isMissing ? 'transcript_missing' : 'transcript_unreadable', page.problem)
  const { id, agent, sessionId } = conversation
  const isEmpty = page.messages.length === 0 && (page.earlier ?? page.later) === undefined
  return {
    kind: 'conversation',
    id,
    title: transcript.title ?? conversation.title ?? 'Untitled',
    agent,
    sessionId,
    forkOf: await parentOf(context, conversation, transcript),
    cwd: conversation.cwd ?? transcript.cwd,
    items: page.messages.map(itemOf),
    earlier: page.earlier?.toString(),
    later: page.later?.toString(),
    note: isEmpty ? `${transcript.path} has no messages that retrace can read.` : undefined,
  }
}
