// What a toast says of a reopen or a restore. A toast is one row, so the key comes before the names, which may be cut.
import { herdrSettingsOrNone } from '../../../common/herdr-config.js'
import { keyOf } from '../../../common/herdr-keys.js'
import type { Locations } from '../../../common/locations.js'
import { counted } from '../../../common/text.js'
import { withTildes } from '../../../common/tilde.js'
import { clip } from '../../../common/width.js'
import { pathLabel } from '../../model/labels.js'
import type { PanePlace } from '../../model/tree.js'
import { namesOf, shortText } from '../../panes/offers/wording.js'
import { hasFailed, skipOf, type Step } from '../../panes/step.js'
import { toastCells, type Notice } from '../../sessions/notices.js'

const checklistKey = (locations: Locations) => keyOf('review-restore', herdrSettingsOrNone(locations))

const workspacesOf = (places: PanePlace[]) => [...new Set(places.map(({ workspace }) => workspace.label))]

const naming = (start: string, names: string[]) => clip(`${start}: ${names.join(', ')}`, toastCells)

export function restorableText(places: PanePlace[], locations: Locations): string {
  const key = checklistKey(locations)
  const how = key ? `with ${key}` : 'by retrace restore'
  return naming(`${counted(places.length, 'pane')} can be restored ${how}`, workspacesOf(places))
}

/** herdr brings panes back by itself too, so only those that it lost are counted as panes. */
function doneText(done: Step[]): string {
  const made = done.filter(({ isInPlace }) => !isInPlace).length
  const started = done.filter(({ isInPlace, decision }) => isInPlace && decision.action === 'run').length
  const programs = counted(started, 'program')
  if (made > 0) return `Restored ${counted(made, 'pane')}${started > 0 ? ` and ${programs}` : ''}`
  if (started > 0) return `Restarted ${programs}`
  return done.length > 0 ? 'Panes are back' : 'Nothing was restored'
}

export function restoredText(steps: Step[], locations: Locations): string {
  const done = steps.filter((step) => !skipOf(step))
  const failed = steps.filter(hasFailed).map(({ place }) => place)
  const offers = done.flatMap(({ decision: { action, launch }, alsoOffered, evidence }) => [
    ...(action === 'offer' ? [namesOf(launch, evidence.agent?.conversation).title ?? shortText(launch)] : []),
    ...alsoOffered.map((offer) => shortText(offer.launch)),
  ])
  const restored = doneText(done)
  const key = checklistKey(locations)
  if (failed.length > 0)
    return naming(
      `${restored}. ${key ?? 'retrace restore'} lists ${failed.length} left out`,
      workspacesOf(failed),
    )
  if (offers.length === 0) return naming(restored, workspacesOf(done.map(({ place }) => place)))
  return naming(
    `${restored}. ${key ?? 'retrace offers'} lists ${offers.length} not run`,
    offers.map((text = '') => withTildes(text)),
  )
}

/** The command takes the newest entry, whatever the key has passed over. */
export function afterFailedReopen(locations: Locations, isNewest: boolean): string {
  const key = keyOf('reopen', herdrSettingsOrNone(locations)) ?? 'The key'
  return `${key} now goes on to the one before.${isNewest ? ' "retrace reopen" says how to get this one.' : ''}`
}

/** Names the first of these skips, and goes on with `hint`. */
export function skipNotice([first, ...others]: Step[], hint: string): Notice | undefined {
  const skip = first && skipOf(first)
  if (!skip) return undefined
  const more = others.length > 0 ? ` ${counted(others.length, 'more pane')} did not come back.` : ''
  const message = `${pathLabel(first.place, 'pane')}: ${skip.reason}.${more} ${hint}`
  return { message, isFailure: true }
}
