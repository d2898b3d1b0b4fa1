import { printable } from '../text.js'
import { clip, widthOf } from '../width.js'

/** No colours, so that it reads well in every theme. */
const attribute = (on: string, off: string) => (text: string) => text && `\x1b[${on}m${text}\x1b[${off}m`

export const bold = attribute('1', '22')
export const dim = attribute('2', '22')
export const italic = attribute('3', '23')
export const underlined = attribute('4', '24')
export const inverse = attribute('7', '27')

/** Anyone's text as harmless characters that take `width` cells at most. All such text reaches the screen this way. */
export function fitted(text: string, width: number): string {
  return clip(printable(text), width)
}

/** The spaces that fill the rest of `width` after plain text. */
export function gapAfter(text: string, width: number): string {
  return ' '.repeat(Math.max(0, width - widthOf(text)))
}
