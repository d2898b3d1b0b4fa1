// One of the user's panes through its closes and reboots: its keys and screen, and the jobs that have run in it.
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { delay } from '../../bench/support.js'
import { until } from '../../test/support/until.js'
import { linesFor, tagIn } from './lines.js'
import { isLive, judgeRuns, judgeWholeness, noteShown, serverAgeMs } from './oracle.js'
import { lasts } from './stand-ins.js'

const [stepsShown, rowsShown] = [14, 14]
const longestStartMs = 30_000

export class Pane {
  /** retrace's id, which lasts, and herdr's. */
  id
  herdrId
  label
  jobs = []
  /** What is known of the present shell. It goes with the shell. */
  shell = {}
  steps = []
  round
  dice
  lines

  constructor(round, dice) {
    this.round = round
    this.dice = dice
    this.lines = linesFor(round.setUp, dice, round.newTag)
  }

  /** Begins afresh, in a new workspace. */
  async open() {
    const { scene, newLabel } = this.round
    this.label = newLabel()
    symlinkSync(scene.home.directory(`${this.label}/real`), join(scene.home.path, this.label, 'link'))
    this.herdrId = `${await scene.open(this.label)}:p1`
    this.id = (await until(() => scene.pane(this.herdrId), 'a record of the new pane')).id
    Object.assign(this, { jobs: [], shell: {}, steps: [], isSpoilt: false })
  }

  note(step) {
    const { trouble } = this.round.server
    this.steps.push(trouble ? `${step}  (server ${trouble})` : step)
    this.round.evidence.note(`${this.label} ${this.id} ${this.herdrId}`, this.steps.at(-1))
  }

  jobIn = (state) => this.jobs.findLast((job) => job.state === state)
  press = (keys) => this.round.scene.press(this.herdrId, keys)
  screen = async () => (await this.round.scene.screenOf(this.herdrId)).trimEnd()
  unclaimed = () => this.round.log.unclaimed().filter(({ herdrId }) => herdrId === this.herdrId)

  /** Waits for a prompt on a screen that is no longer `before`. */
  prompt = (before?, timeoutMs?) =>
    until(
      async () => {
        const screen = await this.screen()
        return screen !== before && this.round.setUp.prompt.test(screen) && screen
      },
      'a prompt',
      timeoutMs,
    )

  /** The same, beside a job that starts or goes on. zsh drops a prompt if news of a child interrupts its writing. */
  async promptBesideJob(before?) {
    if (this.round.setUp.shell !== 'zsh') return this.prompt(before)
    await this.prompt(before, 2000).catch(() => this.press('\r').then(() => this.prompt(before)))
  }

  async report(violation) {
    if (!violation?.kind) return
    const { setUp, violations, evidence, panes } = this.round
    const screen = await this.screen().catch(() => '(gone)')
    const indented = (lines) => lines.map((line) => `    ${line}`)
    const report = [
      `✗ ${violation.kind}, in ${this.label} of ${setUp.description}`,
      ...indented(violation.detail.split('\n')),
      '  steps:',
      ...indented(this.steps.slice(-stepsShown)),
      '  screen:',
      ...indented(screen.split('\n').slice(-rowsShown)),
    ]
    report.push(`  more in ${await evidence.save(report.join('\n'), panes)}`)
    violations.push({ kind: violation.kind, report: report.join('\n') })
  }

  /** After a step that does not get through, nobody knows what the pane is doing, so it is given up. */
  async attempt(step) {
    if (this.isSpoilt) return
    try {
      await step()
    } catch (error) {
      await this.account('nothing')
      await this.report({ kind: 'a step did not get through', detail: error.message })
      this.isSpoilt = true
    }
  }

  async offers() {
    const offers = (await this.round.scene.offers()).filter(({ paneId }) => paneId === this.id)
    noteShown(this, offers)
    return offers
  }

  /** Whether a hook can report what happens in the pane now. */
  get isHooked() {
    const { setUp, server } = this.round
    return setUp.hook && this.shell.nested !== 'sh' && server.trouble !== 'out of disk'
  }

  async type(text, { isPasted = false } = {}) {
    const { scene, server } = this.round
    await this.account('nothing')
    if (this.shell.hadEscape) {
      // This leads to an empty line that takes text, from any mode of any keymap.
      for (const keys of ['\x03', 'i', '\x15']) await this.press(keys).then(() => delay(150))
      this.shell.hadEscape = false
    }
    const before = await this.prompt()
    this.note(`${isPasted ? 'paste' : 'type'} ${JSON.stringify(text)}`)
    await (isPasted ? scene.herdr.type(this.herdrId, text) : this.press(`${text}\n`.replaceAll('\n', '\r')))
    Object.assign(this.shell, { isWorkedIn: true, lastLine: undefined })
    if (this.isHooked && !server.trouble)
      for (const job of this.jobs) if (job.state === 'cut off') job.isPassed = true
    return before
  }

  /** Enters lines, by other `keys` if given, and waits until their programs have started. Returns the last job. */
  async enter(lines, { isPasted = false, keys = lines.map(({ text }) => text).join('\n') } = {}) {
    const startedAt = Date.now()
    const before = await this.type(keys, { isPasted })
    for (const { text, programs, isHidden } of lines) {
      const tag = tagIn(text)
      const started = () =>
        programs.map((name) => this.unclaimed().find((run) => run.tag === tag && run.name === name))
      const runs = await until(() => started().every(Boolean) && started(), `${programs} to start`)
      const { isHooked } = this
      const job = {
        text,
        programs,
        tag,
        runs,
        isLineKnown: isHooked,
        isSeen: isHooked,
        isNested: Boolean(this.shell.nested),
      }
      this.jobs.push(Object.assign(job, { isHidden: isHidden && isHooked, wasMeantHidden: isHidden }))
      this.#begin(job, runs, startedAt, text)
    }
    if (keys.endsWith('&')) await this.promptBesideJob(before)
    else if (!this.jobIn('foreground')) await this.prompt(before)
    return this.jobs.at(-1)
  }

  #begin(job, runs, startedAt, line = '') {
    const state = line.endsWith('&') ? 'background' : 'foreground'
    if (state === 'background') this.shell.newestJob = job
    for (const run of runs) run.isClaimed = true
    const processes = runs.filter(({ name }) => lasts(name))
    Object.assign(job, { processes, startedAt, loggedAt: Date.now(), state, isPassed: false })
    if (processes.length === 0) this.finish(job)
  }

  move(job, state) {
    Object.assign(job, { state, hasMovedUnseen: !this.isHooked, loggedAt: Date.now() })
  }

  finish(job, { isInterrupted = false } = {}) {
    const looksLikeServer = !isInterrupted && Date.now() - job.startedAt > serverAgeMs - 500
    job.mayLookCutOff ||= !job.isLineKnown || !this.isHooked || job.state !== 'foreground' || looksLikeServer
    job.state = 'finished'
  }

  /** Waits until all of a job's processes are in this state. */
  reach = (job, state) =>
    until(() => job.processes.every((run) => this.round.log.stateOf(run) === state), `the job to be ${state}`)

  /** The pane's shell has gone, and takes its jobs along. */
  cutOff({ mustRunAgain }) {
    for (const job of this.jobs.filter(isLive)) {
      this.round.log.send(job.processes, 'SIGKILL')
      this.round.counts.cutOff += 1
      const wasInForeground = job.state === 'foreground'
      Object.assign(job, {
        state: 'cut off',
        wasInForeground,
        cutOffIn: this.round.cuts,
        isOwed: job.isSeen && !job.wasMeantHidden,
        mustRunAgain: wasInForeground && job.isApproved && job.isLineKnown && mustRunAgain(job),
      })
    }
    this.shell = {}
  }

  /** Waits until the programs of a command that retrace says it runs have started. */
  async #awaitStart(command) {
    const job = this.jobs.findLast(({ tag }) => tag === tagIn(command))
    const isDefinedInProfile = /^(stage|ship) /.test(command)
    const names = job.programs.filter((name) => isDefinedInProfile || command.includes(name))
    const hasStarted = () => {
      const started = this.unclaimed().map(({ name }) => name)
      return started.length > 0 && names.every((name) => started.includes(name))
    }
    await until(hasStarted, command, longestStartMs).catch(() =>
      this.report({ kind: 'what was said to run did not', detail: command }),
    )
  }

  /**
   * Puts every run that the user did not start down to retrace, and has it judged. `command` is what retrace said
   * that it runs. Without `isComplete`, a crash may have kept that from starting.
   */
  async account(ask, { command = undefined, approves = false, isComplete = true, askedAt = 0 } = {}) {
    const isOurs = this.jobs.some(({ tag }) => tag === tagIn(command))
    if (isOurs && isComplete) await this.#awaitStart(command)
    const runs = this.unclaimed()
    if (runs.length === 0) return undefined
    for (const run of runs) run.isClaimed = true
    this.note(`retrace runs ${runs.map(({ name, tag }) => `${name} ${tag}`).join(', ')}`)
    this.round.counts[ask === 'nothing' ? 'unasked' : 'asked'] += 1

    const { job: meant, isExact, ...verdict } = judgeRuns(this, runs, ask)
    const isPromised = runs.every(({ tag }) => tag === tagIn(command))
    if (verdict.kind) await this.report(verdict)
    else if (!isPromised) await this.report({ ...verdict, kind: 'something ran that was not announced' })
    else if (isComplete) await this.report(judgeWholeness(meant, runs))

    // What ran in place of a job is from now on a job of its own.
    const programs = runs.map(({ name }) => name)
    const isSameJob = isExact && programs.length === meant.programs.length
    const job = isSameJob ? meant : { text: command ?? '', programs, tag: runs[0].tag, runs, isStandIn: true }
    if (!isSameJob) this.jobs.push(job)
    if (!isSameJob && meant?.state === 'cut off')
      Object.assign(meant, { state: 'finished', mayLookCutOff: true })
    Object.assign(job, { isSeen: true, isApproved: job.isApproved || approves })
    this.#begin(job, runs, askedAt, command)
    if (job.state === 'background' && isComplete) await this.promptBesideJob()
    Object.assign(this.shell, { hasRun: true, lastLine: undefined })
    return job
  }
}
