// Has an agent import a conversation into its database, unless what is there has diverged.
import { adapters } from '../adapters.js'
import type { TranscriptAddress, TranscriptFacts } from '../messages.js'
import { Exporter } from '../reading/exporting.js'
import { listTranscripts } from '../reading/listing.js'
import { OpenTranscript } from '../reading/open.js'
import type { ConversationParts, Part } from '../reading/parts.js'
import type { Landing } from './courier.js'
import { writeDraft } from './drafts.js'

function read(address: TranscriptAddress) {
  const facts: TranscriptFacts = {}
  const said = [...new OpenTranscript(address).entries(0, facts)].flatMap(({ message }) =>
    message ? JSON.stringify([message.speaker, message.at, message.text]) : [],
  )
  return { ...facts, said, path: address.path }
}

/** Returns the database's path. `drafts` is a folder of our own. */
export function putExport(
  { agent, sessionId }: ConversationParts,
  exported: Part,
  to: Landing,
  drafts: string,
): string {
  const { account, cwd, program, path } = to
  const file = writeDraft(drafts, [exported], '.export')
  const ours = read({ agent, account, sessionId, path: file })
  if (ours.sessionId !== sessionId)
    throw new Error('Its export is of another conversation, or cannot be read.')
  const readThere = () => {
    const listed = listTranscripts({ agent, account, moved: path ? [path] : [] }, sessionId)
    const found = listed.find((each) => each.sessionId === sessionId)
    return found && read(found)
  }
  const begins = (whole: string[], start: string[]) => start.every((each, index) => each === whole[index])

  const before = readThere()
  if (before && begins(before.said, ours.said)) return before.path
  const cure = `To replace it, delete it there with: ${agent} session delete ${sessionId}`
  if (before && !begins(ours.said, before.said))
    throw new Error(`It has gone on differently in ${before.path}, so nothing was imported. ${cure}`)
  if (before && !adapters.get(agent)?.carrying?.exporting?.canAppend(before.generation ?? 1))
    throw new Error(`${before.path} has its start, and ${agent} cannot import the rest. ${cure}`)

  new Exporter({ agent, account, path }, ours.generation, program).import(file, cwd)
  const after = readThere()
  if (!after || !begins(after.said, ours.said)) throw new Error(`${agent} did not import all of it.`)
  return after.path
}
