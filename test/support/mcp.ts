import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { packageRoot } from '../../common/release.js'

export const mcpCommand = [process.execPath, join(packageRoot, 'dist/retrace.js'), 'mcp']

/** The SDK's client of a `retrace mcp` that runs in `cwd`. A refusal's text begins with "Error: ". */
export async function connectAgent(home, { cwd, env = {}, command = mcpCommand, options = {} }) {
  const client = new Client({ name: 'test', version: '1' }, options)
  const [program, ...args] = command
  home.onTeardown(() => client.close())
  await client.connect(
    new StdioClientTransport({ command: program, args, cwd, env: { ...home.env, ...env } }),
  )
  const call = async (name, given = {}, _meta?) => {
    const { content, isError } = await client.callTool({ name, arguments: given, _meta })
    return (isError ? 'Error: ' : '') + content.map(({ text }) => text).join('')
  }
  return { client, call }
}
