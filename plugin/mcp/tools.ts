// The tools as a model sees them. Every word here is in each of its requests.
import * as z from 'zod'

const page = z.string().optional().describe('From an earlier answer')
const maxBytes = z.int().min(2000).max(100_000).optional().describe('Default 4000')

/** A model that has misspelt an argument needs to hear the right ones. */
const only = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `There is no argument ${issue.keys.join(', ')}. The arguments are ${Object.keys(shape).join(', ')}.`
        : undefined,
  })

/** Claude Code shows a model only this and the tools' names, until it asks for more. */
export const instructions =
  'Ask retrace what another agent answered, what a command or a closed pane printed, or what was decided earlier.'

export const tools = {
  search: {
    description:
      'Search earlier agent conversations, shell commands and terminal output, closed panes too, by default in this repository. ' +
      'Use it before you redo or ask about past work: why a file is as it is, what was decided, what failed.',
    inputSchema: only({
      query: z.string().max(1000).optional().describe('Words or "a phrase". Optional with a filter'),
      kind: z.enum(['conversation', 'command', 'output']).optional(),
      file: z.string().max(1000).optional().describe('What edited or mentions this path'),
      agent: z.string().max(200).optional().describe('Its herdr name, or a kind such as codex'),
      failed: z.boolean().optional().describe('Only failed commands'),
      since: z.string().max(100).optional().describe('2h, 3d or 2026-03-14'),
      page,
      maxBytes,
    }),
  },
  show: {
    description:
      "Read another agent's conversation, or a command's or a pane's output, the end first. " +
      'Use it for what an agent answered or a test or server printed.',
    inputSchema: only({
      id: z.string().min(1).max(1000).describe("From search or unread, an agent's herdr name, or a pane id"),
      last: z.int().min(1).max(5000).optional().describe('Only so many messages or lines'),
      find: z.string().max(1000).optional().describe('Output only: the lines with this text'),
      tools: z.boolean().optional().describe('With tool calls'),
      page: page.describe('"start", or from an earlier answer'),
      maxBytes,
    }),
  },
  unread: {
    description:
      'List what the user has yet to see: agents that wait, finished or were cut off, and failed commands. ' +
      'Use it when asked what happened or what needs attention.',
    inputSchema: only({ page, maxBytes }),
  },
}
