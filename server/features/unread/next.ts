// The key that goes to what is unread. Presses in a row make a round, which visits each thing once: a question that
// stays unanswered must not keep the user from the rest.
import pLimit from 'p-limit'
import type { Action, Context } from '../../http/context.js'
import type { HerdrRecords } from '../../model/records.js'
import { findRecord, isOpen, type HerdrPlace } from '../../model/tree.js'
import { withDeadline } from '../../sessions/deadline.js'
import type { Session } from '../../sessions/session.js'
import { withTimeout } from '../../timing/timeout.js'
import { entryOrder, listHere } from './listing.js'
import { listElsewhere } from './other-hosts.js'
import type { UnreadAnswer, UnreadEntry } from './schemas.js'

export type GoTo = (
  session: Session,
  choose: (records: HerdrRecords) => HerdrPlace | undefined,
  callerHerdrPaneId?: string,
) => Promise<HerdrPlace | undefined>

interface Round {
  visited: Set<string>
  /** Where the last press left the user. The round ends when they move. */
  endedIn?: string
}

/** While there is something to go to here, a slow host must not hold the key. Its answer serves the next press. */
const patienceMs = 15
const freshAnswerMs = 60_000

const keyOf = ({ partition, id, state, since }: UnreadEntry) => `${partition} ${id} ${state} ${since}`

export function nextAction(
  context: Context,
  goTo: GoTo,
  { untilKnown, untilCurrent }: Record<'untilKnown' | 'untilCurrent', () => Promise<unknown>>,
): Action {
  const rounds = new WeakMap<Session, Round>()
  const onePress = pLimit(1)
  let lastAnswer: (UnreadAnswer & { at: number }) | undefined

  const press: Action = async (session, caller) => {
    const { partition, focus, herdr } = session
    const asked = listElsewhere(context.hosts).then((answer) => (lastAnswer = { ...answer, at: Date.now() }))
    await Promise.all([untilKnown(), herdr.popups.close('reader')])
    await withDeadline(() => focus.catchUp(caller))
    const here = focus.latest?.paneId
    const last = rounds.get(session)
    const visited = last && last.endedIn === here ? last.visited : new Set<string>()
    const canFocus = (entry: UnreadEntry) => entry.action === 'focus' && !entry.elsewhere
    const isHere = (entry: UnreadEntry) => canFocus(entry) && entry.paneId === here
    const isNew = (entry: UnreadEntry) => !isHere(entry) && !visited.has(keyOf(entry))

    let local = await listHere(context, partition)
    // Looking at every agent would slow each press, so only one that has nowhere to go does.
    if (!local.some(isNew)) local = await untilCurrent().then(() => listHere(context, partition))
    const recent = lastAnswer && Date.now() - lastAnswer.at < freshAnswerMs ? lastAnswer : undefined
    const { items = [], notes = [] } =
      (local.some(isNew) ? ((await withTimeout(asked, patienceMs)) ?? recent) : await asked) ?? {}
    const all = [...local, ...items].sort(entryOrder)
    if (!all.some(isNew)) visited.clear()
    const target = all.find(isNew)
    if (!target) {
      const nothing = all.length > 0 ? 'Nothing else is unread.' : 'Nothing is unread.'
      return { message: [nothing, ...notes].join(' ') }
    }
    visited.add(keyOf(target))
    const paneIn = (records: HerdrRecords) => {
      const place = findRecord(records, target.paneId)
      return place && isOpen(place.record) ? place : undefined
    }
    const reached = canFocus(target) ? await goTo(session, paneIn, caller) : undefined
    if (!reached) await herdr.popups.open('reader', { RETRACE_UNREAD: JSON.stringify(target) })
    rounds.set(session, { visited, endedIn: reached?.record.id ?? here })
    return undefined
  }
  return (session, caller) => onePress(() => press(session, caller))
}
