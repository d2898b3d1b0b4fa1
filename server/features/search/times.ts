import { Problem } from '../../http/problem.js'

const dayMs = 86_400_000
const units: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: dayMs, w: 7 * dayMs }
/** Any later time would not fit in an id. */
export const endOfTime = Date.UTC(2200, 0)

/** The first and last millisecond of a day, in this machine's time zone. */
function dayOf(year: number, month: number, day: number): [number, number] {
  return [new Date(year, month, day).getTime(), new Date(year, month, day + 1).getTime() - 1]
}

function spanOf(text: string): [number, number] | undefined {
  const now = new Date()
  const daysAgo = ['today', 'yesterday'].indexOf(text.toLowerCase())
  if (daysAgo >= 0) return dayOf(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo)
  const [, count, unit = ''] = /^(\d+(?:\.\d+)?) ?([smhdw])$/.exec(text) ?? []
  const [, year = '', month = '', day = '', time] =
    /^(\d{4})-(\d\d)-(\d\d)([T ]\d\d:\d\d.*)?$/.exec(text) ?? []
  const at = count ? now.getTime() - Number(count) * (units[unit] ?? 0) : Date.parse(text)
  // A date such as 30 February would be read as a day in March.
  if (Number.isNaN(at) || (!count && (!year || new Date(+year, +month - 1, +day).getDate() !== +day)))
    return undefined
  return count || time ? [at, at] : dayOf(+year, +month - 1, +day)
}

/** A day counts from its start for `since`, and up to its end for `until`. */
export function timeIn(name: 'since' | 'until', text: string | undefined): number {
  if (text === undefined) return name === 'since' ? 0 : endOfTime
  const span = spanOf(text.trim())
  if (span) return Math.min(endOfTime, Math.max(0, Math.floor(span[name === 'since' ? 0 : 1])))
  throw new Problem(
    'invalid_request',
    `${name} must be like 30m, 2h, 3d, 1w, today, yesterday, 2026-03-14 or 2026-03-14T09:30, not ${JSON.stringify(text)}.`,
  )
}
