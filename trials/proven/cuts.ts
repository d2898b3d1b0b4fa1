// How panes go, by a close or a reboot, and how the user gets them back.
import { delay } from '../../bench/support.js'
import { until } from '../../test/support/until.js'
import { tagIn } from './lines.js'
import { isLive, judgeOtherCommand, judgePlan, judgeReturn, noteShown, serverAgeMs } from './oracle.js'

/** Without the hook, a change in a pane out of focus is found within three seconds. Tests run at shorter paces. */
const sweepMsOf = ({ scene }) => (scene.home.env.RETRACE_TEST_PACES ? 1500 : 4000)
/** Only a restore that hangs takes this long. */
const longestRestoreMs = 60_000

export const inEach = (panes, step) => Promise.all(panes.map((pane) => pane.attempt(() => step(pane))))

export const outliveProbation = ({ server }) =>
  until(
    async () => !(await server.isOnProbation()),
    'the last automatic restore to be outlived',
    longestRestoreMs,
  )

function noteAll(round, panes, step) {
  for (const pane of panes) pane.note(step)
  round.counts.steps += 1
}

/** Lets the server see what only it can see. */
export async function letServerWatch(round) {
  const { scene, server, panes } = round
  // A server on a full disk learns that it cannot write only once it has something to write.
  if (server.trouble === 'out of disk') await server.watch(sweepMsOf(round), async () => false)
  if (server.trouble) return
  const jobs = panes.flatMap((pane) => pane.jobs)
  const unseen = jobs.filter((job) => isLive(job) && (!job.isSeen || job.hasMovedUnseen))
  // The API shows only the foreground, and does not tell a repeat from the run before it.
  const showsInApi = ({ state, tag, hasMovedUnseen }) =>
    state === 'foreground' && !hasMovedUnseen && jobs.filter((job) => job.tag === tag).length === 1
  const areRecorded = async () => {
    const programs = JSON.stringify((await scene.panes()).map(({ program }) => program))
    return unseen.every((job) => showsInApi(job) && programs.includes(job.tag))
  }
  await server.watch(sweepMsOf(round), areRecorded)
  // Only the long trial holds the server to that time. A test must not depend on the machine's speed.
  if (scene.home.env.RETRACE_TEST_PACES) await scene.observed()
  for (const job of unseen) Object.assign(job, { isSeen: true, hasMovedUnseen: false })
}

async function beforeCut(round) {
  await inEach(round.panes, (pane) => pane.account('nothing'))
  const needsWatching = round.panes.some(({ jobs }) => jobs.some(({ isLineKnown }) => !isLineKnown))
  if (needsWatching || round.dice.oneIn(2)) await letServerWatch(round)
  round.cuts += 1
  round.evidence.keep('before a cut')
}

async function locate({ scene, panes }) {
  const records = await scene.panes()
  for (const pane of panes) pane.herdrId = records.find(({ id }) => id === pane.id)?.herdrId
}

/** Asks for a plan and then for the real thing, and holds retrace to both. `meanwhile` comes right after the reply. */
async function recover(round, route, body, meanwhile?) {
  const { scene, panes } = round
  const itemOf = ({ items }, pane) => items.find(({ id }) => id === pane.id)
  const { run, remember: approves, ...unasked } = body
  const checklist = await scene[route]({ ...unasked, dryRun: true })
  const plan = run ? await scene[route]({ ...body, dryRun: true }) : checklist
  const listed = panes.filter((pane) => itemOf(plan, pane))
  for (const pane of listed) await pane.offers().then(() => noteShown(pane, checklist.items))
  noteAll(round, listed, `${route} ${JSON.stringify(body)}`)
  const askedAt = Date.now()
  const reply = await scene[route](body)
  await meanwhile?.()

  for (const pane of panes) pane.herdrId = itemOf(reply, pane)?.herdrId ?? pane.herdrId
  await inEach(panes, async (pane) => {
    const item = itemOf(reply, pane)
    if (item) pane.note(`→ ${item.action} ${JSON.stringify(item.command ?? '')} ${item.reason ?? ''}`)
    await pane.report(judgePlan(itemOf(plan, pane), item))
    if (item?.action !== 'run') return
    if (!tagIn(item.command)) {
      // The log does not show what such a command does, so the pane is given up.
      pane.isSpoilt = true
      return pane.report(judgeOtherCommand(pane, item.command))
    }
    const isPicked = run && itemOf(checklist, pane)?.action !== 'run'
    const promise = { command: item.command, approves: isPicked && approves, isComplete: !meanwhile, askedAt }
    await pane.account(isPicked ? 'any offer' : 'nothing', promise)
  })
  return reply.items
}

async function judgeReturns(round, panes) {
  const { scene, log } = round
  await locate(round)
  const hidden = panes
    .flatMap(({ jobs }) => jobs)
    .filter((job) => job.isHidden && job.cutOffIn === round.cuts)
  const hits = await Promise.all(hidden.map(({ tag }) => round.search(tag)))
  const told = JSON.stringify([await scene.workspaces(), await scene.offers(), hits])
  await inEach(panes, async (pane) => {
    if (!pane.herdrId) throw new Error('The pane did not come back.')
    if (!pane.jobIn('foreground')) await pane.prompt()
    await pane.account('nothing')
    for (const violation of judgeReturn(pane, await pane.offers(), told)) await pane.report(violation)
  })
  for (const run of log.unclaimed()) {
    const pane = round.panes.find(({ herdrId }) => herdrId === run.herdrId)
    if (pane && !pane.isSpoilt) continue
    run.isClaimed = true
    const owner = round.panes.find(({ jobs }) => jobs.some(({ tag }) => tag === run.tag))
    if (owner && !owner.isSpoilt)
      await owner.report({ kind: 'a job ran in another pane', detail: JSON.stringify(run) })
  }
}

export async function closeAndReopen(round) {
  const { scene, server, dice, counts } = round
  const staying = dice.oneOf(round.panes)
  const panes = round.panes.filter((pane) => pane !== staying && !pane.isSpoilt && !dice.oneIn(3))
  await beforeCut(round)
  for (const pane of panes) {
    noteAll(round, [pane], 'close')
    await scene.herdr.call('pane.close', { pane_id: pane.herdrId })
    pane.cutOff({ mustRunAgain: () => !server.trouble })
    pane.herdrId = undefined
    counts.closes += 1
  }
  round.evidence.keep('after the closes')
  await server.recover()
  await scene.inStep()
  for (const pane of panes) await recover(round, 'reopen', { id: pane.id })
  await judgeReturns(round, panes)
}

/** A shutdown sends TERM to the jobs a little before herdr stops. `serve` then exits with 0. */
async function terminateJobs(round) {
  const jobs = round.panes.flatMap((pane) => pane.jobs.filter(isLive))
  const servers = jobs.filter(({ programs }) => programs.includes('serve'))
  await delay(Math.max(0, ...servers.map(({ loggedAt }) => loggedAt + serverAgeMs + 300 - Date.now())))
  for (const { processes } of jobs) round.log.send(processes, 'SIGTERM')
  await delay(round.dice.oneOf([100, 1500]))
}

const endings = {
  'herdr stops': ({ scene }) => scene.herdr.stop(),
  'herdr crashes': ({ scene }) => scene.herdr.crash(),
  'herdr crashes and loses its session': ({ scene: { herdr } }) => herdr.crash().then(herdr.forgetSession),
  shutdown: (round) => terminateJobs(round).then(round.scene.herdr.stop),
}

async function startAgain(round) {
  const { scene, server, dice, counts } = round
  for (const pane of round.panes) pane.herdrId = undefined
  if (server.trouble === 'out of disk' || dice.oneIn(2)) await server.recover()
  if (!server.trouble)
    await until(async () => (await scene.summary()).status === 'offline', 'retrace to miss herdr')
  const isRestoreDue = !(await server.isOnProbation())
  round.evidence.keep('while herdr is down')
  await scene.herdr.start()
  await server.recover()
  await scene.inStep()
  await locate(round)
  counts.reboots += 1
  round.evidence.keep('after the start')
  if (round.setUp.restoresAutomatically) await awaitAutomaticRestore(round, isRestoreDue)
}

/** An automatic restore has no reply, so what it runs is judged as it comes. */
async function awaitAutomaticRestore(round, isDue) {
  const { scene, server, panes } = round
  const askedAt = Date.now()
  const hasWork = async () => (await scene.restore({ dryRun: true })).outcome !== 'nothing'
  // A dry run leaves out what is under way.
  const isDone = async () => !(await hasWork()) && !(await server.isRestoring()) && !(await hasWork())
  noteAll(round, panes, 'wait for auto_restore')
  if (isDue)
    await until(isDone, 'auto_restore', longestRestoreMs).catch(() =>
      panes[0].report({ kind: 'auto_restore did not restore', detail: '' }),
    )
  else await outliveProbation(round)
  await server.watch()
  await locate(round)
  await inEach(panes, async (pane) => {
    if (!pane.herdrId) return
    const isAwaited = isDue && pane.jobs.some(({ mustRunAgain }) => mustRunAgain)
    const isIdle = async () => !isAwaited && round.setUp.prompt.test(await pane.screen())
    await until(async () => pane.unclaimed()[0] ?? isIdle(), 'a run or a prompt').catch(() => {})
    const [run] = pane.unclaimed()
    const job = pane.jobs.findLast(({ tag }) => tag === run?.tag)
    const isWholeLine = job?.isLineKnown && run.name !== 'less'
    await pane.account('nothing', {
      command: isWholeLine ? job.text : run && `${run.name} ${run.tag}`,
      askedAt,
    })
  })
}

/** After a crash herdr goes back to its last save, and retrace leaves it to the user to name what is in doubt. */
async function restoreAll(round) {
  const { scene, dice } = round
  const picks = dice.oneOf([{}, {}, {}, { run: ['all'] }, { run: ['all'], remember: true }])
  for (const { id: lossId } of await scene.losses()) {
    if (!(await scene.losses()).some(({ id }) => id === lossId)) continue
    const items = await recover(round, 'restore', { lossId, ...picks })
    const only = items.filter(({ code }) => code === 'ambiguous').map(({ id }) => id)
    if (only.length > 0) await recover(round, 'restore', { lossId, only })
  }
}

export async function reboot(round) {
  const { scene, server, setUp, dice, panes } = round
  const ending = dice.oneOf(Object.keys(endings))
  const sequel = dice.oneOf(['none', 'none', 'none', 'none', 'reboot', 'crash'])
  await outliveProbation(round)
  await beforeCut(round)
  noteAll(round, panes, ending)
  await endings[ending](round)
  const exitsCleanly = ({ programs }) => ending === 'shutdown' && programs.includes('serve')
  for (const pane of panes) pane.cutOff({ mustRunAgain: (job) => !server.trouble && !exitsCleanly(job) })
  await startAgain(round)

  if (sequel !== 'none') {
    const isAfterReply = sequel === 'crash' && !setUp.restoresAutomatically
    const end = sequel === 'crash' ? scene.herdr.crash : scene.herdr.stop
    await (isAfterReply ? recover(round, 'restore', { run: ['all'] }, end) : end())
    noteAll(round, panes, `${sequel} at once`)
    for (const pane of panes) pane.cutOff({ mustRunAgain: () => !isAfterReply })
    if (isAfterReply) for (const job of panes.flatMap(({ jobs }) => jobs)) job.mustRunAgain = false
    await startAgain(round)
  }
  await restoreAll(round)
  await judgeReturns(round, panes)
  if (dice.oneIn(4)) await recover(round, 'restore', { run: ['all'] })
}
