// A record for something that herdr has and that has no record yet.
import { amend } from '../model/amend.js'
import { labelOf } from '../model/labels.js'
import type { ObservedPane, ObservedTab, ObservedWorkspace } from '../model/observation.js'
import { offersOf, toRunOf } from '../model/to-run.js'
import type { HerdrPane, HerdrTab, HerdrWorkspace } from '../model/workspace.js'
import { factsOf } from './pane-facts.js'

const basics = (id: string, herdrId: string) => ({ id, herdrId, state: 'open', revision: 0 }) as const

export function newPane(id: string, observed: ObservedPane): HerdrPane {
  return { ...basics(id, observed.herdrId), ...factsOf(observed) }
}

/** The tab's panes, and their ids in its layout, are filled in when the snapshot is applied. */
export function newTab(id: string, observed: ObservedTab, position: number): HerdrTab {
  const { herdrId, layout, zoomed } = observed
  return { ...basics(id, herdrId), ...labelOf.tab(observed, position), layout, zoomed, panes: [] }
}

export function newWorkspace(id: string, observed: ObservedWorkspace): HerdrWorkspace {
  return { ...basics(id, observed.herdrId), ...labelOf.workspace(observed), tabs: [] }
}

/** Clears what a record knows of the process in its former pane, now that it stands for a new pane. */
export function forgetProcess(pane: HerdrPane): HerdrPane {
  return amend(pane, {
    reportedCwds: [],
    cwd: undefined,
    program: undefined,
    toRun: toRunOf([], offersOf(pane)),
    shellPid: undefined,
    forgottenOfferIn: undefined,
    interrupted: undefined,
  })
}
