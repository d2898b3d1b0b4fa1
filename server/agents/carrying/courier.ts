// The server's way to put a conversation where its agent looks. A worker does it, since a user's disk may hang.
import { createReadStream, createWriteStream } from 'node:fs'
import { mkdir, mkdtemp, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { createGunzip, createGzip } from 'node:zlib'
import type { TranscriptAddress } from '../messages.js'
import type { ReadingWorker } from '../transcripts.js'

/** An account, a kept copy's folder, or a file from another host. `program` is the one that ran it. */
export type Origin =
  | { transcript: TranscriptAddress; program?: string }
  | { copy: string }
  | { parcel: string; agent: string; sessionId: string }

export interface Landing {
  account: string
  /** The folder in which it is to resume, and whether that was chosen anew. */
  cwd: string
  isNewFolder?: boolean
  /** Its very file, for an agent that is resumed by a path, or a database that a variable has moved. */
  path?: string
  program?: string
  isFromElsewhere?: boolean
}

const largestParcelBytes = 8 * 1024 ** 3

async function* upToLargest(pieces: AsyncIterable<Buffer>) {
  let bytes = 0
  for await (const piece of pieces) {
    if ((bytes += piece.length) > largestParcelBytes) throw new Error('It is larger than 8 GB.')
    yield piece
  }
}

/** Each call fails with the reason, as a sentence. */
export class Courier {
  constructor(
    private readonly folder: string,
    private readonly worker: ReadingWorker,
  ) {}

  /** Returns the file or database that has it now. */
  put(origin: Origin, to: Landing): Promise<string> {
    return this.#withDrafts((drafts) => this.worker.call('put', [drafts, origin, to]) as Promise<string>)
  }

  /** `open` gives the stream for another host, once there is something to send. */
  send(origin: Origin, open: () => NodeJS.WritableStream): Promise<void> {
    return this.#withDrafts(async (drafts) => {
      const parcel = (await this.worker.call('pack', [drafts, origin])) as string
      await pipeline(createReadStream(parcel), createGzip({ level: 1 }), open())
    })
  }

  /** Puts what another host sends, once all of it has come with the right checksum. */
  receive(
    open: () => Promise<Readable>,
    of: { agent: string; sessionId: string },
    to: Landing,
  ): Promise<string> {
    return this.#withDrafts(async (drafts) => {
      const parcel = join(drafts, 'parcel')
      await pipeline(await open(), createGunzip(), upToLargest, createWriteStream(parcel, { mode: 0o600 }))
      return this.put({ ...of, parcel }, { ...to, isFromElsewhere: true })
    })
  }

  /** Removes what a server that was killed has left. */
  tidy(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true })
  }

  close(): Promise<void> {
    return this.worker.close()
  }

  async #withDrafts<Result>(work: (drafts: string) => Promise<Result>): Promise<Result> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 })
    const drafts = await mkdtemp(`${this.folder}/`)
    return work(drafts).finally(() => rm(drafts, { recursive: true, force: true }))
  }
}
