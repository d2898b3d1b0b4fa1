import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Command } from 'commander'
import { packageRoot } from '../../common/release.js'
import { serveMcp } from '../mcp/command.js'

export function addAgentCommands(program: Command): void {
  program.command('mcp').description('let an agent search and read, as an MCP server').action(serveMcp)

  program
    .command('skill')
    .description('print a skill for agents that use the command line')
    .action(() => void process.stdout.write(readFileSync(join(packageRoot, 'plugin/mcp/SKILL.md'))))
}
