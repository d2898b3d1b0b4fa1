import { existsSync, renameSync, rmSync } from 'node:fs'
import { readFile, rename, rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import type { Adapter } from 'lowdb'
import { ignoreMissing } from '../../common/errors.js'
import type { Warning } from '../../common/internal.js'
import { flushFolder, makePrivateFolder, StorageError, unwritable, writePrivateFile } from './disk.js'
import { currentVersion, DamagedFile, decode, encode, type Format } from './format.js'

export const damagedSuffix = '.damaged-'

/** A lowdb adapter that flushes, keeps the last good copy, and never builds on a damaged file. */
export class DurableFile<Data> implements Adapter<Data> {
  /** What the user should know about the last read. */
  readonly warnings: Warning[] = []
  readonly #file: string
  readonly #backup: string
  /** The server lock leaves one writer, so a fixed name is safe and a crash leaves no pile of them. */
  readonly #unfinished: string
  readonly #format: Format<Data>
  /** Only a file that we read or wrote whole may replace the backup. */
  #fileIsGood = false

  constructor(file: string, format: Format<Data>) {
    this.#file = file
    this.#backup = `${file}.bak`
    this.#unfinished = `${file}.new`
    this.#format = format
  }

  async read(): Promise<Data | null> {
    await this.#finishInstalling()
    const current = await this.#readOrSetAside(this.#file)
    this.#fileIsGood = current !== undefined
    if (current) return current

    const backup = await this.#readOrSetAside(this.#backup)
    if (!backup) {
      if (this.warnings.length > 0)
        this.warnings.push({
          kind: 'damagedFile',
          text: `${this.#file} had no usable backup, so it starts empty.`,
        })
      return null
    }
    this.warnings.push({
      kind: 'damagedFile',
      text: `${this.#file} was recovered from its backup, which may lack the last change.`,
    })
    const recovered = this.#format.recovered?.(backup) ?? backup
    // If the disk is full the backup still stands, and the next start recovers from it again.
    await this.write(recovered).catch((error: unknown) => this.warnings.push(unwritable(error)))
    return recovered
  }

  async write(data: Data): Promise<void> {
    try {
      await makePrivateFolder(dirname(this.#file))
      await writePrivateFile(this.#unfinished, encode(this.#format, data))
      await this.#install()
    } catch (error) {
      await rm(this.#unfinished, { force: true }).catch(() => undefined)
      throw new StorageError(this.#file, error)
    }
  }

  /** A kill between the two renames leaves no file, but a whole new one. That is no damage, and voids no revision. */
  async #finishInstalling(): Promise<void> {
    if (existsSync(this.#file)) return
    try {
      decode(this.#format, this.#unfinished, await readFile(this.#unfinished, 'utf8'))
    } catch {
      return
    }
    await rename(this.#unfinished, this.#file)
  }

  /** From the first rename on, the backup holds the last acknowledged state, so any failure falls back to it. */
  async #install(): Promise<void> {
    if (this.#fileIsGood && existsSync(this.#file)) renameSync(this.#file, this.#backup)
    this.#fileIsGood = false
    renameSync(this.#unfinished, this.#file)
    try {
      await flushFolder(dirname(this.#file))
    } catch (error) {
      rmSync(this.#file)
      throw error
    }
    this.#fileIsGood = true
  }

  async #readOrSetAside(file: string): Promise<Data | undefined> {
    const text = await readFile(file, 'utf8').catch(ignoreMissing)
    if (text === undefined) return undefined
    try {
      const { data, formatVersion } = decode(this.#format, file, text)
      if (formatVersion < currentVersion(this.#format)) {
        await writePrivateFile(`${this.#file}.format-${formatVersion}`, text)
      }
      return data
    } catch (error) {
      if (!(error instanceof DamagedFile)) throw error
      const aside = `${file}${damagedSuffix}${Date.now()}`
      await rename(file, aside)
      this.warnings.push({
        kind: 'damagedFile',
        text: `${file} was damaged (${error.message}) and is set aside as ${aside}.`,
        about: aside,
      })
      return undefined
    }
  }
}
