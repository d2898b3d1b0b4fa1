// From herdr 0.9.2 an agent may report the command that resumes it. No reply carries that command, but session.json does.
import { readFile, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { Type } from 'typebox'
import { Check } from 'typebox/schema'
import type { ObservedPane } from '../model/observation.js'

const text = Type.String()
const ResumeSchema = Type.Object({ agent: text, argv: Type.Array(text, { minItems: 1, maxItems: 64 }) })
const SavedPaneSchema = Type.Object({ agent_resume: Type.Optional(ResumeSchema) })
const SessionFileSchema = Type.Object({
  workspaces: Type.Array(
    Type.Object({
      id: text,
      /** By the file's own key for a pane, the number in that pane's id. */
      public_pane_numbers: Type.Record(text, Type.Integer({ minimum: 1 })),
      tabs: Type.Array(Type.Object({ panes: Type.Record(text, SavedPaneSchema) })),
    }),
  ),
})

type Commands = Map<string, { agent: string; argv: string[] }>

/** herdr writes the number in an id in base 32 with no zero digit, so "0" is 32 and "11" is 33. */
function inIdDigits(number: number): string {
  if (number === 0) return ''
  return (
    inIdDigits(Math.floor((number - 1) / 32)) + '123456789ABCDEFGHJKMNPQRSTVWXYZ0'.charAt((number - 1) % 32)
  )
}

/** By herdr's pane id. A file in a format that retrace does not know has none. */
function commandsIn(session: unknown): Commands {
  const commands: Commands = new Map()
  if (!Check(SessionFileSchema, session)) return commands
  for (const { id, public_pane_numbers: numbers, tabs } of session.workspaces) {
    for (const [key, { agent_resume }] of tabs.flatMap(({ panes }) => Object.entries(panes)))
      if (agent_resume) commands.set(`${id}:p${inIdDigits(numbers[key] ?? 0)}`, agent_resume)
  }
  return commands
}

export class ResumeCommands {
  readonly #file: string
  #read?: { writtenAt: number; commands: Commands }

  constructor(herdrSocket: string) {
    this.#file = join(dirname(herdrSocket), 'session.json')
  }

  /** Sets `resumeArgv` on each pane whose agent has reported one. herdr holds no conversation for such an agent. */
  async addTo(panes: ObservedPane[]): Promise<void> {
    const candidates = panes.filter(({ agent, agentSession }) => agent && !agentSession)
    if (candidates.length === 0) return
    // herdr may not have written the file yet.
    const commands = await this.#current().catch(() => undefined)
    for (const pane of candidates) {
      const command = commands?.get(pane.herdrId)
      // The file is seconds behind, so it may tell of an agent that has since left the pane.
      if (command?.agent === pane.agent) pane.resumeArgv = command?.argv
    }
  }

  async #current(): Promise<Commands> {
    const writtenAt = (await stat(this.#file)).mtimeMs
    if (this.#read?.writtenAt !== writtenAt)
      this.#read = { writtenAt, commands: commandsIn(JSON.parse(await readFile(this.#file, 'utf8'))) }
    return this.#read.commands
  }
}
