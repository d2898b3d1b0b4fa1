import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Command } from 'commander'
import { packageRoot } from '../../common/release.js'
import type * as Bundle from '../mcp/main.js'
import { currentFolder } from './command.js'

export function addAgentCommands(program: Command): void {
  program
    .command('mcp')
    .description('let an agent search and read, as an MCP server')
    .action(async () => {
      const { serveTools } = (await import(
        pathToFileURL(join(packageRoot, 'dist/mcp.js')).href
      )) as typeof Bundle
      serveTools(currentFolder())
    })

  program
    .command('skill')
    .description('print a skill for agents that use the command line')
    .action(() => void process.stdout.write(readFileSync(join(packageRoot, 'plugin/mcp/SKILL.md'))))
}
