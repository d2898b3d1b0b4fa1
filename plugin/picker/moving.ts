// Resuming a conversation on this machine, or under another account, and the questions that this takes.
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import type { Key } from 'node:readline'
import { isOnOtherHost, withTilde } from '../../common/picker/entries.js'
import { bodyOf, type Schemas, type SlimClient } from '../client/client.js'
import { folderQuestionIn } from '../present/carrying.js'
import { partitionPath } from '../present/partition.js'
import { isEnter, isEscape } from '../ui/keyboard.js'
import type { PickerEntry } from './entries.js'
import { QueryEditor } from './query.js'

export interface Asking {
  /** `goesOn`: the keys that were typed ahead belong to the answer. */
  ask(lines: string[], keys: string, goesOn?: boolean): Promise<Key>
  work<Result>(work: Promise<Result>): Promise<Result>
}

const mostAccounts = 9

async function askFolder(asking: Asking, question: string): Promise<string | undefined> {
  const editor = new QueryEditor()
  for (let goesOn = false; ; goesOn = true) {
    const typed = `${editor.beforeCursor}▏${editor.text.slice(editor.beforeCursor.length)}`
    const key = await asking.ask(
      [question, `Its folder here: ${typed}`],
      'enter resumes   esc goes back',
      goesOn,
    )
    if (isEscape(key)) return undefined
    if (!isEnter(key)) editor.press(key)
    else if (editor.text.trim()) return resolve(homedir(), editor.text.trim().replace(/^~(\/|$)/, './'))
  }
}

async function resumeHere(
  client: SlimClient,
  asking: Asking,
  fromPartition: string,
  id: string,
  cwd?: string,
): Promise<Schemas['Resumed'] | undefined> {
  const request = { params: { path: await partitionPath(client, {}) }, body: { fromPartition, id, cwd } }
  try {
    return await asking.work(bodyOf(client.POST('/v1/partitions/{partition}/conversations/carry', request)))
  } catch (error) {
    const folder = await askFolder(asking, folderQuestionIn(error))
    return folder === undefined ? undefined : resumeHere(client, asking, fromPartition, id, folder)
  }
}

async function resumeInAccount(client: SlimClient, asking: Asking, partition: string, id: string) {
  const params = { path: { partition, id } }
  const { items } = await asking.work(
    bodyOf(client.GET('/v1/partitions/{partition}/conversations/{id}/accounts', { params })),
  )
  const others = items.filter(({ current }) => !current).slice(0, mostAccounts)
  if (others.length === 0)
    throw new Error(
      'No other account of its agent has been seen. Start the agent in one, or use: retrace resume --account DIR',
    )
  const own = items.find(({ current }) => current)
  const lines = [
    `Resume it under which account${own ? `, instead of ${withTilde(own.folder)}` : ''}? An idle agent is ended first.`,
    ...others.map(({ folder }, index) => `${index + 1}  ${withTilde(folder)}`),
  ]
  const { sequence } = await asking.ask(lines, 'a number resumes   any other key goes back')
  const account = others[Number(sequence) - 1]?.folder
  if (!account) return undefined
  const body = { account, restart: true }
  const resumed = await asking.work(
    bodyOf(client.POST('/v1/partitions/{partition}/conversations/{id}/resume', { params, body })),
  )
  return { ...resumed, notes: [] }
}

/** Returns what there is to say, or nothing if the user has gone back. */
export async function move(
  client: SlimClient,
  entry: PickerEntry,
  asking: Asking,
): Promise<string[] | undefined> {
  const { partition, conversationId = entry.id, label } = entry
  const resumed = await (isOnOtherHost(entry) ? resumeHere : resumeInAccount)(
    client,
    asking,
    partition,
    conversationId,
  )
  if (!resumed) return undefined
  const isInSight = resumed.partition === (await partitionPath(client, {})).partition
  const where = isInSight ? [] : [`Resumed ${label} in ${resumed.partition}. Attach to that herdr to see it.`]
  return [...where, ...(resumed.notes ?? [])]
}
