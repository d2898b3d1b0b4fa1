import { join } from 'node:path'
import { inNamespaces } from './agents.js'

/** The trial `unread`, with the real Claude Code, Codex, pi and opencode. */
export async function unreadAgents(_test, { size, seed }) {
  inNamespaces(join(import.meta.dirname, 'unread/real.ts'), [size, seed])
  return { summary: 'Nothing was missed with the real agents.' }
}
