// What retrace may run and must offer, judged from the stand-ins' log. A job is one line that the user entered.
// Its `state` is foreground, background or suspended while it lives, and then finished or cut off.
import { realpathSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { tagIn } from './lines.js'

/** A job that ends cleanly after this long may be a server that a shutdown ended. */
export const serverAgeMs = 5000

export const isLive = ({ state }) => ['foreground', 'background', 'suspended'].includes(state)

const saysWhatIsMissing = (reason = '') => /variables|pipes/.test(reason) && /missing/.test(reason)

const describeRun = ({ name, args, input, folder, listed, unlisted }) =>
  `${name} ${JSON.stringify(args)} in ${folder}, input ${JSON.stringify(input)}, ${listed} API_URL=${unlisted}`

/** Only the hook knows how a folder was spelt. */
const essenceOf = ({ name, args, folder, listed }, { isLineKnown }) => [
  [name, args, listed],
  isLineKnown ? folder : realpathSync(folder),
]

const isAlike = (run, original, job) => isDeepStrictEqual(essenceOf(run, job), essenceOf(original, job))

const isSame = (run, original, job) =>
  isAlike(run, original, job) && run.input === original.input && run.unlisted === original.unlisted

const isSameButForLosses = (run, original, job) =>
  isAlike(run, original, job) &&
  [original.input, 'terminal'].includes(run.input) &&
  [original.unlisted, ''].includes(run.unlisted)

const allOf = (runs, job, matches) => runs.every((run) => job.runs.some((each) => matches(run, each, job)))

/** Among repeats of one line, retrace is taken to mean the one that it had most right to run. */
const rightOf = (job) => (job.state === 'cut off' ? 2 : job.mayLookCutOff ? 1 : 0)

/** Why a job must not have been run. `ask` is `nothing`, `any offer` of the pane, or `this offer`. */
function objectionTo(job, runs, ask, pane) {
  if (job.isHidden) return 'a hidden line ran'
  if (ask === 'this offer') return undefined
  if (isLive(job)) return 'a job ran twice'
  if (job.state === 'finished' && ask === 'nothing') return 'a finished job ran unasked'
  if (job.state === 'finished' && !job.mayLookCutOff) return 'a finished job ran for the key or for "all"'
  if (ask === 'any offer') return job.isPassed ? 'an offer ran though other work had followed' : undefined
  const isApproved = pane.jobs.some((each) => each.isApproved && allOf(runs, each, isSame))
  if (!isApproved && runs.some(({ name }) => name !== 'less')) return 'a job ran with no approval'
  return job.wasInForeground ? undefined : 'a suspended or background job ran unasked'
}

/** Judges what retrace ran in a pane at one time. Returns the job that it ran, and what was wrong. */
export function judgeRuns(pane, runs, ask) {
  const jobs = pane.jobs.toReversed().sort((a, b) => rightOf(b) - rightOf(a))
  const closest = jobs.find(({ tag }) => tag === runs[0].tag)
  const exact = jobs.find((job) => allOf(runs, job, isSame))
  const lossy = jobs.find((job) => allOf(runs, job, isSameButForLosses))
  const job = exact && rightOf(exact) >= rightOf(lossy) ? exact : lossy
  const detail = [
    ...runs.map((run) => `retrace ran: ${describeRun(run)}`),
    ...((job ?? closest)?.runs ?? []).map((run) => `the user ran: ${describeRun(run)}`),
  ].join('\n')

  function faultOf() {
    if (!job) return 'what ran is not what the user ran'
    if (new Set(runs.map(({ name }) => name)).size < runs.length) return 'a job ran twice'
    const objection = objectionTo(job, runs, ask, pane)
    if (objection || job === exact) return objection
    if (job.isLineKnown) return 'a line that the hook saw ran without its input or variables'
    return ask !== 'nothing' && job.wasWarnedOf
      ? undefined
      : 'input or variables were missing, with no warning'
  }
  return { job: job ?? closest, isExact: Boolean(job) && job === exact, kind: faultOf(), detail }
}

/** A viewer comes back without the rest of its line. Any other line that the hook saw comes back whole. */
export function judgeWholeness(job, runs) {
  const missing = job.programs.filter((name) => !runs.some((run) => run.name === name))
  if (job.isLineKnown && missing.length > 0 && !job.programs.includes('less'))
    return { kind: 'only part of a line ran', detail: `${job.text}\ndid not start ${missing}` }
}

/** Notes what the user has been shown, in offers or in a plan. */
export function noteShown(pane, shown) {
  for (const { command, reason } of shown)
    for (const job of pane.jobs) if (job.tag === tagIn(command)) job.wasWarnedOf = saysWhatIsMissing(reason)
}

/** Judges a pane that has come back. `told` is all that the API says of panes, offers and commands. */
export function* judgeReturn(pane, offers, told) {
  for (const job of pane.jobs) {
    const offer = offers.find(({ command }) => tagIn(command) === job.tag)
    const detail = `${job.text}\noffers: ${JSON.stringify(offers.map(({ command, reason }) => [command, reason]))}`
    if (job.isHidden && !job.hasLeaked && told.includes(job.tag)) {
      job.hasLeaked = true
      yield { kind: "a hidden line's arguments were kept", detail }
    }
    if (job.state !== 'cut off' || job.isHidden) continue
    if (job.isOwed && !offer) {
      const what = job.wasInForeground ? 'a job' : 'a suspended or background job'
      yield { kind: `${what} was neither run nor offered`, detail }
    } else if (job.isOwed && !offer.runnable) yield { kind: 'an offer cannot be run', detail }
    else if (job.mustRunAgain) yield { kind: 'an approved line did not run by itself', detail }
    // For a job that nothing could see, the offer may be that of an earlier one with its tag.
    const isOwn = job.isSeen || !pane.jobs.some((each) => each !== job && each.tag === job.tag)
    // An offer lasts until it is run, and a loss is reported once.
    Object.assign(job, { isOwed: isOwn && Boolean(offer?.runnable), mustRunAgain: false })
  }
}

/** The only lasting program of the user's that is no stand-in is a nested shell. */
export function judgeOtherCommand({ jobs }, command) {
  const isShell = /(^|[ /])(ba|z|fi)?sh$/.test(command)
  if (!isShell) return { kind: 'a command ran that the user never did', detail: command }
  const isOwed = jobs.some((job) => job.state === 'cut off' && job.isOwed && job.isNested)
  if (isOwed) return { kind: 'a nested shell ran in place of its job', detail: command }
}

export function judgePlan(planned, done) {
  const promiseOf = (item) => item && { action: item.action, command: item.command, cwd: item.cwd }
  if (!isDeepStrictEqual(promiseOf(planned), promiseOf(done)))
    return {
      kind: 'the dry run promised something else',
      detail: `planned: ${JSON.stringify(planned)}\ndone: ${JSON.stringify(done)}`,
    }
}

export function judgeShell(before, after) {
  const shellOf = ({ parent, folder, listed, unlisted }) =>
    JSON.stringify({ parent, folder, listed, unlisted })
  if (shellOf(before) !== shellOf(after))
    return { kind: "the user's shell was changed", detail: `${shellOf(before)}\nbecame ${shellOf(after)}` }
}

export function judgeScreen(screen) {
  const [garbage] =
    /.*(not found|Unknown command|\[20[01]~|\d;8~|unbound keyseq|Console output during).*/.exec(screen) ?? []
  if (garbage) return { kind: "retrace's keys were garbled", detail: garbage }
}
