import { readFileSync, statSync } from 'node:fs'
import { createScene } from '../test/support/scene.js'
import { workersIn } from '../test/support/search.js'
import { formats, transcriptOf } from '../test/support/transcripts.js'
import { starter } from './picker.js'
import { delay, inMb, median, ms, ratioRow, timed, withTeardown } from './support.js'

const rounds = 15
const answer = (turn) => `## Step ${turn}

The **limiter** in \`src/limiter.js\` let bursts through — 限制 — because its window was reset at every request.

| Case | Before | After |
| --- | --- | --- |
| A burst of 100 | 100 pass | 10 pass |

\`\`\`js
if (now - window.start > limit.ms) window = { start: now, count: 0 }
\`\`\`

- The tests pass
- Nothing else calls it`

/** Most of a real transcript is tools' results. */
function transcriptWith(home, megabytes) {
  const talk = transcriptOf(home, 'claude')
  const { said, tool } = formats.claude
  for (let turn = 0; statSync(talk.path).size < megabytes * 1e6; turn++) {
    const at = new Date(Date.now() - 1e9 + turn * 1000).toISOString()
    talk.append([
      ...said(talk, 'user', `Go on with step ${turn}`, at),
      ...tool(talk, 'a line of a result\n'.repeat(500), at),
      ...said(talk, 'assistant', answer(turn), at),
    ])
  }
  return talk
}

const peakMb = (pid) => Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024

async function lastPages({ home, retrace, base }, talks) {
  const times = talks.map(() => [])
  for (let round = 0; round < rounds; round++)
    for (const [index, { id }] of talks.entries())
      times[index].push(await timed(() => retrace.get(`${base}/records/${id}/text`)))
  const peak = Math.max(...[await retrace.pid(), ...(await workersIn(home, 'reader'))].map(peakMb))
  return [
    ratioRow('The last page of a 500 MB transcript, against that of a 1 MB one', ...times.map(median), 2),
    {
      measure: 'The peak memory of the server or its reader meanwhile',
      result: inMb(peak),
      target: 'under 150 MB',
      met: peak < 150,
    },
  ]
}

/** Each round has a fresh picker, which has had 300 ms for its preview. A frame begins by hiding the cursor. */
async function reader(scene) {
  const terminal = await starter(scene)
  const [opens, scrolls] = [[], []]
  for (let round = 0; round < rounds; round++) {
    await terminal.press('p Enter', 'tab filter')
    await terminal.press('walrus', 'enter resume').then(() => delay(300))
    opens.push(await terminal.press('C-r', 'esc back'))
    for (const key of [...Array(10).fill('Up'), ...Array(20).fill('PPage')])
      scrolls.push(await delay(30).then(() => terminal.press(key, '[?25l')))
    await terminal.press('C-c', 'ended')
  }
  const row = (measure, times, limit) => {
    const [nearlyAll, slowest] = [0.95, 1].map(
      (share) => times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1],
    )
    const result = `${ms(median(times))}; 95% within ${ms(nearlyAll)}, the slowest of ${times.length} ${ms(slowest)}`
    return { measure, result, target: `within ${limit} ms`, met: slowest <= limit }
  }
  return [
    row("From the key to the reader's first screen, in 500 MB", opens, 100),
    row('A scroll in the reader', scrolls, 16),
  ]
}

export const reading = () =>
  withTeardown(async (t) => {
    const scene = await createScene(t, ['api'], { settings: 'search_transcripts = false' })
    const talks = [transcriptWith(scene.home, 500), transcriptWith(scene.home, 1)]
    for (const [index, { id: sessionId, path: transcriptPath }] of talks.entries()) {
      const report = { agent: 'claude', sessionId, transcriptPath, title: ['walrus', 'narwhal'][index] }
      await scene.retrace.post(`${scene.base}/conversations`, { ...report, herdrPaneId: 'w1:p1' })
    }
    return [...(await lastPages(scene, talks)), ...(await reader(scene))]
  })
