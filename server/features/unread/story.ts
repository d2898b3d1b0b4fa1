import type { Transcript } from '../../agents/messages.js'
import type { Transcripts } from '../../agents/transcripts.js'
import type { Conversation } from '../../model/conversation.js'

/** The end of a transcript. */
export interface Story {
  /** Of its last message, and of the user's last. */
  lastAt: number
  askedAt: number
  /** The last message is a reply that calls no tool. */
  isAnswered: boolean
  /** It is a shell line or a slash command of the user's, which need not begin a turn. */
  isAside?: boolean
}

/** A look-up gives the same object while the files are unchanged, so an idle agent needs no worker. */
const stories = new WeakMap<Transcript, Story>()

/** Nothing if the transcript cannot tell. One that is not there yet has no messages. */
export async function storyOf(
  transcripts: Transcripts,
  conversation?: Conversation,
): Promise<Story | undefined> {
  const transcript =
    conversation && transcripts.canRead(conversation) && (await transcripts.find(conversation, true))
  if (transcript === 'missing') return { lastAt: 0, askedAt: 0, isAnswered: false }
  if (!transcript || transcript === 'unknown') return undefined
  const story = stories.get(transcript) ?? (await endOf(transcripts, transcript))
  if (story) stories.set(transcript, story)
  return story
}

async function endOf(transcripts: Transcripts, transcript: Transcript): Promise<Story | undefined> {
  const page = await transcripts.page(transcript, { limit: 1, withTools: true })
  if ('problem' in page || transcript.givesNothing) return undefined
  const { at, speaker, tools, text = '' } = page.messages.at(-1) ?? { at: 0 }
  if (at === undefined) return undefined
  return {
    lastAt: at,
    askedAt: transcript.lastExchange.user?.at ?? 0,
    isAnswered: speaker === 'agent' && !tools,
    isAside: speaker === 'user' && (tools !== undefined || text.startsWith('/')),
  }
}
