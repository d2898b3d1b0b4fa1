// Makes one answer of what each kind of thing, and each host, has found.
import type { Query } from '../../search/text/query.js'
import type { Found, Hit } from './schemas.js'

/** From this score on a hit has every word. */
const wholeScore = 1
/** A snippet may end within a title. */
const titleStartLength = 20

const scoreOf = ({ score = 0 }: Hit) => score
const bestFirst = (a: Hit, b: Hit) => scoreOf(b) - scoreOf(a) || Date.parse(b.at) - Date.parse(a.at)

/** Of the hits with every word, each kind gets an equal share of the limit, and passes on what it does not need. */
function best(hits: Hit[], limit: number): Hit[] {
  const counts = new Map<string, number>()
  const turnOf = (hit: Hit) => {
    const turn = counts.get(hit.kind) ?? 0
    counts.set(hit.kind, turn + 1)
    return hit.edited ? 0 : scoreOf(hit) >= wholeScore ? turn : hits.length
  }
  return hits
    .toSorted(bestFirst)
    .map((hit) => ({ hit, turn: turnOf(hit) }))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, limit)
    .map(({ hit }) => hit)
    .sort(bestFirst)
}

/** A command's line is in its pane's output too, and is known for a repeat only if this server saw it being entered. */
const isEchoOf = (command: Hit, { kind, paneId, snippet }: Hit) =>
  kind === 'output' && command.paneId === paneId && snippet.endsWith(` ${command.snippet}`)

/** A place has the title of its conversation among its names. */
const isFoundByTitleOf = ({ title, paneId }: Hit, { kind, snippet, matches }: Hit) =>
  kind === 'place' &&
  paneId !== undefined &&
  title !== undefined &&
  matches.every(({ start, end }) => {
    const opening = snippet.lastIndexOf(title.slice(0, titleStartLength), start)
    return opening >= 0 && end <= opening + title.length
  })

function withoutRepeats(hits: Hit[]): Hit[] {
  const [commands, conversations] = ['command', 'conversation'].map((kind) =>
    hits.filter((hit) => hit.kind === kind),
  )
  return hits.filter(
    (hit) =>
      !commands?.some((command) => isEchoOf(command, hit)) &&
      !conversations?.some((conversation) => hit.matches.length > 0 && isFoundByTitleOf(conversation, hit)),
  )
}

/** Each host corrects by its own words. A word that another host has found as it was typed is no typo. */
function withoutFalseCorrections(answer: Found, answers: Found[], { phrases }: Query): Found {
  const isKnown = (word: string) =>
    answers.some(
      ({ items, corrections = [] }) =>
        !corrections.some(({ from }) => from === word) &&
        items.some(({ missing }) => !missing?.includes(word)),
    )
  const known = answer.corrections?.map(({ from }) => from).filter(isKnown) ?? []
  if (known.length === 0) return answer
  const telling = phrases.filter(({ role }) => role !== 'small').length
  const items = answer.items.flatMap((hit) => {
    const missing = [...new Set([...(hit.missing ?? []), ...known])]
    return missing.length < telling
      ? { ...hit, missing, partial: true, score: scoreOf(hit) % wholeScore }
      : []
  })
  return { ...answer, items, corrections: answer.corrections?.filter(({ from }) => !known.includes(from)) }
}

/** Takes an answer from each host. */
export function merged(all: Found[], query: Query): Found {
  const answers = all.map((answer) => withoutFalseCorrections(answer, all, query))
  const corrections = answers.flatMap((answer) => answer.corrections ?? [])
  const distinct = [...new Map(corrections.map((each) => [`${each.from} ${each.to}`, each])).values()]
  return {
    items: best(withoutRepeats(answers.flatMap(({ items }) => items)), query.limit),
    notes: answers.flatMap(({ notes }) => notes),
    corrections: distinct.length > 0 ? distinct : undefined,
    stillIndexing: answers.some(({ stillIndexing }) => stillIndexing) || undefined,
  }
}
