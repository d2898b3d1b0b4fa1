import type { SetupRow, Situation, Topic } from './row.js'
import { command, plugin } from './rows/installation.js'
import { hook } from './rows/hook.js'
import { integrations } from './rows/integrations.js'
import { keys } from './rows/keys.js'
import { mcp } from './rows/mcp.js'
import { indexing, keeping, outputOnDisk, resuming } from './rows/settings.js'

/** In the order of the screen, which is also that of the steps. */
export const topics: Topic[] = [
  plugin,
  keys,
  hook,
  resuming,
  integrations,
  indexing,
  outputOnDisk,
  keeping,
  command,
  mcp,
]

/** With `basic`, what `--yes` takes. */
export async function rowsFor(situation: Situation, which: 'all' | 'basic'): Promise<SetupRow[]> {
  const wanted = topics.filter(
    (topic) =>
      which === 'all' ||
      topic.isBasic ||
      (topic === hook && situation.shell) ||
      (topic === mcp && situation.mcp),
  )
  return (await Promise.all(wanted.map(async (topic) => topic.rows(situation)))).flat()
}
