import type { Logger } from 'pino'
import { herdrSettingsOrNone } from '../common/herdr-config.js'
import type { Locations } from '../common/locations.js'
import { Agents } from './agents/agents.js'
import { Courier } from './agents/carrying/courier.js'
import { Transcripts } from './agents/transcripts.js'
import { Copies } from './copies/copies.js'
import { openPanes } from './model/tree.js'
import { AgentStarts } from './panes/agents/agent-start.js'
import { Door } from './panes/door.js'
import { Launcher } from './panes/launcher.js'
import { Resumer } from './panes/agents/resumer.js'
import { migrateSearchFiles, searchFilesIn } from './search/search-file.js'
import { Worker } from './search/worker.js'
import { Sessions } from './sessions/sessions.js'
import { retentionOf } from './settings/retention.js'
import { SettingsFile } from './settings/settings-file.js'
import { HookedShells } from './shells/hooked-shells.js'
import { JobPrograms } from './shells/job-programs.js'
import { listedVariables } from './shells/listed-variables.js'
import { PanePrograms } from './shells/pane-programs.js'
import { storableLaunch } from './shells/storable.js'
import { Hosts } from './ssh/hosts.js'
import { approvalsStore, openApprovals } from './store/approvals.js'
import { Catalog } from './store/catalog.js'
import { Clock } from './store/clock.js'
import { Forgetting } from './store/forgetting.js'
import { openIndexing } from './store/indexing.js'
import { concludeInterruptedMoves } from './store/moves.js'

const slowestReadMs = 10_000
const slowestCarryMs = 300_000

/** Opens the store and builds what the features work with. Nothing watches herdr or the settings yet. */
export async function openServices(locations: Locations, log: Logger) {
  const { clock, warnings: aboutClock } = await Clock.open(locations)
  const { settingsFile, warnings: aboutSettings } = await SettingsFile.open(locations, clock)
  const { settings, ignoring } = settingsFile
  const catalog = await Catalog.open(locations.partitions)
  const waitingMoves = await concludeInterruptedMoves(catalog)
  const copies = new Copies(locations.copies)
  const retention = retentionOf(settingsFile, clock, (conversation) => copies.of(conversation) !== undefined)
  const { hosts, warnings } = await Hosts.open(catalog, locations, log)
  const agents = new Agents(settings.agents)
  const { approvals, warnings: aboutApprovals } = await openApprovals(locations.approvals)
  const { indexing, warnings: aboutIndexing } = await openIndexing(locations.indexing)
  const { forgetting, warnings: aboutForgetting } = await Forgetting.open(locations.forgetting)
  const searchFiles = searchFilesIn(locations.search)
  const aboutSearch = await migrateSearchFiles(searchFiles)
  const variables = listedVariables(settings.keep_env)
  const hooked = new HookedShells({
    folder: locations.shells,
    variables,
    ignoring,
    openTerminals: () =>
      catalog
        .own()
        .flatMap(({ records }) => openPanes(records.data).map(({ pane }) => pane.terminalId ?? '')),
    launchOf: (entry) => storableLaunch(entry, agents),
    onFailure: (error) => log.warn(error, "a shell's report could not be read"),
  })
  const { read: readJob, lastReportOf } = new PanePrograms(
    agents,
    hooked,
    new JobPrograms(agents, ignoring, variables, locations.userHome),
  )
  const sessions = new Sessions({ ...locations, catalog, hooked, readJob, lastReportOf, log, retention })
  const launcher = new Launcher(locations.launches, variables)
  const transcripts = new Transcripts(
    locations.userHome,
    new Worker('transcript-reader', [], slowestReadMs),
    ignoring,
    (conversation) => copies.of(conversation),
  )
  const courier = new Courier(locations.carrying, new Worker('transcript-carrier', [], slowestCarryMs))
  const starts = new AgentStarts(agents, transcripts, settings)
  const resumer = new Resumer(sessions, starts, launcher, courier, settings)
  forgetting.register(approvalsStore(approvals))
  forgetting.register(launcher)
  forgetting.register(hooked)
  settingsFile.on('changed', () => {
    agents.customise(settings.agents)
    // The readers of hooks and of processes share this list.
    variables.splice(0, Infinity, ...listedVariables(settings.keep_env))
    hooked.announceVariables()
  })
  return {
    catalog,
    sessions,
    hosts,
    agents,
    transcripts,
    courier,
    copies,
    approvals,
    hooked,
    indexing,
    forgetting,
    searchFiles,
    door: new Door({
      settings,
      agents,
      approvals,
      launcher,
      resumer,
      herdrSettings: () => herdrSettingsOrNone(locations),
    }),
    resumer,
    settings,
    ignoring,
    settingsFile,
    retention,
    locations,
    warnings: [
      ...aboutClock,
      ...aboutSettings,
      ...catalog.warnings,
      ...waitingMoves,
      ...warnings,
      ...aboutApprovals,
      ...aboutIndexing,
      ...aboutForgetting,
      ...aboutSearch,
    ],
  }
}
