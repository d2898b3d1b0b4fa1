// `retrace mcp`: passes each call of a tool to its route, with what this process knows of its agent.
import { join, resolve } from 'node:path'
import { messageOf } from '../../common/errors.js'
import { packageRoot, version } from '../../common/release.js'
import { currentFolder } from '../cli/command.js'
import { bodyOf, connect, ProblemError } from '../client/client.js'
import { runCached } from './cached-script.js'
import type * as Bundle from './main.js'

/** Codex's sessions share a daemon, so it names the session in each call, as `threadId`. */
function agentFacts({ threadId }: Record<string, unknown> = {}) {
  const { HERDR_SOCKET_PATH: socket, HERDR_PANE_ID: herdrPaneId } = process.env
  const sessionId = typeof threadId === 'string' ? threadId : undefined
  return {
    sessionId,
    agentPid: process.ppid || undefined,
    herdrSocket: socket && resolve(socket),
    herdrPaneId,
  }
}

export function serveMcp(): void {
  const [cwd, client] = [currentFolder(), connect()]
  const { serveTools } = runCached(join(packageRoot, 'dist/mcp.js')) as typeof Bundle
  serveTools(version, async (tool, given, meta) => {
    // Some models give an empty text for what they mean to leave out.
    const entries = Object.entries({ ...given, ...agentFacts(meta), cwd }).filter(([, value]) => value !== '')
    try {
      return await bodyOf(
        client.GET(`/v1/mcp/${tool}`, { params: { query: Object.fromEntries(entries) as never } }),
      )
    } catch (error) {
      const advice = error instanceof ProblemError ? '' : '\nTry again later, or go on without it.'
      return { text: messageOf(error) + advice, isError: true }
    }
  })
  // A call that is under way has nobody left to answer.
  process.stdin.once('end', () => process.stdout.write('', () => process.exit()))
}
