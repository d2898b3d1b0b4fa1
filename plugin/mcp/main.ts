// `retrace mcp`: passes each call of a tool to its route, with what this process knows of its agent.
import { resolve } from 'node:path'
import { McpServer } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { messageOf } from '../../common/errors.js'
import { version } from '../../common/release.js'
import { bodyOf, connect, ProblemError } from '../client/client.js'
import { instructions, tools } from './tools.js'

const annotations = { readOnlyHint: true, openWorldHint: false }

/** Codex's sessions share a daemon, so it names the session in each call, as `threadId`. */
function agentFacts(cwd: string, { threadId }: Record<string, unknown> = {}) {
  const { HERDR_SOCKET_PATH: socket, HERDR_PANE_ID: herdrPaneId } = process.env
  const sessionId = typeof threadId === 'string' ? threadId : undefined
  return {
    cwd,
    sessionId,
    agentPid: process.ppid || undefined,
    herdrSocket: socket && resolve(socket),
    herdrPaneId,
  }
}

async function ask(tool: keyof typeof tools, given: Record<string, string | number | boolean | undefined>) {
  // Some models give an empty text for what they mean to leave out.
  const entries = Object.entries(given).filter(([, value]) => (value ?? '') !== '')
  const query = Object.fromEntries(entries) as never
  try {
    const { text } = await bodyOf(connect().GET(`/v1/mcp/${tool}`, { params: { query } }))
    return { content: [{ type: 'text' as const, text }] }
  } catch (error) {
    const advice = error instanceof ProblemError ? '' : '\nTry again later, or go on without it.'
    return { content: [{ type: 'text' as const, text: messageOf(error) + advice }], isError: true }
  }
}

export function serveTools(cwd: string): void {
  serveStdio(
    () => {
      const server = new McpServer(
        { name: 'retrace', version },
        { capabilities: { tools: { listChanged: false } }, instructions },
      )
      for (const name of ['search', 'show', 'unread'] as const)
        server.registerTool(name, { ...tools[name], annotations }, (given, { mcpReq }) =>
          ask(name, { ...given, ...agentFacts(cwd, mcpReq._meta) }),
        )
      return server
    },
    { onerror: (error) => console.error(`retrace: ${error.message}`) },
  )
  // A call that is under way has nobody left to answer.
  process.stdin.once('end', () => process.stdout.write('', () => process.exit()))
}
