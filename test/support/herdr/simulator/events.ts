import { refuse } from './errors.js'

const RING_SIZE = 512
const PASS_MS = 100
const SUBSCRIBABLE = Object.entries({
  workspace: 'created updated metadata_updated renamed moved reordered closed focused',
  worktree: 'created opened removed',
  tab: 'created closed focused renamed moved',
  pane: 'created closed updated focused moved exited agent_detected',
  layout: 'updated',
}).flatMap(([subject, changes]) => changes.split(' ').map((change) => `${subject}.${change}`))
// Accepted for one named pane, but never sent: no simulated pane scrolls or changes its status.
const PER_PANE = ['pane.agent_status_changed', 'pane.output_matched', 'pane.scroll_changed']

export const dottedName = (event) => event.replace('_', '.')

export function checkSubscriptions(subscriptions) {
  for (const { type, pane_id } of subscriptions) {
    if (SUBSCRIBABLE.includes(type) || (PER_PANE.includes(type) && pane_id)) continue
    refuse('invalid_request', `invalid request: cannot subscribe to \`${type}\``)
  }
}

/** One ring for all events, which each entry of each subscription reads at its own pace. */
export class EventHub {
  subscribers = new Set()
  holds = new Set()
  #quirks
  #ring = []
  #entries = new WeakMap()
  #lastSequence = 0

  constructor(quirks) {
    this.#quirks = quirks
  }

  publish(envelope) {
    const line = `${JSON.stringify(envelope)}\n`
    this.#ring.push({ sequence: ++this.#lastSequence, type: dottedName(envelope.event), line })
    if (this.#ring.length > RING_SIZE) this.#ring.shift()
  }

  /** Whether every subscriber has been sent all that has happened. */
  get isDrained() {
    return [...this.subscribers].every((socket) =>
      this.#entries.get(socket).every(({ cursor }) => cursor === this.#lastSequence),
    )
  }

  forget() {
    this.#ring = []
  }

  subscribe(socket, requestId, subscriptions) {
    if (socket.destroyed) return
    const cursor = this.#quirks.replaysEvents ? 0 : this.#lastSequence
    const entries = subscriptions.map(({ type }) => ({ type, cursor }))
    const pass = () => this.holds.size === 0 && socket.writable && this.#deliver(socket, requestId, entries)
    const timer = setInterval(pass, PASS_MS)
    this.subscribers.add(socket)
    this.#entries.set(socket, entries)
    socket.on('close', () => {
      clearInterval(timer)
      this.subscribers.delete(socket)
    })
    pass()
  }

  #deliver(socket, id, entries) {
    const { eventsPerPass, reportsLostEvents } = this.#quirks
    for (const entry of entries) {
      if (reportsLostEvents && entry.cursor + 1 < this.#ring[0]?.sequence) {
        const error = { code: 'events_lost', message: 'the subscriber fell behind; subscribe again' }
        socket.end(`${JSON.stringify({ id, error })}\n`)
        return
      }
      const pending = this.#ring.filter(
        ({ type, sequence }) => type === entry.type && sequence > entry.cursor,
      )
      const batch = pending.slice(0, eventsPerPass)
      for (const { line } of batch) socket.write(line)
      entry.cursor = batch.length < pending.length ? batch.at(-1).sequence : this.#lastSequence
    }
  }
}
