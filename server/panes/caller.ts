import type { Herdr } from '../herdr/herdr.js'

export const longestCallerExitMs = 5000

/**
 * The present id of the pane whose shell a command of ours runs in. That shell is idle once the command has its
 * answer. Nothing if an agent ran the command, since the agent stays.
 */
export async function callersPane(herdr: Herdr, fromHerdrPaneId?: string): Promise<string | undefined> {
  const pane = fromHerdrPaneId === undefined ? undefined : await herdr.pane(fromHerdrPaneId)
  return pane && !(await herdr.foreground(pane))?.program?.agent ? pane.herdrId : undefined
}
