import type { Catalog } from '../../../store/catalog.js'
import { emptyRecords, type Records } from '../../../model/records.js'
import { revise } from '../../../model/revise.js'
import { isOpen } from '../../../model/tree.js'
import { noVisits, type Visits } from '../../../model/visits.js'
import { largestRecordsBytes, mostPartitions } from '../../../model/limits.js'
import { addMarks } from '../marks.js'
import type { Binding } from './bindings.js'
import { admitDocuments, newDrafts } from './documents.js'
import { admitConversations, admitWorkspace, byKey } from './intake.js'
import type { OrcaWorkspace } from './workspaces.js'
import { Report } from '../report.js'

/** What goes into one partition. */
export interface Delivery {
  name: string
  workspaces: OrcaWorkspace[]
  bindings: Binding[]
}

function tooLarge(name: string, reason: string): Report {
  const report = new Report(name)
  report.skipped('session', name, { code: 'too_large', reason })
  return report
}

/** Pure, but for the time. */
function withDelivery(records: Records, { name, workspaces, bindings }: Delivery) {
  const report = new Report(name)
  const next = revise(records, (next, revision) => {
    const intake = { next, revision, marks: new Set(next.imported), report }
    const existing = byKey(next.workspaces)
    for (const arrival of workspaces) {
      const workspace = admitWorkspace(intake, arrival, existing.get(arrival.key))
      if (workspace) admitDocuments(intake, workspace, arrival.files)
    }
    admitConversations(intake, bindings)
    addMarks(next, intake.marks)
  })
  if (next === records || Buffer.byteLength(JSON.stringify(next.workspaces)) <= largestRecordsBytes)
    return { next, report }
  return { next: records, report: tooLarge(name, 'a partition holds 32 MiB at most, besides drafts') }
}

/** Only for workspaces that have no visit here, so this needs no marks. */
function withVisits(visits: Visits, records: Records, { workspaces }: Delivery, report: Report): Visits {
  const visited = new Set(visits.recent.workspace.map(({ id }) => id))
  const open = byKey(records.workspaces.filter(isOpen))
  const added = workspaces.flatMap(({ key, visitedAt: at }) => {
    const id = open.get(key)?.id
    if (id === undefined || at === undefined || visited.has(id)) return []
    report.imported('visit', key)
    return { id, at }
  })
  if (added.length === 0) return visits
  const workspace = [...visits.recent.workspace, ...added].sort((a, b) => b.at - a.at)
  return { ...visits, recent: { ...visits.recent, workspace } }
}

/** One commit takes the records and their marks. A partition is made only for something to put in it. */
export async function deliver(catalog: Catalog, delivery: Delivery, dryRun?: boolean): Promise<Report> {
  const { name, workspaces } = delivery
  const known = catalog.find(name)
  if (!known && catalog.all().length >= mostPartitions)
    return tooLarge(name, `a server keeps ${mostPartitions} partitions at most`)
  if (dryRun || !known) {
    const records = known?.records.data ?? emptyRecords({ uid: '', name, createdAt: 0 })
    const { next, report } = withDelivery(records, delivery)
    withVisits(known?.visits.data ?? noVisits(), next, delivery, report)
    if (dryRun || next === records) return report
  }

  const { partition } = await catalog.ensure(name)
  const marks = new Set(partition.records.data.imported)
  let report = new Report(name)
  await partition.drafts.storing(
    workspaces.flatMap(({ key, files }) => newDrafts(key, files, marks)),
    () =>
      partition.records.commit((records) => {
        const delivered = withDelivery(records, delivery)
        report = delivered.report
        return delivered.next
      }),
  )
  await partition.visits.commit((visits) => withVisits(visits, partition.records.data, delivery, report))
  return report
}
