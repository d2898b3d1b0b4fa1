import { printable } from '../../common/text.js'
import { withTildes } from '../../common/tilde.js'
import { widthOf } from '../../common/width.js'
import { HerdrRefusal } from '../herdr/errors.js'
import { longestToast, type Herdr } from '../herdr/herdr.js'

/** herdr draws a toast's text in one row. So much of it shows on a screen of 80 columns. */
export const toastCells = 74

export interface Notice {
  message: string
  /** A failure stays until a key is pressed, as does a popup that is too long for a glance. */
  isFailure?: boolean
}

/** Answers a key: in a toast if herdr can confirm that one is on screen, and otherwise in a popup. A failure is never cut. */
export async function show(herdr: Herdr, { message, isFailure }: Notice): Promise<void> {
  const text = printable(withTildes(message))
  const { dropsToasts } = await herdr.quirks()
  const isLong = widthOf(text) > toastCells
  if (!dropsToasts && !(isFailure && isLong) && (await herdr.toast('retrace', text))) return
  await herdr.popups
    .open(isFailure || isLong ? 'failure' : 'notice', { RETRACE_MESSAGE: text })
    .catch(async (error: unknown) => {
      // Somebody else's popup is open, so a toast is all that is left.
      if (!(error instanceof HerdrRefusal && (await mention(herdr, message)))) throw error
    })
}

/** Says what the user did not ask for. That is never worth a popup, so it is a toast or nothing. False if nothing. */
export function mention(herdr: Herdr, message: string): Promise<boolean> {
  const text = printable(message)
  // The cut must not leave half of a surrogate pair, which herdr's JSON parser refuses.
  const cut = `${text.slice(0, longestToast - 1).replace(/\p{Surrogate}$/u, '')}…`
  return herdr.toast('retrace', text.length > longestToast ? cut : text)
}
