import { widthOf } from '../width.js'
import { fitted } from './style.js'

/** What a key does, if it does anything now, and how soon it gives way in a narrow picker. */
type Hint = [text: string | false | undefined, expendability: number]

/** As many whole hints as fit, in their order. */
export function fittingKeys(width: number, hints: Hint[]): string {
  for (let most = Math.max(...hints.map(([, expendability]) => expendability)); ; most--) {
    const texts = hints.flatMap(([text, expendability]) => (text && expendability <= most ? text : []))
    const line = [texts.join('   '), texts.join('  ')].find((each) => widthOf(each) <= width)
    if (line !== undefined || most === 0) return line ?? fitted(texts.join('  '), width)
  }
}
