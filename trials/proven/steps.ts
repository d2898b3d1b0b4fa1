// What the user does in one pane. Each step says how likely it is now, and a weight of zero rules it out.
import { delay } from '../../bench/support.js'
import { until } from '../../test/support/until.js'
import { tagIn } from './lines.js'
import { isLive, judgeScreen, judgeShell } from './oracle.js'

/** Longer than any of the shells waits for the rest of a key that begins with Esc. */
const escapeMs = 600
/** The server lets a key's command go after this long. */
const longestPressMs = 5000

const probe = async (pane) => (await pane.enter([pane.lines.probe()])).runs[0]

async function enterBuiltin(pane, line) {
  await pane.prompt(await pane.type(line))
}

const changeFolder = (pane) =>
  enterBuiltin(pane, `cd ~/${pane.label}/${pane.dice.oneOf(['', 'real', 'link', 'link'])}`)

function changeProfile(pane) {
  const unset = pane.round.setUp.shell === 'fish' ? 'set -e AWS_PROFILE' : 'unset AWS_PROFILE'
  return enterBuiltin(pane, pane.dice.oneOf(['export AWS_PROFILE=prod', 'export AWS_PROFILE=dev', unset]))
}

/** Once the foreground is free again, the user leaves a nested shell, and looks whether their own is as it was. */
async function backAtPrompt(pane) {
  const { shell, round } = pane
  await pane.prompt()
  if (shell.nested) await enterBuiltin(pane, 'exit')
  shell.nested = undefined
  if (!shell.probed) return
  await pane.report(judgeShell(shell.probed, await probe(pane)))
  shell.probed = undefined
  round.counts.probed += 1
}

async function end(pane, job, isInterrupted) {
  const wasInForeground = job.state === 'foreground'
  pane.note(`${isInterrupted ? 'Ctrl+C ends' : 'finishes:'} ${job.tag}`)
  const send = () => pane.round.log.send(job.processes, isInterrupted ? 'SIGINT' : 'SIGUSR1')
  await (isInterrupted ? pane.press('\x03') : send())
  // dash misses a signal that comes just before it begins to wait.
  const repeating = setInterval(send, 3000)
  await pane.reach(job, 'gone').finally(() => clearInterval(repeating))
  await pane.prompt()
  pane.finish(job, { isInterrupted })
  if (wasInForeground) await backAtPrompt(pane)
}

async function continueJob(pane, line, state) {
  const job = pane.jobIn('suspended')
  const before = await pane.type(line)
  await pane.reach(job, state)
  pane.move(job, state)
  if (state === 'background') await pane.promptBesideJob(before)
}

/** The lines that the user entered, and that are neither running nor waiting to come back. */
const pastLines = ({ jobs }) =>
  jobs.filter(
    ({ tag, programs, wasMeantHidden, isStandIn, text }) =>
      !(wasMeantHidden || isStandIn || programs.includes('probe') || text.endsWith('&')) &&
      jobs.every((job) => job.tag !== tag || job.state === 'finished'),
  )

async function repeat(pane) {
  const { dice, shell, round } = pane
  const lines = pastLines(pane)
  const line = lines.includes(shell.lastLine) ? shell.lastLine : dice.oneOf(lines.slice(-3))
  const isRecalled = line === shell.lastLine && !round.setUp.sharesHistory && !line.text.includes('\n')
  // A block that was typed line by line would be several jobs.
  shell.lastLine = await pane.enter([line], isRecalled ? { keys: '\x1b[A' } : { isPasted: true })
}

async function nest(pane) {
  const nested = pane.dice.oneOf([pane.round.setUp.shell, 'sh'])
  await enterBuiltin(pane, nested === 'sh' ? `env PS1='$ ' sh` : (pane.round.setUp.program ?? nested))
  pane.shell.nested = nested
  await pane.enter([pane.lines.plain()])
}

async function runOffer(pane, { id, command }) {
  const { retrace, base } = pane.round.scene
  const [remember, askedAt] = [!pane.dice.oneIn(3), Date.now()]
  pane.note(`run${remember ? ' and approve' : ''} the offer ${JSON.stringify(command)}`)
  const [item] = (await retrace.post(`${base}/offers/${id}/run`, { remember })).items
  if (item?.action !== 'run')
    return pane.report({ kind: 'an offer was not run when asked', detail: JSON.stringify(item ?? null) })
  await pane.account('this offer', { command, approves: remember, askedAt })
}

const runnableOffers = async (pane) =>
  (await pane.offers()).filter(({ runnable, command }) => runnable && tagIn(command))

async function takeOffer(pane) {
  const offers = await runnableOffers(pane)
  if (offers.length === 0) return
  if (pane.shell.isWorkedIn) pane.shell.probed = await probe(pane)
  await pane.prompt()
  await runOffer(pane, pane.dice.oneOf(offers))
  if (!pane.jobIn('foreground')) await backAtPrompt(pane)
}

/** retrace takes no second request for a pane until it is through with the first. */
const outwaitDoor = ({ round }) =>
  until(async () => !(await round.server.isRestoring()), 'retrace to be through with the key', 60_000)

/** The key has no reply. After Esc, or after other work, it may leave the offer where it is. */
async function pressResume(pane, ask, offers, mustRun) {
  const isAfterEscape = pane.dice.oneIn(3)
  await pane.prompt()
  pane.note(isAfterEscape ? 'Esc, and the resume key' : 'the resume key')
  if (isAfterEscape) await pane.press('\x1b').then(() => delay(escapeMs))
  pane.shell.hadEscape ||= isAfterEscape
  const askedAt = Date.now()
  await pane.round.server.pressResume(pane.herdrId)
  const mayBeLate = Date.now() - askedAt > longestPressMs
  await outwaitDoor(pane)
  const isDue = mustRun && !pane.shell.hadEscape
  // On a busy machine the key's command may end before retrace has, and a program may take seconds to log its start.
  const left = (await pane.offers()).map(({ id }) => id)
  const mayFollow = isDue || mayBeLate || offers.some(({ id }) => !left.includes(id))
  const run = await until(() => pane.unclaimed()[0], 'a run', mayFollow ? 10_000 : 1000).catch(
    () => undefined,
  )
  const { command } = offers.find((offer) => tagIn(offer.command) === run?.tag) ?? {}
  await pane.account(ask, { command, askedAt })
  await outwaitDoor(pane)
  const garbled = judgeScreen(await pane.screen())
  await pane.report(garbled)
  if (garbled) pane.isSpoilt = true
  else if (isDue && !run) await pane.report({ kind: 'the resume key ran nothing', detail: offers[0].command })
}

async function resume(pane) {
  const offers = await pane.offers()
  const isFresh = ({ command, runnable }) =>
    runnable && pane.jobs.some((job) => job.tag === tagIn(command) && job.cutOffIn === pane.round.cuts)
  const mustRun = !pane.shell.isWorkedIn && !pane.shell.hasRun && offers.length > 0 && offers.every(isFresh)
  // The log would not show that the key has started a nested shell.
  if (offers.length > 0 && offers.every(({ command }) => tagIn(command)))
    await pressResume(pane, 'any offer', offers, mustRun)
}

const findable = (pane) =>
  pastLines(pane).filter(({ isLineKnown, mayLookCutOff }) => isLineKnown && !mayLookCutOff)

/** Searches for an earlier line from another folder and profile, and runs it or goes on to other work. */
async function find(pane) {
  const { dice, shell, round } = pane
  const { retrace, base } = round.scene
  const { tag } = dice.oneOf(findable(pane))
  await changeFolder(pane)
  await changeProfile(pane)
  const probed = await probe(pane)
  const hit = (await round.search(tag)).find(({ snippet }) => snippet.includes(tag))
  if (!hit) return
  if (!hit.paneId) return pane.report({ kind: 'a hit has no pane', detail: JSON.stringify(hit) })
  pane.note(`choose the hit for ${tag}`)
  const { offerId } = await retrace.post(`${base}/commands/${encodeURIComponent(hit.id)}/offer`)
  const offer = (await pane.offers()).find(({ id }) => id === offerId)
  if (!offer) throw new Error(`The hit left no offer in its pane: ${JSON.stringify(hit)}`)
  await until(async () => (await pane.screen()).includes(offerId), 'the offer to show', 3000).catch(() => {})
  await pane.prompt()
  shell.probed = probed
  const way = dice.oneOf(['route', 'route', 'key', 'leave'])
  if (way === 'route') await runOffer(pane, offer)
  if (way === 'key') await pressResume(pane, 'this offer', [offer], true)
  if (way !== 'leave') round.counts.found += 1
  if (pane.isSpoilt) return
  const job = pane.jobIn('foreground')
  if (!job) await backAtPrompt(pane)
  else if (dice.oneIn(2)) await end(pane, job, false)
}

function stepsInJob(pane, job) {
  // fish keeps a pipeline that begins with a builtin in its own process group, which Ctrl+Z does not stop.
  const ignoresCtrlZ = pane.round.setUp.shell === 'fish' && job.text.includes('echo ')
  const maySuspend = !pane.shell.nested && !pane.jobIn('suspended') && !ignoresCtrlZ
  const suspend = async () => {
    pane.note('Ctrl+Z')
    await pane.press('\x1a')
    await pane.reach(job, 'suspended')
    pane.move(job, 'suspended')
    pane.shell.newestJob = job
    await backAtPrompt(pane)
  }
  return [
    [4, () => end(pane, job, false)],
    [2, () => end(pane, job, true)],
    [maySuspend && 3, suspend],
  ]
}

function stepsAtPrompt(pane) {
  const { lines, shell, round, jobs } = pane
  const enter = (line) => async () => (shell.lastLine = await pane.enter([line()]))
  const isServed = !round.server.trouble
  const mayContinue = shell.newestJob?.state === 'suspended'
  const hasOffers = isServed && jobs.some(({ state, isOwed }) => state === 'cut off' && isOwed)
  return [
    [8, enter(lines.lasting)],
    [2, enter(lines.quick)],
    [2, () => pane.enter([lines.hidden()])],
    [!round.setUp.isOneRowOnly && 2, () => pane.enter(lines.block(), { isPasted: true })],
    [jobs.filter(isLive).length < 2 && 1, () => pane.enter([lines.background()])],
    [pastLines(pane).length > 0 && (shell.lastLine ? 8 : 2), () => repeat(pane)],
    [1, () => nest(pane)],
    [3, () => changeFolder(pane)],
    [2, () => changeProfile(pane)],
    [mayContinue && 16, () => continueJob(pane, 'fg', 'foreground')],
    [mayContinue && 4, () => continueJob(pane, 'bg', 'background')],
    [pane.jobIn('background') && 2, () => end(pane, pane.jobIn('background'), false)],
    [hasOffers && (shell.isWorkedIn ? 10 : 20), () => takeOffer(pane)],
    [isServed && jobs.length > 0 && (shell.isWorkedIn ? 1 : 12), () => resume(pane)],
    [isServed && findable(pane).length > 0 && 6, () => find(pane)],
  ]
}

/** Takes some steps. Half of the time, a user whose job is running leaves it at that. */
export async function work(pane, most) {
  for (let left = most; left > 0 && !pane.isSpoilt; left--) {
    const job = pane.jobIn('foreground')
    if (job && pane.dice.oneIn(2)) return
    const steps = job ? stepsInJob(pane, job) : stepsAtPrompt(pane)
    pane.round.counts.steps += 1
    await pane.attempt(pane.dice.oneOf(steps.flatMap(([weight, step]) => Array(weight || 0).fill(step))))
  }
}
