import type { Progress } from '../../common/internal.js'
import { locate } from '../../common/locations.js'
import { counted } from '../../common/text.js'
import { callInternal } from '../client/internal.js'
import { createTransport } from '../client/transport.js'

const pollMs = 400

function describe({ toCreate, created, filling, agents }: Progress): string {
  if (toCreate > 0) return `Creating panes: ${created} of ${toCreate}`
  if (filling === 0) return 'Waiting for herdr'
  return `Starting programs in ${counted(filling, 'pane')}${agents > 0 ? `: ${counted(agents, 'agent')} running` : ''}`
}

/** Says how a restore is getting on while it lasts. One that is over before the first poll says nothing. */
export async function withProgress<Result>(
  partition: string,
  work: Promise<Result>,
  show: (line: string) => void,
): Promise<Result> {
  // Not a client that starts the server: a poll must have no effect.
  const send = createTransport(locate())
  const startedAt = performance.now()
  let isOver = false
  const poll = async () => {
    const progress = await callInternal(send, 'progress', { partition }, { statesVersion: false })
    if (!isOver) show(`${describe(progress)} (${Math.floor((performance.now() - startedAt) / 1000)} s)`)
  }
  const timer = setTimeout(
    () =>
      void poll()
        .catch(() => undefined)
        .then(() => isOver || timer.refresh()),
    pollMs,
  )
  try {
    return await work
  } finally {
    isOver = true
    clearTimeout(timer)
  }
}

/** On one line of a terminal, which it leaves empty. A pipe or a log gets none. */
export function withProgressLine<Result>(partition: string, work: Promise<Result>): Promise<Result> {
  const { stderr, env } = process
  if (!stderr.isTTY || env.TERM === 'dumb') return work
  const show = (line: string) => void stderr.write(`\r${line.slice(0, (stderr.columns || 80) - 1)}\x1b[K`)
  return withProgress(partition, work, show).finally(() => show(''))
}
