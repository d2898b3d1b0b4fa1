import type { Visit } from '../../model/visits.js'

/** A visit from before the first snapshot is dated this much earlier than it, because events carry no time. */
const assumedAgeMs = 1000

/**
 * Picks the news out of a finished replay, in which old and live events run together unmarked.
 *
 * `seen` holds the visits that polls found during the replay, so the replay ends with them. Walking it backwards
 * fills in the hops between those, and stops at the last visit that history already has.
 */
export function newsInReplay(replayed: Visit[], seen: Visit[], lastKnownPaneId?: string): Visit[] {
  const unmatched = [...seen]
  const news: Visit[] = []
  let noLaterThan = Infinity
  for (const visit of replayed.toReversed()) {
    if (visit.paneId === news[0]?.paneId) continue
    const expected = unmatched.at(-1)
    if (!expected && visit.paneId === lastKnownPaneId) break
    if (expected?.paneId === visit.paneId) {
      news.unshift(expected)
      unmatched.pop()
      noLaterThan = expected.at - (expected.via === 'attach' ? assumedAgeMs : 0)
    } else {
      news.unshift({ ...visit, at: Math.min(visit.at, noLaterThan) })
    }
  }
  return [...unmatched, ...news]
}
