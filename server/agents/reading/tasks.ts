// Whether a transcript shows work that its agent is to do by itself, and that would end with it.
import type { TaskKind } from '../forms.js'
import type { TranscriptAddress } from '../messages.js'
import { chainOf } from './chain.js'
import { databaseAt } from './database.js'
import { formOf } from './open.js'
import { linesWith } from './records.js'

export function liveTaskIn(
  { agent, account, path, sessionId }: TranscriptAddress,
  startedAt: number,
): TaskKind | undefined {
  const form = formOf(agent, path)
  if (form.kind === 'database') return form.liveTask?.(databaseAt(path), sessionId)
  if (form.kind === 'document' || !form.tasks) return undefined
  const told = new Set<string>()
  for (const line of linesWith(chainOf(form, account, path).bytes, form.tasks.markers))
    for (const { id, kind, at = Infinity, until = Infinity } of form.tasks.eventsIn(line)) {
      // The lines come from the end, so only the first event of a task counts.
      const isLive = !told.has(id) && until > Date.now() && (kind === 'scheduled' || at >= startedAt)
      if (kind && isLive) return kind
      told.add(id)
    }
  return undefined
}
