import type { Visit } from '../../model/visits.js'

/** How long before our first look an earlier visit is taken to have happened. herdr's events carry no time. */
const assumedAgeMs = 1000

/**
 * Picks the news out of a finished replay, in which old and live events run together unmarked.
 *
 * `seen` is what we saw by asking herdr meanwhile, so it is part of the replay's tail. Matching from the
 * end fills in the hops that we missed, and then goes on back to the last visit that we already had.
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
