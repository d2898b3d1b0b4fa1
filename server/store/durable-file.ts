import { existsSync, renameSync, rmSync } from 'node:fs'
import { rename, rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import type { Adapter } from 'lowdb'
import type { Warning } from '../../common/internal.js'
import { decodeIfWhole, readIfWhole, readOrSetAside } from './damage.js'
import {
  flushFolder,
  holdSpaceOf,
  makePrivateFolder,
  replacePrivateFile,
  StorageError,
  unwritable,
  writePrivateFile,
} from './disk.js'
import {
  currentVersion,
  encode,
  migrationCopyOf,
  withSecretsMasked,
  type Decoded,
  type Format,
} from './format.js'

/** A lowdb adapter that flushes, keeps the last good copy, and never builds on a damaged file. */
export class DurableFile<Data> implements Adapter<Data> {
  /** What the user should know about the last read. */
  readonly warnings: Warning[] = []
  /** What the backup holds. A read finds that out only for a format that `forgets`. */
  inBackup?: Data
  /** What was last read or written. */
  inFile?: Data
  readonly #file: string
  readonly #backup: string
  /** The server lock leaves one writer, so a fixed name is safe and a crash leaves no pile of them. */
  readonly #unfinished: string
  readonly #format: Format<Data>
  /** Only a file that we read or wrote whole may replace the backup. */
  #fileIsGood = false
  /** The file as it was read in an older format, until a copy of it has been made. */
  #older?: Decoded<Data>

  constructor(file: string, format: Format<Data>) {
    this.#file = file
    this.#backup = `${file}.bak`
    this.#unfinished = `${file}.new`
    this.#format = format
  }

  async read(): Promise<Data | null> {
    await this.#finishInstalling()
    const current = (this.inFile = await this.#read(this.#file))
    this.#fileIsGood = current !== undefined
    if (!current) return this.#recover()

    const backup = this.#format.forgets && (await decodeIfWhole(this.#backup, this.#format))
    // A kill while forgetting can leave no backup, which then holds on to nothing that the file does not.
    this.inBackup = existsSync(this.#backup) ? backup?.data : current
    if (this.#older) await this.write(current).catch(this.#warn)
    // A kill came between a write that forgot or masked something and the removal of the backup.
    else if (backup && this.forgets(current, backup.data)) await this.#eraseBackup(current)
    else if (backup && this.#isOlder(backup)) await this.#renewBackup(current, encode(this.#format, current))
    return current
  }

  forgets(data: Data, earlier = this.inFile): boolean {
    return earlier !== undefined && this.#format.forgets?.(earlier, data) === true
  }

  async write(data: Data): Promise<void> {
    const forgets = this.forgets(data)
    // What an older format holds may be secret, and its copy is masked.
    const renewsBackup = forgets || this.#older !== undefined
    const text = encode(this.#format, data)
    try {
      if (!existsSync(dirname(this.#file))) await makePrivateFolder(dirname(this.#file))
      await (forgets ? this.#removeMigrationCopies() : this.#keepMigrationCopies())
      await writePrivateFile(this.#unfinished, text)
      const releaseOldBackup = holdSpaceOf(this.#backup)
      await this.#install(forgets).finally(releaseOldBackup)
    } catch (error) {
      await this.#removeUnfinished()
      throw new StorageError(this.#file, error)
    }
    this.inFile = data
    this.#older = undefined
    if (renewsBackup) await this.#renewBackup(data, text)
  }

  readonly #warn = (error: unknown) => void this.warnings.push(unwritable(error))

  async #read(file: string): Promise<Data | undefined> {
    const found = await readOrSetAside(file, this.#format, this.warnings)
    if (found && this.#isOlder(found)) this.#older = found
    return found?.data
  }

  #isOlder({ formatVersion }: Decoded<Data>): boolean {
    return formatVersion < currentVersion(this.#format)
  }

  async #recover(): Promise<Data | null> {
    const backup = (this.inFile = this.inBackup = await this.#read(this.#backup))
    const say = (text: string) => this.warnings.push({ kind: 'damagedFile', text: `${this.#file} ${text}.` })
    if (!backup) {
      if (this.warnings.length > 0) say('had no usable backup, so it starts empty')
      return null
    }
    say('was recovered from its backup, which may lack the last change')
    const recovered = this.#format.recovered?.(backup) ?? backup
    // If the disk is full the backup still stands, and the next start recovers from it again.
    await this.write(recovered).catch(this.#warn)
    return recovered
  }

  /** A kill between the two renames leaves no file, but a whole new one. That is no damage, and voids no revision. */
  async #finishInstalling(): Promise<void> {
    if (!existsSync(this.#file) && (await readIfWhole(this.#unfinished, this.#format)))
      await rename(this.#unfinished, this.#file)
  }

  /** From the first rename on, the backup holds the last acknowledged state, so any failure falls back to it. */
  async #install(forgets: boolean): Promise<void> {
    if (this.#fileIsGood && existsSync(this.#file)) {
      renameSync(this.#file, this.#backup)
      this.inBackup = this.inFile
    }
    this.#fileIsGood = false
    renameSync(this.#unfinished, this.#file)
    try {
      await flushFolder(dirname(this.#file))
      if (forgets) rmSync(this.#backup, { force: true })
    } catch (error) {
      rmSync(this.#file)
      throw error
    }
    this.#fileIsGood = true
  }

  async #eraseBackup(current: Data): Promise<void> {
    await rm(this.#backup).catch(this.#warn)
    await this.#renewBackup(current, encode(this.#format, current))
  }

  /** The change is stored already. If this fails, there is no backup until the next write. */
  async #renewBackup(data: Data, text: string): Promise<void> {
    this.inBackup = data
    await writePrivateFile(this.#unfinished, text)
      .then(() => rename(this.#unfinished, this.#backup))
      .catch(() => this.#removeUnfinished())
  }

  #removeUnfinished(): Promise<void> {
    return rm(this.#unfinished, { force: true }).catch(() => undefined)
  }

  /** The older file is replaced only after this, so a copy that a kill cuts short is made again. */
  async #keepMigrationCopies(): Promise<void> {
    if (!this.#older) return
    const { formatVersion, text } = this.#older
    for (let version = 1; version < formatVersion; version++) {
      const copy = migrationCopyOf(this.#file, version)
      const earlier = await decodeIfWhole(copy, this.#format)
      if (earlier) await replacePrivateFile(copy, withSecretsMasked(this.#format, earlier.text))
    }
    await writePrivateFile(migrationCopyOf(this.#file, formatVersion), withSecretsMasked(this.#format, text))
  }

  async #removeMigrationCopies(): Promise<void> {
    for (let version = 1; version < currentVersion(this.#format); version++)
      await rm(migrationCopyOf(this.#file, version), { force: true })
  }
}
