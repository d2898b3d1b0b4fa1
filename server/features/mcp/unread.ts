import { age, printable } from '../../../common/text.js'
import { addList, agentCalled, CappedAnswer, cut, joined } from './answer.js'
import type { AskingAgent } from './asker.js'
import type { ToldUnread, ToolMeans } from './means.js'
import type { AskedByAgent } from './schemas.js'

function entryOf({ id, commandId, state, since, name, agent, title, label, paneState, line }: ToldUnread) {
  const heading = joined(
    `${state.replace('_', ' ')} ${commandId ?? id}`,
    `${age(since)} ago`,
    agentCalled(name, agent),
    printable(cut(title ?? label, 100)),
    paneState && paneState !== 'open' && `${paneState} pane`,
  )
  return line ? `${heading}\n  ${line}` : heading
}

async function isFor(means: ToolMeans, { scope, paneId, isOwn }: AskingAgent, entry: ToldUnread) {
  const named = await means.resolve(entry.partition, entry.commandId ?? entry.id).catch(() => undefined)
  const { command, conversation, place } = named ?? {}
  if (entry.id === paneId || (conversation && isOwn(conversation))) return false
  return scope.holds(
    command?.launch.cwd ?? conversation?.cwd ?? (place?.kind === 'pane' ? place.record.cwd : undefined),
  )
}

export async function answerUnread(means: ToolMeans, asker: AskingAgent, asked: AskedByAgent) {
  const all = await means.unread(asker.herdr)
  const areFor = await Promise.all(all.map((entry) => isFor(means, asker, entry)))
  const answer = new CappedAnswer(asked)
  const more = await addList(answer, all.filter((_, index) => areFor[index]).map(entryOf), asked.page)
  if (answer.length === 0)
    return answer.end(`Nothing ${asked.page ? 'more ' : ''}is unread in ${asker.scope.name}.`)
  return answer.end(more, 'To read one, call show with its id. It stays unread for the user.')
}
