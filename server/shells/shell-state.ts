// What the entries of one shell add up to: its running line, its other jobs and how the last one ended.
import { randomUUID } from 'node:crypto'
import { constants } from 'node:os'
import { shortestServerMs, signalled } from '../model/exits.js'
import type { Variables } from '../model/launch.js'
import type { HookEntry } from './hook-entries.js'
import type { Start } from './starts.js'

/** A suspended or background job. */
export interface ShellJob {
  pid: number
  /** Its program, once that has been seen. */
  name?: string
  /** Absent for one that no line has started, such as a startup file's. */
  start?: Start
  /** That line made no other job. Absent while the line runs. */
  isOnly?: boolean
  /** It has been in the foreground, so it is not something that the line has left behind. */
  wasInForeground?: boolean
  /** When its processes were first missed. Its shell says so only at a prompt, which may be hours later. */
  missedAt?: number
}

export interface ShellState {
  name: string
  takesKeys: boolean
  parent?: number
  cwd: string
  env?: Variables
  isHistoryOff: boolean
  /** One of its lines was hidden, and its terminal may still show that. */
  hasHidden?: boolean
  linesStarted: number
  /** How the last command ended. */
  status: number
  /** Absent at a prompt. */
  running?: Start
  /** The line that was running when the reports broke off, until they go on. */
  lastHeard?: Start
  /** The job that the running line was seen to bring to the foreground. */
  resumedPid?: number
  /**
   * The last job in the foreground that no line is known to have made, such as one of a nested shell without the hook.
   * It is passed once the shell has gone on, unless a signal made it.
   */
  stranger?: { pid: number; isPassed?: boolean }
  ended?: { job: ShellJob & { start: Start }; status: number; at: number; ranMs: number }
  jobs: ShellJob[]
  /**
   * The last jobs to leave that list, of which only one that ended in the foreground has a status. Also the lines that
   * a shutdown may have ended in the middle of a pasted block.
   */
  gone?: { job: ShellJob; at: number; status?: number; isOfBlock?: boolean }[]
}

export const newState = (): ShellState => ({
  name: '',
  takesKeys: false,
  cwd: '/',
  isHistoryOff: false,
  linesStarted: 0,
  status: 0,
  jobs: [],
})

const goneJobsKept = 10

const { SIGTSTP, SIGSTOP, SIGTTIN, SIGTTOU } = constants.signals
/** bash gives 128 for a suspended pipeline whose first command has ended. */
const isSuspension = (status: number) => [0, SIGTSTP, SIGSTOP, SIGTTIN, SIGTTOU].includes(status - 128)

/** A line whose report is missing may have been a hidden one. */
export const unknownStart = (at: number): Start => ({ id: randomUUID(), at, isTimed: false, proof: 'hidden' })

/** The lines whose jobs have not ended. */
export const liveStarts = ({ running, jobs }: ShellState) =>
  [running, ...jobs.map(({ start }) => start)].filter((start) => start !== undefined)

/** Those, and the last ones that have. */
export function allStarts(state: ShellState): Start[] {
  const { lastHeard, ended, gone = [] } = state
  const over = [lastHeard, ended?.job.start, ...gone.map(({ job }) => job.start)]
  return [...liveStarts(state), ...over.filter((start) => start !== undefined)]
}

/** Entries are missing, so the last that was read no longer says what runs. */
export function loseTrack(state: ShellState, at: number): void {
  const { running: start, jobs } = state
  // Its job may have been suspended, and keeps its line if the shell still lists it.
  if (start?.seen?.pid && !jobs.some(({ pid }) => pid === start.seen?.pid))
    jobs.push({ ...start.seen, start, isOnly: true, wasInForeground: true })
  if (start?.proof === 'proven' && !start.does) state.lastHeard = start
  if (state.stranger) state.stranger.isPassed = true
  Object.assign(state, { running: unknownStart(at), resumedPid: undefined, ended: undefined })
}

/** The job that the running line has brought to the foreground, if that is known. */
export function resumedJob({ running, resumedPid, jobs }: ShellState, among = jobs): ShellJob | undefined {
  const seen = jobs.find(({ pid }) => pid === (resumedPid ?? running?.resumes))
  return seen ?? (running?.does === 'fg' && among.length === 1 ? among[0] : undefined)
}

/** Takes in a start or a prompt. Either ends the running line: bash shows no prompt within a pasted block. */
export function advance(state: ShellState, entry: HookEntry, at: number, start?: Start): void {
  const { running, jobs } = state
  const { shell: name, takesKeys, parent, isHistoryOff, status } = entry
  const kept = jobs.filter(({ pid }) => entry.jobs.includes(pid))
  const gone = jobs.filter((job) => !kept.includes(job))
  const added = entry.jobs.filter((pid) => !jobs.some((job) => job.pid === pid))

  if (running && entry.kind === 'prompt') {
    const resumed = resumedJob(state, gone)
    const isOwn =
      !resumed && running.does !== 'fg' && added.length === 0 && (status === 128 || !isSuspension(status))
    const job = isOwn
      ? { pid: running.seen?.pid ?? 0, start: running }
      : gone.find((each) => each === resumed)
    // fish has no clock, so what it reports while no server runs has only a duration.
    const ranMs = Math.max(at - (job?.start?.at ?? at), entry.durationMs ?? 0)
    state.ended = job?.start && { job: { ...job, start: job.start }, status, at, ranMs }
  } else if (start) state.ended = undefined
  if (state.stranger && (start || !signalled.includes(status))) state.stranger.isPassed = true

  const ends = gone.map((job) => ({ job, at, status: job.pid === state.ended?.job.pid ? status : undefined }))
  const isOwnEnd = start && running && !running.does && added.length === 0
  const mayBeCut =
    isOwnEnd && (signalled.includes(status) || (status < 128 && at - running.at > shortestServerMs))
  const ofBlock = mayBeCut
    ? [{ job: { pid: running.seen?.pid ?? 0, start: running }, at, isOfBlock: true }]
    : []
  if (ends.length + ofBlock.length > 0)
    state.gone = [...ofBlock, ...ends, ...(state.gone ?? [])].slice(0, goneJobsKept)
  state.jobs = kept.concat(
    added.map((pid) => ({
      pid,
      start: running,
      isOnly: added.length === 1,
      wasInForeground:
        running?.seen?.pid === pid ||
        isSuspension(status) ||
        (entry.isCurrentStopped && pid === entry.currentJob),
    })),
  )
  Object.assign(state, {
    name,
    takesKeys,
    parent,
    isHistoryOff,
    status,
    running: start,
    lastHeard: undefined,
    resumedPid: undefined,
  })
  // A launch may borrow a shell, which keeps its own folder and variables.
  if (!entry.isGiven) Object.assign(state, { cwd: entry.cwd, env: entry.env })
}

/** Whether running the job's line again gives this job and nothing else. */
export function isWholeLine({ start, isOnly, wasInForeground }: ShellJob): boolean {
  if (isOnly === undefined) return true
  return (
    isOnly && start?.does !== 'fg' && (start?.background ? start.background === 'one' : !!wasInForeground)
  )
}

/** Several jobs of one line each have an id of their own. */
export const startIdOf = (job: ShellJob) =>
  job.start && (isWholeLine(job) ? job.start.id : `${job.start.id}.${job.pid}`)
