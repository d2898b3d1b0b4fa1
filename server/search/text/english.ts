// What search knows of English. A word of another language mostly passes unchanged.
import { stem } from 'porter2'

/** They hold a sentence together, and say nothing of its subject. */
const smallWords = new Set(
  `a an the this that these those some any each such there here i me my we us our you your he him his she her it its
  they them their what which who whom whose when where why how am is are was were be been being do does did doing has
  have had having can could would should shall might must and or but nor if so than then as because while not no of in
  on at to for from by with about into onto during also just very too s t d m re ve ll don doesn didn isn aren wasn
  weren hasn haven hadn couldn wouldn shouldn`.split(/\s+/),
)

/** The forms that no rule for endings finds, after their word. Those that are also other words are left out. */
const irregular =
  `become became, begin began begun, break broke broken, bring brought, build built, buy bought,
  catch caught, child children, choose chose chosen, come came, draw drew drawn, drive drove driven, eat ate eaten,
  fall fell fallen, feel felt, fight fought, find found, fly flew flown, forget forgot forgotten, freeze froze frozen,
  get got gotten, give gave given, go goes went gone, grow grew grown, hang hung, hear heard, hide hid hidden, hold held,
  index indices, keep kept, know knew known, lead led, lose lost, make made, man men, mean meant, meet met, mouse mice,
  override overrode overridden, overwrite overwrote overwritten, pay paid, person people, rebuild rebuilt,
  rewrite rewrote rewritten, ride rode ridden, run ran, say said, see saw seen, sell sold, send sent, show shown,
  sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent, stand stood, steal stole stolen, stick stuck,
  swim swam, take took taken, teach taught, tell told, think thought, throw threw thrown, understand understood,
  wake woke woken, wear wore worn, win won, woman women, write wrote written`
    .split(/,\s*/)
    .map((forms) => forms.split(' '))

const regularForms = new Map(irregular.flatMap(([word = '', ...forms]) => forms.map((form) => [form, word])))

export const isSmallWord = (word: string) => smallWords.has(word)

/** The forms of a word have the same stem. */
export const stemOf = (word: string) => stem(regularForms.get(word) ?? word)

export function hasStem(word: string, stems: string[]): boolean {
  const regular = regularForms.get(word) ?? word
  // Stemming is slow, and keeps the first letter.
  return stems.some((each) => each[0] === regular[0] && each === stem(regular))
}

/** Every form of the word begins with one of these. */
export function beginningsOf(word: string): string[] {
  const own = stemOf(word)
  const others = irregular.find(([regular = '']) => stem(regular) === own) ?? []
  // A stem may end in letters that the word has otherwise: `dying` has `die`, and `stability` `stabil`.
  return [own.replace(/(?<=.)(ie|[eiy])$|(?<=b)le?$/, ''), ...others]
}
