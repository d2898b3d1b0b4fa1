import { Type, type Static } from 'typebox'
import { absolutePath, exactly, named, oneOf, optionalText } from '../../http/schemas.js'

const text = (description: string, maxLength = 4096) =>
  Type.Optional(Type.String({ minLength: 1, maxLength, description }))
const count = (description: string) => Type.Optional(Type.String({ pattern: '^[1-9]\\d{0,8}$', description }))
const flag = (description: string) => Type.Optional(oneOf(['true', 'false'], { description }))

const everyTool = {
  cwd: absolutePath("The agent's folder. The answer covers its repository, unless `mcp_scope` is `all`."),
  sessionId: text("The agent's own session, which is left out."),
  agentPid: count("The agent's process, from which its session and its pane are found."),
  herdrSocket: optionalText('Its herdr, if its process does not tell.'),
  herdrPaneId: optionalText('Its pane, likewise.'),
  page: text('As an earlier answer gave it.', 100),
  maxBytes: count('Of the answer. Default: 4000. It is at least 2000.'),
}

export const McpSearchQuery = exactly({
  query: text('As `q` of `GET /v1/search`, like the filters.', 1000),
  kind: Type.Optional(oneOf(['conversation', 'command', 'output'])),
  file: text('Only what edited or mentions this file.'),
  agent: text('Only conversations of this kind of agent, or of the agent that herdr calls so.'),
  failed: flag('Only commands that failed.'),
  since: text('Such as `2h`, `3d` or `2026-03-14`.', 100),
  ...everyTool,
})

export const McpShowQuery = exactly({
  id: Type.String({ minLength: 1, maxLength: 4096, description: 'Any id of something on this host.' }),
  last: count('Only so many messages or lines.'),
  find: text('For output: only the lines that have this text, and those around them.', 1000),
  tools: flag('Whether to include tool calls. Default: false.'),
  ...everyTool,
})

export const McpUnreadQuery = exactly(everyTool)

export type AskedByAgent = Static<typeof McpUnreadQuery>

export const McpAnswer = named(
  'McpAnswer',
  Type.Object({ text: Type.String({ description: 'For a model to read. Its wording may change.' }) }),
)
