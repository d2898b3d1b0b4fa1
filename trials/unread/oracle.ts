// What should be unread of an agent, from the mock model's log and the user's own deeds. It asks retrace nothing.

const readingMs = 2000
/** retrace hears of a move late, so a stay that is this close to two seconds may count either way. */
const slackMs = 500

/** Only herdr tells of an interruption, and retrace needs this long to believe it. */
const hearingMs = 2000
const afterUnheardStop = ['cut_off', 'finished', undefined]

/** How much of the time between the two herdr stood still. */
function stillMs({ standstills }, from, to) {
  let [total, countedTo] = [0, from]
  for (const [start, end] of standstills) {
    const until = Math.min(end, to)
    total += Math.max(0, until - Math.max(start, countedTo))
    countedTo = Math.max(countedTo, until)
  }
  return total
}

/** Call it as the server or herdr stops. A turn that the user has only just interrupted may then be listed. */
export function noteBlindness(agent) {
  const stop = agent.stops.at(-1)
  if (!stop?.seenAt || Date.now() - stop.seenAt - stillMs(agent, stop.seenAt, Date.now()) >= hearingMs) return
  stop.isUnheard = true
  for (const state of afterUnheardStop) agent.justified.add(state)
}

export const hasUnheardStop = (agent, log) =>
  agent.stops.find(({ at }) => at > lastRequestOf(agent, log).askedAt)?.isUnheard

/** The last request that belongs to a turn: its first, or the one after an approval. An agent makes others for itself. */
function lastRequestOf({ firstWord }, log) {
  const own = log.filter(({ words }) => words[0] === firstWord)
  const [first, second] = own.filter(({ words }) => words.at(-1) === own.at(-1).words.at(-1))
  return (first.command && second) || first
}

/** How its last turn stands. Nothing while it works, or if the user has stopped it. */
export function newsOf(agent, log) {
  const { askedAt, answeredAt, command, words } = lastRequestOf(agent, log)
  const stop = agent.stops.find(({ at }) => at > askedAt)
  if (answeredAt && !command)
    return { state: 'finished', askedAt, at: answeredAt, line: `Heard ${words.length} words.` }
  if (stop) return stop.isByUser ? undefined : { state: 'cut_off', at: stop.at }
  return answeredAt && { state: 'waiting', at: answeredAt, line: command }
}

/** `entered` and `left` each hold the times between which that move happened. */
function timeWith(agent, { at }, { entered, left, isPlaced, isEndedByReboot }) {
  const counts = isPlaced ? at > entered[0] && !isEndedByReboot : !isEndedByReboot || at < entered[0]
  if (!counts || !left) return { least: 0, most: 0 }
  const from = Math.max(entered[1], at)
  // A move just before a standstill is drawn, and told of, only after it.
  const late = ([, movedBy]) => stillMs(agent, movedBy, movedBy + readingMs)
  return { least: left[0] - from - late(entered), most: left[1] - Math.max(entered[0], at) + late(left) }
}

/** Every state that is right for it now, with `undefined` for none. There are two if a stay was too close to call. */
export function statesOf(agent, log) {
  const news = newsOf(agent, log)
  if (!news && hasUnheardStop(agent, log)) return afterUnheardStop
  if (!news || news.state === 'waiting') return [news?.state]
  const stays = agent.stays.map((stay) => timeWith(agent, news, stay))
  if (agent.readAt >= news.at || stays.some(({ least }) => least > readingMs + slackMs)) return [undefined]
  return stays.some(({ most }) => most > readingMs - slackMs) ? [news.state, undefined] : [news.state]
}
