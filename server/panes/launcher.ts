// The one way to start a launch in a pane. A launch is put in a ticket, and the shell takes that ticket by itself:
//
// - A new pane's shell takes it at its first prompt, led there by variables in its environment. No key is sent,
//   except that fish asks for the private key below.
// - A shell with the hook takes it on a private key, and only while its input line is empty.
// - Any other shell is sent one short line that names the ticket, and only if the screen ends in a bare prompt.
import { randomBytes } from 'node:crypto'
import { rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { Variables } from '../model/launch.js'
import { openPane } from '../model/tree.js'
import { withoutEchoesOf } from '../search/text/echo.js'
import type { Session } from '../sessions/session.js'
import { endsInBarePrompt, ownPartOf } from '../shells/bare-prompt.js'
import type { Order, scriptOutcomes, Terms } from '../shells/launch-script.js'
import { launchText } from '../shells/launch-text.js'
import { isTaken, readOccupant, waitForIdle, type Occupant } from '../shells/occupant.js'
import { readsScripts } from '../shells/quote.js'
import { showAbovePrompt } from '../shells/show-above-prompt.js'
import { canBeNamedIn, Ticket } from '../shells/ticket.js'
import { variablesOf } from '../platform/inspect.js'
import type { ForgettingIntent, Store } from '../store/forgetting.js'
import { KeyedQueue } from '../timing/keyed-queue.js'
import { pollUntil } from '../timing/poll.js'
import { approachTo, isExact, type Approaching } from './approach.js'
import { longestCallerExitMs } from './caller.js'

/**
 * Besides the script's own outcomes: `unready` is a shell that showed no prompt, `untypable` one that cannot be sent the
 * line, and `in_use` one that is the user's, and so was not given the folder and variables of an order that runs nothing.
 */
export type LaunchOutcome =
  (typeof scriptOutcomes)[number] | 'gone' | 'busy' | 'unready' | 'untypable' | 'in_use'

/** A launch on its way to one pane. */
export interface Delivery extends Approaching {
  /** Issued before the pane was created. */
  ticket?: Ticket
  patienceMs?: number
  /** Called once if the shell keeps the launch waiting, as one does that asks a question at its start. */
  onWaiting?: () => void
}

const defaultPatienceMs = 300_000
const waitingAfterMs = 8000
/** For this long, a request still counts as just made. */
const justAskedMs = 60_000
const slowestAnswerMs = 3000
/** Activating a conda environment takes seconds. */
const slowestScriptMs = 30_000
/** A shell that has shown its prompt for this long, and has left its ticket, will not take it by itself. */
const unclaimedAfterMs = 200
const typedAheadMs = 80

/**
 * Ctrl+Alt+Shift with F12 and F11. bash's hook turns the second into Enter, or into nothing. The Ctrl+^ before them
 * is for a key that waits for another, such as Esc, Ctrl+X or Ctrl+V, which would take the first byte of ours.
 */
const privateKey = (shell?: string) => `\x1e\x1b[24;8~${shell === 'bash' ? '\x1b[23;8~' : ''}`
/** The space ends a key that waits for another. `i` leaves vi's command state, and is erased anywhere else. */
const toPlainTyping = ' i\x7f'

export class Launcher implements Store {
  /** What is to happen in an idle shell before it is sent anything. */
  atPrompt: (session: Session, paneId: string) => Promise<void> = async () => undefined
  readonly #folder: string
  readonly #listed: string[]
  readonly #turns = new KeyedQueue()
  /** The latest delivery to each pane. An earlier one gives way to it. */
  readonly #latest = new Map<string, Delivery>()
  readonly #calledOff = new WeakSet<Delivery>()

  constructor(folder: string, listedVariables: string[]) {
    this.#listed = listedVariables
    this.#folder = folder
    // Nobody follows an earlier server's tickets, so none of them may run.
    rmSync(folder, { recursive: true, force: true })
  }

  /** A ticket for a pane that is about to be created, and the variables to create the pane with. */
  issue(session: Session, order: Order): { ticket: Ticket; env: Variables } {
    const ticket = this.#ticket(order, this.#terms(order, false, isExact(order) ? [] : undefined))
    const shell = session.recorder.foregrounds.usualShell() ?? basename(process.env.SHELL ?? '')
    return { ticket, env: ticket.envFor(shell) }
  }

  isAtWorkIn({ partition }: Session, paneId: string): boolean {
    return this.#latest.has(`${partition.uid} ${paneId}`)
  }

  /** Why a delivery to an open pane would not get through, if that can be known beforehand. It changes nothing. */
  async foresee(session: Session, occupant: Occupant, delivery: Delivery) {
    const { is, foreground } = occupant
    const isShellKnown = is === 'shell' || is === 'idle' || (delivery.followsCaller && foreground?.hook)
    if (!isShellKnown) return undefined
    const { outcome } = await this.#approach(session, occupant, delivery, Date.now())
    return outcome === 'ready' ? undefined : outcome
  }

  /** A waiting launch of a forgotten command or pane is called off, and the others show no echo of the command. */
  async forget({ paneIds, commands }: ForgettingIntent): Promise<void> {
    for (const [key, delivery] of this.#latest) {
      const [, paneId = ''] = key.split(' ')
      const { order, ticket } = delivery
      const isDoomed =
        paneIds.includes(paneId) || commands.some(({ line }) => line === launchText(order.launch))
      order.notice &&= withoutEchoesOf(order.notice, commands, paneId)
      if (isDoomed && (ticket?.withdraw() ?? true)) {
        this.#calledOff.add(delivery)
        ticket?.remove()
      } else if (order.notice?.length && commands.length > 0) ticket?.replaceNotice(order.notice)
    }
  }

  async start(session: Session, paneId: string, delivery: Delivery): Promise<LaunchOutcome> {
    const key = `${session.partition.uid} ${paneId}`
    this.#latest.set(key, delivery)
    const waiting = setTimeout(() => delivery.onWaiting?.(), delivery.followsCaller ? 0 : waitingAfterMs)
    try {
      return await this.#turns.take(key, () =>
        this.#deliver(session, paneId, delivery, () => this.#latest.get(key) !== delivery),
      )
    } finally {
      clearTimeout(waiting)
      delivery.ticket?.remove()
      if (this.#latest.get(key) === delivery) this.#latest.delete(key)
    }
  }

  async #deliver(
    session: Session,
    paneId: string,
    delivery: Delivery,
    isOvertaken: () => boolean,
  ): Promise<LaunchOutcome> {
    const { ticket, patienceMs = defaultPatienceMs } = delivery
    const askedAt = Date.now()
    const isClaimed = () => ticket !== undefined && ticket.state !== 'waiting'
    if (ticket?.order.isHeld) ticket.release()
    let first: Occupant | undefined

    for (let isOver = false; !isOver; isOver = isOvertaken() || Date.now() - askedAt > patienceMs) {
      // Watching the ticket costs herdr nothing, and the longer a shell takes the less often herdr is asked.
      const pauseMs = Math.min(2000, (Date.now() - askedAt) / 4 + (ticket ? 400 : 0))
      await pollUntil(pauseMs, async () => isClaimed() || isOvertaken(), Boolean, 40)
      if (isClaimed()) break
      const pane = openPane(session.partition.records.data, paneId)
      if (!pane || this.#calledOff.has(delivery)) return 'gone'
      const occupant = await waitForIdle(session, pane.herdrId, {
        patienceMs: unclaimedAfterMs * 2,
        steadyMs: ticket ? unclaimedAfterMs : 0,
        givesUpOn: (occupant) => isClaimed() || isTaken(occupant),
      })
      if (occupant.is === 'gone' || occupant.is === 'failed' || this.#calledOff.has(delivery)) return 'gone'
      // A program in a new pane belongs to the shell's startup files, and will end.
      const willEnd = ticket ?? (delivery.followsCaller && Date.now() - askedAt < longestCallerExitMs)
      if (occupant.is === 'program' && !willEnd) return 'busy'
      // The user has gone on to other work, after which the launch would come as a surprise.
      if (
        delivery.order.runs &&
        !ticket &&
        (await hasStartedLineSince(session, (first ??= occupant), occupant))
      )
        return 'busy'
      if (occupant.is === 'idle' && (ticket?.withdraw() ?? true)) {
        await this.atPrompt(session, paneId)
        return this.#sendTo(session, pane.id, occupant, delivery, askedAt)
      }
    }
    if (!ticket || ticket.withdraw()) return 'unready'
    return outcomeOf(ticket, session, paneId)
  }

  async #sendTo(
    session: Session,
    paneId: string,
    occupant: Occupant,
    delivery: Delivery,
    askedAt: number,
    triesLeft = 3,
  ): Promise<LaunchOutcome> {
    const { commands } = session.herdr
    const { pane, foreground = {} } = occupant
    const { shell = '', hook } = foreground
    const order = { ...delivery.order, isHeld: false }
    const herdrId = pane?.herdrId ?? ''
    const { way, outcome: known, isBorrowed } = await this.#approach(session, occupant, delivery, askedAt)
    const onlyShow = async (outcome: LaunchOutcome) => {
      await show(session, occupant, order.notice)
      return outcome
    }
    if (!way) return onlyShow(known)

    // Of a launch that knows only what it added, the rest is what herdr gave the pane.
    const given = isExact(order)
      ? []
      : isBorrowed && (await variablesOf(foreground.shellPid ?? 0, this.#listed))
    // The /bin/sh that runs the script for another kind of shell is no shell of the user's.
    const terms = this.#terms(order, isBorrowed && readsScripts(shell), given || undefined)
    // The screen is read once more, so that as little time as possible lies between that and the keys.
    const screen = await session.herdr.screen(herdrId)
    // The user may have begun a line since the shell was found idle. One in use may also have a job that prints on and on.
    if (ownPartOf(screen) !== ownPartOf(occupant.screen) && (!isBorrowed || triesLeft > 0)) {
      const now = await waitForIdle(session, herdrId, { patienceMs: unclaimedAfterMs * 2 })
      return now.is === 'idle' && triesLeft > 0
        ? this.#sendTo(session, paneId, now, delivery, askedAt, triesLeft - 1)
        : onlyShow('typed')
    }
    if (way === 'line' && !endsInBarePrompt(screen)) return onlyShow('typed')
    const ticket = this.#ticket(order, terms, way === 'key' ? String(hook?.pid) : undefined)
    try {
      await commands.sendKeys(herdrId, way === 'key' ? privateKey(shell) : toPlainTyping)
      if (way === 'line') await commands.enter(herdrId, ticket.lineFor(shell))
      await pollUntil(slowestAnswerMs, async () => ticket.state !== 'waiting', Boolean, 40)
      const outcome = ticket.withdraw() ? await onlyShow('typed') : await outcomeOf(ticket, session, paneId)
      return known ?? outcome
    } finally {
      ticket.remove()
    }
  }

  #approach(session: Session, occupant: Occupant, delivery: Delivery, askedAt: number) {
    return approachTo(session, occupant, {
      ...delivery,
      isAskedFor: delivery.isAskedFor && Date.now() - askedAt < justAskedMs,
      isNewPane: delivery.ticket !== undefined,
      canBeSentLine: canBeNamedIn(occupant.foreground?.shell ?? '', this.#folder),
    })
  }

  /** With `given`, every listed variable is the launch's, or else the given one, or else not set. */
  #terms({ launch }: Order, isBorrowed: boolean, given?: Iterable<[string, string]>): Terms {
    const others = given ? [...this.#listed.map((name) => [name, undefined] as const), ...given] : []
    const variables = { ...Object.fromEntries<string | undefined>(others), ...launch.env }
    return { cwd: launch.cwd, variables, isBorrowed }
  }

  /** A hook looks for a ticket under its shell's pid. */
  #ticket(order: Order, terms: Terms, name = `t${randomBytes(4).toString('hex')}`): Ticket {
    return new Ticket(join(this.#folder, name), order, terms)
  }
}

/** A look that finds a shell idle has counted its lines before that, so they are counted again. */
async function hasStartedLineSince(session: Session, first: Occupant, last: Occupant): Promise<boolean> {
  const linesOf = ({ foreground }: Occupant) => foreground?.hook?.linesStarted
  if (first === last || last.is !== 'idle') return false
  return (linesOf(await readOccupant(session, last.pane?.herdrId ?? '')) ?? 0) > (linesOf(first) ?? Infinity)
}

/** For a ticket that a shell has taken. A script that ends without an outcome was interrupted by the user. */
async function outcomeOf(
  ticket: Ticket,
  { herdr, partition }: Session,
  paneId: string,
): Promise<LaunchOutcome> {
  const herdrId = () => openPane(partition.records.data, paneId)?.herdrId
  const stateAfter = (...passing: Ticket['state'][]) =>
    pollUntil(
      slowestScriptMs,
      async () => ticket.state,
      (state) => !passing.includes(state) || !herdrId(),
      20,
    )
  if ((await stateAfter('waiting', 'taken')) === 'asking') {
    // A line that was typed ahead runs within this time. The key must not reach its program.
    await delay(typedAheadMs)
    const asking = ticket.state === 'asking' && herdrId()
    if (asking) await herdr.commands.sendKeys(asking, privateKey('fish'))
    await stateAfter('asking')
  }
  const { state } = ticket
  if (state !== 'waiting' && state !== 'taken' && state !== 'asking') return state
  return herdrId() ? 'typed' : 'gone'
}

/** Failing to show something is no reason to fail a launch. */
async function show({ herdr }: Session, { pane, foreground }: Occupant, lines: string[] = []): Promise<void> {
  const pid = foreground?.hook?.pid ?? foreground?.shellPid
  if (!pane || !pid || lines.length === 0) return
  await herdr
    .screen(pane.herdrId)
    .then((screen) => showAbovePrompt(pid, lines, screen))
    .catch(() => undefined)
}
