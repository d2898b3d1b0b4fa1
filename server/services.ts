import type { Logger } from 'pino'
import type { Warning } from '../common/internal.js'
import type { Locations } from '../common/locations.js'
import { Agents } from './agents/agents.js'
import { Resumer } from './panes/resumer.js'
import { Sessions } from './sessions/sessions.js'
import { retentionOf, type Settings } from './settings.js'
import { Hosts } from './ssh/hosts.js'
import { Catalog } from './store/catalog.js'
import { concludeInterruptedMoves } from './store/moves.js'

/** Opens the store and builds what the features work with. Nothing watches herdr yet. */
export async function openServices(
  locations: Locations,
  settings: Settings,
  settingsProblems: string[],
  log: Logger,
) {
  const catalog = await Catalog.open(locations.partitions)
  const waitingMoves = await concludeInterruptedMoves(catalog)
  const retention = retentionOf(settings, settingsProblems)
  const { hosts, warnings } = await Hosts.open(catalog, locations, log)
  const agents = new Agents(settings.agents)
  const sessions = new Sessions({
    ...locations,
    catalog,
    agents,
    log,
    retention,
  })
  const resumer = new Resumer(sessions, agents, settings)
  return {
    catalog,
    sessions,
    hosts,
    agents,
    resumer,
    settings,
    areSettingsSound: settingsProblems.length === 0,
    retention,
    locations,
    warnings: [
      ...settingsProblems.map((text): Warning => ({ kind: 'settings', text })),
      ...catalog.warnings,
      ...waitingMoves,
      ...warnings,
    ],
  }
}
