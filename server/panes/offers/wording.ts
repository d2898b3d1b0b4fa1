// An offer in the user's words: titles, short paths and their own keys.
import { basename } from 'node:path'
import type { KeyOf } from '../../../common/herdr-keys.js'
import { withTildes } from '../../../common/tilde.js'
import { adapters } from '../../agents/adapters.js'
import type { Conversation } from '../../model/conversation.js'
import type { Offer } from '../../model/job.js'
import { conversationText } from '../../model/labels.js'
import type { Launch } from '../../model/launch.js'
import { launchText } from '../../shells/launch-text.js'
import { offered } from '../plan/decide.js'

const longestShownCharacters = 400

type Shell = Partial<Pick<Launch, 'cwd' | 'env'>>

/** Where and with what the launch runs, as far as that differs from the shell that shows it. */
export function differenceOf({ cwd, env = {}, line }: Launch, shell: Shell): string | undefined {
  const set = Object.entries(env).filter(([name, value]) => shell.env?.[name] !== value)
  const unset = line === undefined ? [] : Object.keys(shell.env ?? {}).filter((name) => !(name in env))
  const parts = [
    cwd === shell.cwd ? [] : `in ${cwd}`,
    set.length > 0 ? `with ${set.map(([name, value]) => `${name}=${value}`).join(' ')}` : [],
    unset.length > 0 ? `without ${unset.join(' and ')}` : [],
  ].flat()
  return withTildes(parts.join(', ')) || undefined
}

/** An agent is started by its path, and the user knows it by its name. */
const withAgentsName = (argv?: string[]) =>
  argv?.map((word, index) => (index === 0 && adapters.has(basename(word)) ? basename(word) : word))

/** What to call a launch that resumes a conversation, and an agent's command without its path and that conversation's id. */
export function namesOf(
  launch: Launch | undefined,
  conversation?: Conversation,
): { title?: string; shortCommand?: string } {
  if (!launch) return {}
  const named = withAgentsName(launch.argv)
  if (!conversation)
    return named?.[0] === launch.argv?.[0] ? {} : { shortCommand: launchText({ ...launch, argv: named }) }
  const argv = named?.map((word) => (word.includes(conversation.sessionId) ? '...' : word))
  return { title: conversationText(conversation), shortCommand: launchText({ ...launch, argv }) }
}

export const shortText = (launch: Launch) => namesOf(launch).shortCommand ?? launchText(launch)

interface Shown extends Pick<Offer, 'id' | 'launch' | 'reason'> {
  conversation?: Conversation
  isParked?: boolean
  /** The pane's keys are for its newest offer, unless something runs first. */
  isForKeys: boolean
}

/** Only a user without keys needs the id. */
function howToRun({ id, conversation, isParked, isForKeys }: Shown, keyOf: KeyOf): string {
  const verb = isParked ? 'wake' : conversation ? 'resume' : 'run'
  const [once, always] = isForKeys ? [keyOf('resume'), isParked ? undefined : keyOf('approve')] : []
  const lister = (isParked ? undefined : keyOf('review-restore')) ?? keyOf('picker')
  const ways = [once && `${once} ${verb}s it`, always && `${always} always ${verb}s it`].filter(Boolean)
  return ways.join(', ') || (lister ? `${lister} lists it` : `To ${verb} it: retrace resume ${id}`)
}

/** An offer as its pane shows it, dimmed above the prompt. */
export function offerLines(offer: Shown, shell: Shell, keyOf: KeyOf): string[] {
  const { launch, reason, conversation, isParked } = offer
  const { title, shortCommand } = namesOf(launch, conversation)
  const text = shortCommand ?? launchText(launch) ?? ''
  const command = text.length > longestShownCharacters ? `${text.slice(0, longestShownCharacters)}…` : text
  const difference = differenceOf(launch, shell)
  // The user has parked it, so there is nothing to explain.
  const about = isParked
    ? [`Parked: ${title ?? command}`]
    : [
        title ? [`Not resumed: ${title}`, `(as ${command})`] : `Not run: ${command}`,
        difference ? `(it runs ${difference})` : [],
      ].flat()
  return [
    about,
    reason && reason !== 'parked' ? `(${withTildes(reason)})` : [],
    offered(launch).isRunnable ? howToRun(offer, keyOf) : [],
  ].flat()
}
