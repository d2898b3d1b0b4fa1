import { TokenBucket } from '../timing/token-bucket.js'
import { messageIn, type Connections, type HerdrMessage, type Stream } from './connection.js'
import { HerdrUnavailable } from './errors.js'

export type HerdrEvent = { at: number } & (
  | { type: 'focus' | 'close' | 'exit' | 'removal'; herdrId: string }
  | { type: 'change'; started?: { terminalId: string; cwd: string } }
)

/** Twice what herdr can send: the 512 events that it keeps, ten times a second. A long line counts as several. */
const mostLinesPerSecond = 10_240
const usualLineLength = 2048
/** Of more lines than this in one read, a repeated one counts only at its last place. That keeps the order of visits. */
const mostLinesWithRepeats = 128
const longestShiftMs = 512
const longestId = 100
const longestPath = 4096

/** Events that name one thing, with the field that names it. Every focus change includes `pane.focused`. */
const naming = {
  'workspace.closed': { type: 'close', field: 'workspace_id' },
  'worktree.removed': { type: 'removal', field: 'workspace_id' },
  'tab.closed': { type: 'close', field: 'tab_id' },
  'pane.closed': { type: 'close', field: 'pane_id' },
  'pane.exited': { type: 'exit', field: 'pane_id' },
  'pane.focused': { type: 'focus', field: 'pane_id' },
} as const

/** Events that only say it is time to look. */
const changes = [
  ...['created', 'updated', 'renamed', 'moved', 'reordered'].map((verb) => `workspace.${verb}`),
  ...['created', 'renamed', 'moved'].map((verb) => `tab.${verb}`),
  ...['created', 'moved', 'agent_detected'].map((verb) => `pane.${verb}`),
  ...['created', 'opened'].map((verb) => `worktree.${verb}`),
  'layout.updated',
]

// Within a pass herdr delivers in the order subscribed, so a close comes before the hop that it forces.
const subscriptions = [...changes, ...Object.keys(naming)].map((type) => ({ type }))

function startIn(data: unknown) {
  const { terminal_id: terminalId, cwd } = ((data as HerdrMessage | null | undefined)?.pane ??
    {}) as HerdrMessage
  const isId = typeof terminalId === 'string' && terminalId.length <= longestId
  return isId && typeof cwd === 'string' && cwd.length <= longestPath ? { terminalId, cwd } : undefined
}

/** A line that cannot be read may have been any event, so it too says that it is time to look. */
function eventIn({ event, data }: HerdrMessage): HerdrEvent {
  // Subscribed to with a dot, delivered with an underscore.
  const name = typeof event === 'string' ? event.replace('_', '.') : ''
  const at = Date.now()
  if (name === 'pane.created') return { type: 'change', at, started: startIn(data) }
  if (!Object.hasOwn(naming, name)) return { type: 'change', at }
  const { type, field } = naming[name as keyof typeof naming]
  const herdrId = (data as HerdrMessage | null | undefined)?.[field]
  const isId = typeof herdrId === 'string' && herdrId !== '' && herdrId.length <= longestId
  return isId ? { type, herdrId, at } : { type: 'change', at }
}

/** Resolves when herdr has acknowledged. `ended` resolves with the reason once the stream is over. */
export async function subscribe(connections: Connections, onEvent: (event: HerdrEvent) => void) {
  const method = 'events.subscribe'
  const lines = new TokenBucket({ reserve: mostLinesPerSecond, perSecond: mostLinesPerSecond })
  // From 0.9.2 many events arrive in one millisecond. Reopen orders closes by their time, so each end gets its own.
  let lastEndAt = 0
  const inOrder = (event: HerdrEvent): HerdrEvent => {
    if (event.type === 'focus' || event.type === 'change') return event
    lastEndAt = Math.min(Math.max(event.at, lastEndAt + 1), event.at + longestShiftMs)
    return { ...event, at: lastEndAt }
  }
  const onLines = (all: string[]) => {
    if (!lines.take(all.reduce((sum, line) => sum + Math.ceil((line.length + 1) / usualLineLength), 0)))
      throw new HerdrUnavailable('herdr flooded its event stream.')
    const kept = all.length > mostLinesWithRepeats ? [...new Set(all.reverse())].reverse() : all
    for (const line of kept) onEvent(inOrder(eventIn(messageIn(method, line))))
  }
  let onEnd!: Stream['onEnd']
  const ended = new Promise<Error>((resolve) => (onEnd = resolve))
  const result = await connections.request(
    method,
    { subscriptions },
    { routine: true, stream: { onLines, onEnd } },
  )
  if ((result as HerdrMessage).type !== 'subscription_started')
    throw new HerdrUnavailable(`herdr did not acknowledge ${method} as expected.`)
  return { ended }
}
