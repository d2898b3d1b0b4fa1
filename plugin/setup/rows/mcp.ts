import { existsSync, rmSync } from 'node:fs'
import { titleOfAgent } from '../../../common/agent-titles.js'
import { messageOf } from '../../../common/errors.js'
import type { Locations } from '../../../common/locations.js'
import { isOnPath } from '../accounts.js'
import { commandScript } from '../command-file.js'
import { readJournal, updateJournal } from '../journal.js'
import { changeList, entryIn, findServerLists, mcpScriptFile, type ServerList } from '../mcp-servers.js'
import { shortPath } from '../paths.js'
import { replaceFile } from '../replace-file.js'
import type { SetupStep, Topic } from '../row.js'

const gain = 'Let agents search and read'
const warning = "What an agent reads goes to its model's provider."

const detailsOf = (locations: Locations, lists: ServerList[]): SetupStep['details'] =>
  lists.map(({ agent, file }) => [titleOfAgent(agent), shortPath(locations, file)])

const journaled = (locations: Locations) => readJournal(locations).serverLists ?? []

function obstacleTo(locations: Locations, list: ServerList): string | undefined {
  const [entry, file] = [entryIn(locations, list), shortPath(locations, list.file)]
  if (entry === 'theirs')
    return `${file} has a server called retrace that setup did not add. It is left alone.`
  if (entry === 'unreadable') return `${file} cannot be read, and is left alone.`
  if (entry === 'ours' || isOnPath(list.agent)) return undefined
  return `${list.agent} is not on the PATH here. Where it is, run: retrace setup --mcp`
}

/** One agent that fails does not stop the others. */
async function changeEach(
  locations: Locations,
  lists: ServerList[],
  change: 'add' | 'remove',
): Promise<void> {
  const failures = await Promise.all(
    lists.map((list) =>
      changeList(locations, list, change).then(
        () => [],
        (error: unknown) =>
          `Could not ${change} retrace in ${shortPath(locations, list.file)}: ${messageOf(error)}`,
      ),
    ),
  )
  if (failures.flat().length > 0) throw new Error(failures.flat().join(' '))
}

export const mcp: Topic = {
  async rows({ locations, mcp: isAsked }) {
    const lists = await findServerLists(locations).catch(messageOf)
    const unusable = (why: string) =>
      isAsked ? [{ gain, file: '', about: warning, notes: [why], state: 'left' as const }] : []
    if (typeof lists === 'string') return unusable(`Setup could not look for agents: ${lists}`)
    if (lists.length === 0) return unusable('No agent was found with which setup can register an MCP server.')

    const usable = lists.filter((list) => !obstacleTo(locations, list))
    const lacking = () => usable.filter((list) => entryIn(locations, list) === 'none')
    const isDone = lacking().length === 0 && existsSync(mcpScriptFile(locations))
    const titles = [...new Set((usable.length > 0 ? usable : lists).map(({ agent }) => titleOfAgent(agent)))]
    const run = async () => {
      replaceFile(mcpScriptFile(locations), commandScript(locations), 0o700)
      const others = journaled(locations).filter(({ file }) => !usable.some((list) => list.file === file))
      updateJournal(locations, { serverLists: [...others, ...usable] })
      await changeEach(locations, lacking(), 'add')
      return 'Agents that start from now on can search and read.'
    }
    return [
      {
        gain,
        file: titles.join(', '),
        shortFile: "agents' MCP servers",
        about: `Adds an MCP server to ${titles.join(', ')}. With it an agent can read the conversations, commands and output of its repository. ${warning}`,
        notes: lists.flatMap((list) => obstacleTo(locations, list) ?? []),
        state: usable.length === 0 ? 'left' : isDone ? 'done' : isAsked ? 'ticked' : 'unticked',
        step: {
          summary: `Add retrace to agents' MCP servers. ${warning}`,
          details: detailsOf(locations, lacking()),
          run,
        },
      },
    ]
  },

  undo(locations) {
    const lists = journaled(locations).filter((list) => /ours|unreadable/.test(entryIn(locations, list)))
    const run = async () => {
      await changeEach(locations, lists, 'remove')
      rmSync(mcpScriptFile(locations), { force: true })
      updateJournal(locations, { serverLists: undefined })
    }
    return lists.length > 0 || existsSync(mcpScriptFile(locations))
      ? [{ summary: "Remove retrace from agents' MCP servers", details: detailsOf(locations, lists), run }]
      : []
  },
}
