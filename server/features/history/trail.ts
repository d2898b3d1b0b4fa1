import type { Visits } from '../../model/visits.js'

export type Trail = Pick<Visits, 'trail' | 'cursor'>
export type Direction = 'back' | 'forward'

const longestTrail = 100

/** As in a browser, going somewhere new drops whatever lay ahead. */
export function extendTrail({ trail, cursor }: Trail, tabId: string): Trail {
  if (trail[cursor] === tabId) return { trail, cursor }
  const extended = [...trail.slice(0, cursor + 1), tabId].slice(-longestTrail)
  return { trail: extended, cursor: extended.length - 1 }
}

/** The index of the nearest step in that direction that is wanted, or -1. */
export function nearestStep(
  { trail, cursor }: Trail,
  direction: Direction,
  isWanted: (tabId: string) => boolean,
) {
  return direction === 'back'
    ? trail.findLastIndex((tabId, index) => index < cursor && isWanted(tabId))
    : trail.findIndex((tabId, index) => index > cursor && isWanted(tabId))
}

/** Drops steps, and merges the equal neighbours that this leaves. */
export function filterTrail({ trail, cursor }: Trail, keep: (tabId: string) => boolean): Trail {
  const kept: Trail = { trail: [], cursor: -1 }
  trail.forEach((tabId, index) => {
    if (keep(tabId) && kept.trail.at(-1) !== tabId) kept.trail.push(tabId)
    if (index === cursor) kept.cursor = kept.trail.length - 1
  })
  return kept
}
