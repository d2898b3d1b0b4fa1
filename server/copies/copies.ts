// The server's way to the kept copies. A worker writes them.
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { formsOf } from '../agents/adapters.js'
import { manifestIn } from '../agents/reading/manifest.js'
import type { ConversationRef } from '../model/conversation.js'
import { transcriptIdOf } from '../search/transcripts/ids.js'
import { Worker } from '../search/worker.js'
import { copyIdsIn } from '../store/copies-folder.js'
import type { Keeper } from './keeper.js'

export interface KeeperWorker extends Pick<Worker, 'stop' | 'close'> {
  call<Method extends keyof Keeper>(
    method: Method,
    args: Parameters<Keeper[Method]>,
  ): Promise<Awaited<ReturnType<Keeper[Method]>>>
}

export class Copies {
  #ids = new Set<string>()

  constructor(readonly folder: string) {
    this.refresh()
  }

  get count(): number {
    return this.#ids.size
  }

  /** The folder of the conversation's copy, if it has one. */
  of(conversation: ConversationRef): string | undefined {
    const id = this.#ids.size > 0 ? transcriptIdOf(conversation) : ''
    return this.#ids.has(id) ? join(this.folder, id) : undefined
  }

  /** A folder that cannot be listed is taken to be as it was. A round then says what is wrong. */
  refresh(): void {
    try {
      this.#ids = new Set(copyIdsIn(this.folder))
    } catch {
      return
    }
  }

  /** The ids of the copies that go on from one of these conversations, and so hold its messages. */
  async forksOf(conversations: ConversationRef[]): Promise<string[]> {
    const bases = conversations.filter(({ agent }) => formsOf(agent).some((form) => 'baseOf' in form))
    const forks: string[] = []
    for (const id of bases.length > 0 ? this.#ids : []) {
      const manifest = await readFile(manifestIn(join(this.folder, id)), 'utf8').catch(() => '')
      if (bases.some(({ sessionId }) => manifest.includes(sessionId))) forks.push(id)
    }
    return forks
  }

  newWorker(): KeeperWorker {
    return new Worker('copy-keeper', [this.folder]) as KeeperWorker
  }
}
