// The bundle with the SDK. It imports nothing of Node's, so that it can run as a script whose compiled code is kept.
import { McpServer } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { instructions, tools } from './tools.js'

export type CallTool = (
  tool: keyof typeof tools,
  given: object,
  meta?: Record<string, unknown>,
) => Promise<{ text: string; isError?: boolean }>

const annotations = { readOnlyHint: true, openWorldHint: false }
const options = { capabilities: { tools: { listChanged: false } }, instructions }

export function serveTools(version: string, call: CallTool): void {
  const createServer = () => {
    const server = new McpServer({ name: 'retrace', version }, options)
    for (const name of ['search', 'show', 'unread'] as const)
      server.registerTool(name, { ...tools[name], annotations }, async (given, { mcpReq }) => {
        const { text, isError } = await call(name, given, mcpReq._meta)
        return { content: [{ type: 'text', text }], isError }
      })
    return server
  }
  serveStdio(createServer, { onerror: (error) => console.error(`retrace: ${error.message}`) })
}
