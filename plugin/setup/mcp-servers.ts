// Has each agent's own command add and remove retrace among its MCP servers. The agent's files are only read.
import { existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parse } from 'smol-toml'
import { codeOf } from '../../common/errors.js'
import type { KnownAgent, McpCommands } from '../../common/internal.js'
import type { Locations } from '../../common/locations.js'
import { accountsOf, isOnPath, knownAgents } from './accounts.js'
import { runProgram } from './run-program.js'

/** One account's list of servers. */
export interface ServerList extends Omit<McpCommands, 'usualFile'> {
  agent: string
  variable: string
  /** Absent for the usual account, which the agent finds without the variable. */
  account?: string
}

const longestRunMs = 60_000

/** What the agents run. It carries the variables that lead to the data folder, since Codex passes on only a few. */
export const mcpScriptFile = ({ home }: Locations) => join(home, 'mcp-command')

function listsOf(locations: Locations, known: KnownAgent): ServerList[] {
  const {
    agent,
    accountVariable: variable,
    mcp,
    accounts: [usual = ''],
  } = known
  if (!mcp) return []
  const { file, usualFile = file, ...commands } = mcp
  const chosen = process.env[variable]
  const others = [
    ...accountsOf(locations, known).filter((each) => each !== usual),
    ...(chosen ? [resolve(chosen)] : []),
  ]
  const hasUsual = existsSync(usual) || others.length === 0
  return [
    ...(hasUsual ? [{ ...commands, agent, variable, file: join(usual, usualFile) }] : []),
    ...others.map((account) => ({ ...commands, agent, variable, account, file: join(account, file) })),
  ].filter((each, index, all) => all.findIndex(({ file }) => file === each.file) === index)
}

/** Of the agents that are installed, or have been used. */
export async function findServerLists(locations: Locations): Promise<ServerList[]> {
  const lists = (await knownAgents(locations)).flatMap((known) => listsOf(locations, known))
  return lists.filter(({ agent, file }) => isOnPath(agent) || existsSync(file))
}

const withoutComments = (json: string) => json.replace(/("(?:\\.|[^"\\])*")|\/\/.*|\/\*[^]*?\*\//g, '$1')

/** Whose is the server called retrace in that list. */
export function entryIn(
  locations: Locations,
  { file, table }: ServerList,
): 'none' | 'ours' | 'theirs' | 'unreadable' {
  try {
    const text = new TextDecoder().decode(readFileSync(file))
    const all = (
      file.endsWith('.toml') ? parse(text) : JSON.parse(withoutComments(text).trim() || '{}')
    ) as Record<string, { retrace?: { args?: unknown[] } } | undefined>
    const entry = all[table]?.retrace
    return !entry ? 'none' : entry.args?.[0] === mcpScriptFile(locations) ? 'ours' : 'theirs'
  } catch (error) {
    return codeOf(error) === 'ENOENT' ? 'none' : 'unreadable'
  }
}

/** It is judged by the list, and not by what the agent says. */
export async function changeList(
  locations: Locations,
  list: ServerList,
  change: 'add' | 'remove',
): Promise<void> {
  const { agent, variable, account } = list
  const run = (...args: string[]) =>
    runProgram(agent, args, {
      variables: { [variable]: account },
      cwd: locations.userHome,
      timeout: longestRunMs,
    })
  // An agent may replace a file that it cannot parse.
  if (entryIn(locations, list) === 'unreadable') throw new Error('That file cannot be read.')
  // A version without the command would take its words for a prompt.
  const help = await run('--help')
  if (!/^ *(\w+ )?mcp\b/m.test(help.output))
    throw new Error(help.ok ? `This version of ${agent} has no "mcp" command.` : help.output.trim())
  const server = change === 'add' ? ['/bin/sh', mcpScriptFile(locations), 'mcp'] : []
  const { output } = await run(...list[change].split(' '), ...server)
  if (entryIn(locations, list) !== (change === 'add' ? 'ours' : 'none'))
    throw new Error(output.trim() || `${list.file} is as it was.`)
}
