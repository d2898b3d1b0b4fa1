import pLimit from 'p-limit'
import type { Context } from '../../http/context.js'
import { Problem } from '../../http/problem.js'
import { liesIn, realFolder } from '../../http/folders.js'
import { openPanes, panesIn } from '../../model/tree.js'
import type { Query } from '../../search/text/query.js'
import type { Speller } from '../../search/text/typos.js'
import type { IndexProgress } from '../../search/transcripts/indexer.js'
import type { Session } from '../../sessions/session.js'
import { paceMs } from '../../timing/paces.js'
import { Task } from '../../timing/task.js'
import { withTimeout } from '../../timing/timeout.js'
import { noteAccounts, reachableAccounts } from './accounts.js'

/** A restore has the machine to itself first. */
const afterStartMs = 3000
/** While agents work. A search looks for itself, so this only keeps short what it has to wait for. */
const routineLookMs = 10 * 60_000
/** A search waits for its look if the last one is this old. */
const staleMs = 3000
const longestWaitMs = 2000

/** Has the index of transcripts kept up, and searches it. Nothing watches the files: a search looks first. */
export class TranscriptSearch {
  /** As of the last look or batch. */
  progress?: IndexProgress
  readonly #context: Context
  #reachable: Awaited<ReturnType<typeof reachableAccounts>> = {
    accounts: [],
    hasTranscripts: false,
    silent: [],
  }
  #lookedAt = -Infinity
  /** A look that began after this satisfies all who have asked for one. */
  #wantedSince = -Infinity
  /** All who wait for one look share its time, since a search asks twice. */
  #waitsUntil?: number
  /** The file has a failure among its warnings, and the next look tries again. */
  readonly #turns = { inTurn: pLimit(1), onFailure: () => undefined }
  readonly #looking = new Task(
    () => this.isOn && this.#lookedAt <= this.#wantedSince && this.#look(),
    this.#turns,
  )
  readonly #working = new Task(() => this.#workOn(), this.#turns)
  readonly #starting = new Task(() => this.lookSoon(0))

  /** A word that has yet to be indexed is no typo, so an index that is behind has every word. */
  readonly speller: Speller = {
    has: async (phrases) => {
      // The finder starts while the indexer looks, and not after it.
      if (this.#hasIndex) this.#file.call('finder', 'has', []).catch(() => undefined)
      const isBehind = this.isOn && (await this.#isBehind())
      return this.#hasIndex && !isBehind
        ? this.#file.call('finder', 'has', phrases)
        : phrases.map(() => isBehind)
    },
    guesses: (words) => (this.#hasIndex ? this.#file.call('finder', 'guesses', words) : []),
  }

  constructor(context: Context) {
    this.#context = context
  }

  /** While the settings are wrong, the user may have meant to turn it off. */
  get isOn(): boolean {
    return this.#context.settings.search_transcripts && this.#context.settingsFile.isSound
  }

  get problems(): string[] {
    const silent = this.#reachable.silent.map(
      (folder) => `${folder} gives no answer, so its conversations are left out.`,
    )
    return [...silent, ...(this.progress?.problems ?? [])]
  }

  get #file() {
    return this.#context.searchFiles.transcripts
  }

  /** The files that gave no message. Doctor may have started the server just now, so it `waits` for a look. */
  async unreadable(waits: boolean): Promise<string[]> {
    if (this.isOn && waits) await this.#catchUp().catch(() => undefined)
    return (this.isOn && this.progress?.unreadable) || []
  }

  get #hasIndex(): boolean {
    return this.isOn && this.#file.exists
  }

  async start(): Promise<void> {
    const { sessions, settingsFile } = this.#context
    this.#file.on('removed', () => {
      this.#lookedAt = -Infinity
      this.progress = undefined
      this.lookSoon()
    })
    sessions.on('attached', (session) => this.#follow(session))
    settingsFile.on('changed', () => void this.#followSettings(0).catch(() => undefined))
    await this.#followSettings(afterStartMs)
  }

  stop(): void {
    this.#looking.stop()
    this.#working.stop()
  }

  lookSoon(unlessWithinMs = paceMs('transcriptScan')): void {
    if (this.isOn && this.#wantLookWithin(unlessWithinMs)) this.#looking.request()
  }

  /** `stillIndexing` says that the index had not caught up. */
  async search(query: Query) {
    if (!this.isOn) return { hits: [], stillIndexing: false }
    const find = async () => {
      const stillIndexing = await this.#isBehind()
      const accounts = this.#reachable.accounts.map(({ account }) => account)
      const hits = this.#file.exists
        ? await this.#file.call(
            'finder',
            'search',
            await this.#throughLinks(query),
            accounts,
            this.#context.copies.folder,
          )
        : []
      return { hits: await this.#withoutIgnored(hits), stillIndexing }
    }
    const found = await find()
    // The index was found damaged just now.
    return this.#lookedAt === -Infinity && !found.stillIndexing ? find() : found
  }

  async get(id: string) {
    const found = this.#hasIndex && (await this.#file.call('finder', 'get', id))
    return found ? (await this.#withoutIgnored([found]))[0] : undefined
  }

  /** The first of these that is known. One that has only just begun is looked for. */
  async firstOf(ids: string[]) {
    const find = async () => (await Promise.all(ids.map((id) => this.get(id)))).find(Boolean)
    const known = await find()
    if (known || !this.isOn) return known
    const isBehind = await this.#isBehind()
    const found = await find()
    if (!found && isBehind)
      throw new Problem('still_indexing', 'Conversations are still being indexed, so it may be among them.')
    return found
  }

  /** Takes conversations out of the index for good, by their hits' ids. */
  async forget(ids: string[]): Promise<void> {
    const { indexing } = this.#context
    if (ids.length === 0) return
    await indexing.commit((data) => ({ ...data, forgotten: [...new Set([...data.forgotten, ...ids])] }))
    if (this.#file.exists) await this.#file.call('indexer', 'forget', indexing.data.forgotten, true)
    this.lookSoon(0)
  }

  async #followSettings(lookAfterMs: number): Promise<void> {
    const { catalog, settingsFile } = this.#context
    this.#lookedAt = -Infinity
    if (settingsFile.kept('search_transcripts') === 0) return this.#file.stopAndRemove()
    if (!this.isOn) return
    const panes = catalog
      .own()
      .flatMap(({ records }) => panesIn(records.data.workspaces).map(({ pane }) => pane))
    await noteAccounts(this.#context, panes)
    this.#starting.request(lookAfterMs)
  }

  /** The worker follows no links, so a file's roots get the names by which conversations reached them. */
  async #throughLinks(query: Query): Promise<Query> {
    const { file } = query
    if (!file?.roots.length) return query
    const namesOf = async (cwd: string) => {
      const real = await realFolder(cwd)
      return file.roots.flatMap((root) => {
        if (real === cwd || !liesIn([root], real)) return []
        const below = real.slice(root.length)
        return cwd.endsWith(below) ? cwd.slice(0, cwd.length - below.length) : []
      })
    }
    const names = await Promise.all((await this.#file.call('finder', 'folders')).map(namesOf))
    return { ...query, file: { ...file, roots: [...new Set([...file.roots, ...names.flat()])] } }
  }

  /** The index may not have caught up with the settings. */
  async #withoutIgnored<Found extends { cwd?: string }>(found: Found[]): Promise<Found[]> {
    const { ignoring } = this.#context
    await ignoring.followLinksIn(...found.map(({ cwd }) => cwd))
    const served = found.filter(({ cwd }) => !ignoring.hidesFolder(cwd))
    if (served.length < found.length) this.lookSoon(0)
    return served
  }

  /** The worker follows no links, so it is told which of the folders that it knows lead into an ignored one. */
  async #ignoreFolders(): Promise<void> {
    const { ignoring } = this.#context
    if (ignoring.hasFolders) await ignoring.followLinksInNew(await this.#file.call('indexer', 'folders'))
    if (ignoring.hasFolders) await this.#file.call('indexer', 'ignore', ignoring.folderPatterns)
  }

  /** Returns whether the last look is older than that. */
  #wantLookWithin(ms: number): boolean {
    this.#wantedSince = Math.max(this.#wantedSince, performance.now() - ms)
    return this.#lookedAt <= this.#wantedSince
  }

  async #isBehind(): Promise<boolean> {
    return !(await this.#catchUp()) || Boolean(this.progress?.waitingTranscripts)
  }

  /** Returns whether it did in time. */
  async #catchUp(): Promise<boolean> {
    const hasIndex = this.#file.exists || !this.#reachable.hasTranscripts
    if (!this.#wantLookWithin(hasIndex ? staleMs : 0)) {
      this.lookSoon()
      return true
    }
    const looked = this.#looking.run().catch((error: unknown) => {
      // An index that cannot be written can still be searched.
      if (!this.#file.exists) throw error
    })
    const isDone = looked.then(() => true).finally(() => (this.#waitsUntil = undefined))
    this.#waitsUntil ??= performance.now() + longestWaitMs
    return (await withTimeout(isDone, Math.max(0, this.#waitsUntil - performance.now()))) ?? false
  }

  #follow(session: Session): void {
    session.on('recorded', () => {
      if (!this.isOn) return
      const panes = openPanes(session.partition.records.data).map(({ pane }) => pane)
      noteAccounts(this.#context, panes).then((isNew) => isNew && this.lookSoon(), session.logFailure)
    })
    session.on('stepped', () => session.agents.isAnyWorking && this.lookSoon(routineLookMs))
  }

  /** With its first batch. */
  async #look(): Promise<void> {
    const startedAt = performance.now()
    try {
      this.#reachable = await reachableAccounts(this.#context)
      if (!this.#reachable.hasTranscripts && !this.#file.exists) return
      const { forgotten } = this.#context.indexing.data
      const ignored = this.#context.ignoring.folderPatterns
      const { accounts, silent } = this.#reachable
      this.progress = await this.#file.call(
        'indexer',
        'look',
        accounts,
        forgotten,
        ignored,
        silent,
        this.#context.copies.folder,
      )
      if (this.progress.waitingTranscripts > 0) this.progress = await this.#file.call('indexer', 'work')
      if (this.progress.waitingTranscripts > 0) this.#working.request()
      else await this.#ignoreFolders()
    } finally {
      this.#lookedAt = startedAt
    }
  }

  /** One batch at a time, so that looks get their turns. */
  async #workOn(): Promise<void> {
    if (this.progress?.waitingTranscripts && this.isOn) {
      this.progress = await this.#file.call('indexer', 'work')
      return this.#working.request()
    }
    if (this.isOn) await this.#ignoreFolders()
    // The worker has lowered its priority for good, and the next look is one that a search waits for.
    await this.#file.stop('indexer')
  }
}
