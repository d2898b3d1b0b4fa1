// Tells the children that an agent started for a task from the servers that it keeps for as long as it runs.
import { variablesOf } from '../platform/inspect.js'
import type { ProcessFacts, ProcessTree } from '../platform/process-tree.js'
import { adapters } from './adapters.js'
import type { Agents } from './agents.js'

/** An agent starts its servers as it starts, and language servers when it first needs them. */
const startUpMs = 30_000
const server =
  /\b(mcp|lsp|language-?server|langserver|gopls|rust-analyzer|clangd|tsserver|caffeinate)\b|--stdio\b/i
const shell = /^-?(ba|z|da|fi)?sh$/

/** The agent's process, and those below it that are the agent too, as a native program under its script is. */
export function ownProcesses(tree: ProcessTree, agents: Agents, agent: string, pid?: number): ProcessFacts[] {
  const { daemon } = adapters.get(agent) ?? {}
  const isOwn = (each: ProcessFacts) =>
    agents.isItself(each, agent) && !daemon?.command.test(each.argv.join(' '))
  const below = (each: ProcessFacts): ProcessFacts[] => [
    each,
    ...tree
      .childrenOf(each.pid)
      .filter((child) => child.group === each.group && isOwn(child))
      // A shell may be a shim above the agent. Below it, a shell runs a task.
      .filter((child) => shell.test(each.name) || !shell.test(child.name))
      .flatMap(below),
  ]
  const first = tree.get(pid)
  return first ? below(first) : []
}

/** A child that the agent has started for a task, if it has one. A doubtful child counts. */
export async function taskOf(tree: ProcessTree, own: ProcessFacts[], agent: string, sessionId: string) {
  const { daemon, service } = adapters.get(agent) ?? {}
  const isDaemon = ({ argv }: ProcessFacts) => daemon?.command.test(argv.join(' ')) === true
  const isTask = (parent: ProcessFacts, child: ProcessFacts) =>
    !own.includes(child) &&
    !isDaemon(child) &&
    ![server, service].some((kind) => kind?.test(child.argv.join(' '))) &&
    (shell.test(child.name) || child.group !== parent.group || child.startedAt > parent.startedAt + startUpMs)
  const [task] = own.flatMap((parent) => tree.childrenOf(parent.pid).filter((child) => isTask(parent, child)))
  if (task || !daemon) return task

  for (const child of tree.all.filter(isDaemon).flatMap(({ pid }) => tree.childrenOf(pid))) {
    const variables = await variablesOf(child.pid, [daemon.sessionVariable])
    if (variables.get(daemon.sessionVariable) === sessionId) return child
  }
  return undefined
}
