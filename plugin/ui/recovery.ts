import { locate } from '../../common/locations.js'
import { bodyOf, connect, type Schemas } from '../client/client.js'
import { callInternal } from '../client/internal.js'
import { lossesOf } from '../client/lists.js'
import { reachServer } from '../client/server.js'
import type { Entry } from '../picker/entries.js'
import { choose } from '../picker/requests.js'
import { partitionPath } from '../present/partition.js'
import { withProgress } from '../present/progress.js'
import {
  canRecreateWorktrees,
  itemLines,
  leftoversOf,
  lossSummary,
  outcomeLine,
  type Verb,
} from '../present/recovery-text.js'
import { Checklist, type Picks } from './checklist.js'
import { handOverIfOutOfSight, type Report } from './report.js'
import { ask, draw } from './screen.js'

const client = connect()

async function restore(body: Schemas['RestoreRequest']): Promise<Schemas['Recovery']> {
  const params = { path: await partitionPath(client, {}) }
  return bodyOf(client.POST('/v1/partitions/{partition}/restore', { params, body }))
}

const losses = async () => lossesOf(client, await partitionPath(client, {}))

async function answerReport({ lines, retry }: Report): Promise<void> {
  const footer = retry ? 'w recreates the worktrees, Esc closes' : 'Esc closes'
  if ((await ask(lines, footer, { keys: retry ? ['enter', 'w'] : ['enter'] })) !== 'w' || !retry) return
  await ('lossId' in retry ? runRestore(retry.lossId, true) : chooseAgain(retry.entry))
}

export async function showReport(report: Report): Promise<void> {
  if (!(await handOverIfOutOfSight(report))) await answerReport(report)
}

export const showHandedOver = () => answerReport(JSON.parse(process.env.RETRACE_REPORT ?? '') as Report)

/** The popup stays only if something was left out that the user can resolve. */
async function showLeftovers(
  recovery: Schemas['Recovery'],
  verb: Verb,
  retry?: Report['retry'],
): Promise<void> {
  const leftovers = leftoversOf(recovery)
  if (leftovers.length > 0)
    await showReport({ lines: [outcomeLine(recovery, verb), ...itemLines(leftovers)], retry })
}

async function runRestore(lossId: string, recreateWorktrees = false, picks: Picks = {}): Promise<void> {
  draw(['Restoring…'], '')
  const { partition } = await partitionPath(client, {})
  const recovery = await withProgress(partition, restore({ lossId, recreateWorktrees, ...picks }), (line) =>
    draw(['Restoring…', line], ''),
  )
  const canRecreate =
    !recreateWorktrees && (await canRecreateWorktrees(recovery, (options) => restore({ lossId, ...options })))
  await showLeftovers(recovery, 'restore', canRecreate ? { lossId } : undefined)
}

async function chooseAgain(entry: Entry): Promise<void> {
  const onProgress = (line: string) => draw(['Restoring…', line], '')
  onProgress('')
  const { lines } = await choose(client, entry, { recreateWorktrees: true, onProgress })
  if (lines.length > 0) await showReport({ lines })
}

const keysHelp = 'Enter restores, Space changes a row, a approves all'

const checklistOf = async (lossId: string) => new Checklist((await restore({ lossId, dryRun: true })).items)

export async function announceLoss(id = process.env.RETRACE_LOSS ?? ''): Promise<void> {
  const find = async () => (await losses()).find((loss) => loss.id === id)
  const loss = await find()
  if (!loss) return
  const checklist = await checklistOf(id)
  // It may be restored or dismissed by other means while the popup waits.
  const leaveIfSettled = async () => (await find())?.dismissed === false || process.exit()
  const watching = setInterval(() => void leaveIfSettled().catch(() => undefined), 2000)
  const answer = await checklist.ask(`${lossSummary(loss)}.`, `${keysHelp}, d dismisses, Esc later`, {
    keys: ['enter', 'd'],
    isUnasked: true,
  })
  clearInterval(watching)
  if (!(await find())) return

  const path = { ...(await partitionPath(client, {})), id }
  if (answer === 'd')
    return void (await client.POST('/v1/partitions/{partition}/losses/{id}/dismiss', { params: { path } }))
  await callInternal(reachServer(locate()), 'postponeLoss', path)
  if (answer === 'enter') await runRestore(id, false, checklist.picks)
}

export async function reviewRestore(): Promise<void> {
  const [loss] = await losses()
  if (!loss) return
  const checklist = await checklistOf(loss.id)
  const answer = await checklist.ask(`${lossSummary(loss)}.`, `${keysHelp}, Esc cancels`, { keys: ['enter'] })
  if (answer === 'enter') await runRestore(loss.id, false, checklist.picks)
}

export async function recreateWorktree(id = process.env.RETRACE_RECORD ?? ''): Promise<void> {
  const path = await partitionPath(client, {})
  const { label, worktree } = await bodyOf(
    client.GET('/v1/partitions/{partition}/workspaces/{id}', { params: { path: { ...path, id } } }),
  )
  const lines = [`The worktree of ${label} is gone:`, worktree?.path ?? '']
  if ((await ask(lines, `Enter recreates it from branch ${worktree?.branch}, Esc leaves it.`)) !== 'enter')
    return
  draw(['Checking it out…'], '')
  const request = { params: { path }, body: { id, recreateWorktrees: true } }
  await showLeftovers(await bodyOf(client.POST('/v1/partitions/{partition}/reopen', request)), 'reopen')
}
