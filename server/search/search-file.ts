import { EventEmitter } from 'node:events'
import { existsSync } from 'node:fs'
import { rename, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { codeOf, ignoreMissing, messageOf } from '../../common/errors.js'
import type { Warning } from '../../common/internal.js'
import { asideName, setAsideCopiesOf } from '../store/damage.js'
import { makePrivateFolder, StorageError, unwritable } from '../store/disk.js'
import { isOfOlderFormat } from './tables/version.js'
import { Worker, type ArgumentsOf, type JobName, type MethodOf, type ResultOf } from './worker.js'

/** SQLite's own files beside a database. */
const suffixes = ['', '-wal', '-shm']

const isDamage = (error: unknown) =>
  /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '') ||
  /malformed|not a database|invalid fts5 file format|no such table/.test(messageOf(error))

/** One of search's databases as the server sees it: the workers on it, and what becomes of it when it is damaged. */
export class SearchFile<Name extends JobName> extends EventEmitter<{ removed: [] }> {
  readonly #workers = new Map<Name, Worker>()
  /** Why the last call of each method failed, until one succeeds. */
  readonly #failures = new Map<string, string>()
  #replacing?: Promise<void>
  #replacements = 0
  #isClosed = false

  /** A damaged file is set aside, unless it `isRebuilt` from other files. Then it is removed. */
  constructor(
    readonly path: string,
    private readonly isRebuilt = false,
  ) {
    super()
  }

  get exists(): boolean {
    return existsSync(this.path)
  }

  async call<Job extends Name, Method extends MethodOf<Job>>(
    job: Job,
    method: Method,
    ...args: ArgumentsOf<Job, Method>
  ): Promise<ResultOf<Job, Method>> {
    const attempt = async () => {
      await this.#replacing
      if (!this.exists && !this.#isClosed) await makePrivateFolder(dirname(this.path))
      return (await this.#workerFor(job).call(method, args)) as ResultOf<Job, Method>
    }
    const replacements = this.#replacements
    try {
      const result = await attempt().catch((error: unknown) => {
        if (!isDamage(error)) throw error
        if (replacements === this.#replacements) this.#replacing = this.#replace()
        return attempt()
      })
      this.#failures.delete(method)
      return result
    } catch (cause) {
      const error = new StorageError(this.path, cause, 'use')
      this.#failures.set(method, error.message)
      throw error
    }
  }

  async problems(): Promise<Warning[]> {
    return [
      ...[...new Set(this.#failures.values())].map((text): Warning => ({ kind: 'unwritable', text })),
      ...(await this.setAside()).map((file): Warning => ({
        kind: 'damagedFile',
        text: `${file} was set aside as damaged. Delete it to clear this warning.`,
        about: file,
      })),
    ]
  }

  setAside(): Promise<string[]> {
    return setAsideCopiesOf(this.path)
  }

  async remove(): Promise<void> {
    for (const suffix of suffixes) await rm(this.path + suffix, { force: true })
  }

  /** A worker would otherwise go on with the file that it has open. */
  async stopAndRemove(): Promise<void> {
    await Promise.all([...this.#workers.values()].map((worker) => worker.stop()))
    await this.remove()
    this.#failures.clear()
  }

  /** Ends a worker after the calls so far. */
  async stop(job: Name): Promise<void> {
    await this.#workers.get(job)?.stop()
  }

  async close(): Promise<void> {
    this.#isClosed = true
    await Promise.all([...this.#workers.values()].map((worker) => worker.close()))
  }

  #workerFor(job: Name): Worker {
    if (this.#isClosed) throw new Error('retrace is stopping.')
    const worker = this.#workers.get(job) ?? new Worker('search-worker', [job, this.path])
    this.#workers.set(job, worker)
    return worker
  }

  async #replace(): Promise<void> {
    this.#replacements += 1
    try {
      await Promise.all([...this.#workers.values()].map((worker) => worker.stop()))
      const aside = asideName(this.path)
      if (this.isRebuilt) await this.remove().then(() => this.emit('removed'))
      else
        for (const suffix of suffixes) await rename(this.path + suffix, aside + suffix).catch(ignoreMissing)
    } finally {
      this.#replacing = undefined
    }
  }
}

export type SearchFiles = ReturnType<typeof searchFilesIn>

export const searchFilesIn = (folder: string) => ({
  commands: new SearchFile<'commands'>(join(folder, 'commands.db')),
  output: new SearchFile<'output'>(join(folder, 'output.db')),
  transcripts: new SearchFile<'indexer' | 'finder'>(join(folder, 'transcripts.db'), true),
})

/**
 * An older file may hold secrets, so it does not wait for its first use. The index of transcripts is built anew. The
 * others are migrated by their workers while the server starts, and a failure shows among their problems.
 */
export async function migrateSearchFiles({ commands, output, transcripts }: SearchFiles): Promise<Warning[]> {
  const isOlder = ({ path }: { path: string }) => isOfOlderFormat(path).catch(() => false)
  if (await isOlder(commands)) commands.call('commands', 'compact').catch(() => undefined)
  if (await isOlder(output)) output.call('output', 'compact').catch(() => undefined)
  if (!(await isOlder(transcripts))) return []
  return transcripts.remove().then(
    () => [],
    (error: unknown) => [unwritable(error)],
  )
}
