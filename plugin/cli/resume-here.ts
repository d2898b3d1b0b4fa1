import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { printable } from '../../common/text.js'
import { bodyOf, type Schemas, type SlimClient } from '../client/client.js'
import { folderQuestionIn } from '../present/carrying.js'
import type { Identified } from '../present/ids.js'
import { callerIn, partitionPath } from '../present/partition.js'

/** A shell leaves the tilde of `--account=~/x` alone. */
export const folderOf = (text: string) => resolve(text.replace(/^~(?=\/|$)/, () => homedir()))

function askFolder(question: string): Promise<string> {
  console.error(printable(question))
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  return new Promise<string>((answer) =>
    terminal.once('close', () => answer('')).question('Its folder here: ', answer),
  ).finally(() => terminal.close())
}

/** Resumes in this herdr what was found on another host. */
export async function resumeHere(
  client: SlimClient,
  found: Identified,
  { cwd, account, json }: { cwd?: string; account?: string; json?: boolean },
): Promise<Schemas['Resumed']> {
  const { partition: fromPartition, conversationId: id } = found
  if (!id) throw new Error(`That is no conversation of an agent, so it cannot be resumed here.`)
  const path = await partitionPath(client, {})
  const { herdrPaneId: fromHerdrPaneId } = await callerIn(client, path.partition)
  const request = { params: { path }, body: { fromPartition, id, cwd, account, fromHerdrPaneId } }
  try {
    return await bodyOf(client.POST('/v1/partitions/{partition}/conversations/carry', request))
  } catch (error) {
    if (json || !process.stdin.isTTY || !process.stderr.isTTY) throw error
    const answer = (await askFolder(folderQuestionIn(error))).trim()
    if (!answer) throw new Error('Nothing was done.', { cause: error })
    return resumeHere(client, found, { cwd: folderOf(answer), account })
  }
}
