import { usesProc } from '../server/platform/proc.js'
import { createAgentScene } from '../test/server/features/conversations/scene.js'
import { exchange } from '../test/support/retrace.js'
import { familyCpuMs, residentMb } from '../trials/usage.js'
import { startBareFastify } from './bare-fastify.js'
import { createWithPlainCalls, largeSession } from './large-session.js'
import { delay, inMb, ratioRow, withTeardown } from './support.js'

const warmUpMs = 20_000
const windowMs = 60_000
const agents = 25

async function cpuRow(measure, pid) {
  await delay(warmUpMs)
  const before = familyCpuMs(pid)
  await delay(windowMs)
  const percent = ((familyCpuMs(pid) - before) / windowMs) * 100
  return {
    measure: `${measure}${usesProc ? '' : ', without /proc'}: CPU`,
    result: `${percent.toFixed(2)}% of a core`,
    target: 'under 1%',
    met: percent < 1,
  }
}

async function withShells(t) {
  const scene = await createAgentScene(t, [])
  // The server is to be the one that a hook starts, with no history of building this session.
  await scene.retrace.stop()
  await createWithPlainCalls(scene.herdr, largeSession(scene.home))
  await scene.link()
  await scene.retrace.cli(['endpoint'])
  await scene.inStep()
  return scene
}

async function withPrograms(t) {
  const scene = await withShells(t)
  const paneIds = await scene.paneIds()
  for (const paneId of paneIds.slice(agents)) await scene.herdr.type(paneId, 'sleep 1000')
  await Promise.all(
    paneIds.slice(0, agents).map((paneId) => scene.startAgent(paneId, `session-${paneId.replace(':', '')}`)),
  )
  return scene
}

/** With `RETRACE_NO_PROC=1` it measures the way that macOS takes. The two sessions idle side by side. */
export const idle = () =>
  withTeardown(async (t) => {
    const [shells, programs] = [await withShells(t), await withPrograms(t)]
    const pid = await shells.retrace.pid()
    const bare = await startBareFastify(shells.home)
    await exchange({ socketPath: bare.socketPath }, 'GET', '/')

    const [shellsRow, programsRow] = await Promise.all([
      cpuRow('Idle with 100 shells', pid),
      cpuRow(`Idle with ${agents} agents and ${100 - agents} other programs`, await programs.retrace.pid()),
    ])
    const memoryRow = ratioRow(
      'Its memory, against bare Fastify',
      residentMb(pid),
      residentMb(bare.pid),
      1.5,
      inMb,
    )
    return [shellsRow, memoryRow, programsRow]
  })
