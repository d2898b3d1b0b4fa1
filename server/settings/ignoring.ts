import { join } from 'node:path'
import { files, filesAtAGlance, orIfUnknown } from '../platform/outside/files.js'
import { amongFolders, commandPattern, isPlain, namePattern, namesIn, patternOf } from './patterns.js'
import type { Settings } from './schema.js'

const mostRememberedPaths = 50_000

/** Compiles a list of patterns again only once it has been replaced. */
function compiledOnce<Compiled>(compile: (patterns: string[]) => Compiled) {
  const known = new WeakMap<string[], Compiled>()
  return (patterns: string[]) => {
    const compiled = known.get(patterns) ?? compile(patterns)
    known.set(patterns, compiled)
    return compiled
  }
}

/** What `ignore_commands` and `ignore_folders` keep out of retrace, by the settings in force. */
export class Ignoring {
  readonly #commands = compiledOnce((patterns) => patterns.map(commandPattern))
  readonly #folders = compiledOnce((patterns) => {
    const written = patterns.map((pattern) => pattern.replace(/^~/, () => patternOf(this.userHome)))
    // `all` also has each pattern from wherever the links among its folders have led.
    return { written, all: new Set(written), covers: amongFolders(written) }
  })
  readonly #realPaths = new Map<string, string>()
  readonly #silent = new Set<string>()

  constructor(
    private readonly settings: Pick<Settings, 'ignore_commands' | 'ignore_folders' | 'hidesEveryLine'>,
    private readonly userHome: string,
  ) {}

  get hasFolders(): boolean {
    return this.settings.ignore_folders.length > 0
  }

  /** For `amongFolders` in a worker, which then needs to follow no link. */
  get folderPatterns(): string[] {
    const { all, covers } = this.#folders(this.settings.ignore_folders)
    const leadingIn = [...this.#realPaths].filter(
      ([path, real]) => path !== real && covers(real) && !covers(path),
    )
    return [...all, ...leadingIn.map(([path]) => patternOf(path))].sort()
  }

  hidesLine(line: string, cwd: string | undefined): boolean {
    const { hidesEveryLine = false, ignore_commands } = this.settings
    return (
      hidesEveryLine ||
      this.#commands(ignore_commands).some((matches) => matches(line)) ||
      this.mayHideFolder(cwd)
    )
  }

  /** A path that may have links in it, as a shell's $PWD does, needs `followLinksIn` first. */
  hidesFolder(path: string | undefined): boolean {
    if (!path || !this.hasFolders) return false
    const { covers } = this.#folders(this.settings.ignore_folders)
    return covers(path) || covers(this.#realPaths.get(path) ?? path)
  }

  /** For what is about to be stored: a folder that has never answered may be a link into an ignored one. */
  mayHideFolder(path: string | undefined): boolean {
    return this.hidesFolder(path) || (this.hasFolders && this.#silent.has(path ?? ''))
  }

  /** Learns where these folders really are. It costs nothing while no folder is ignored. */
  async followLinksIn(...paths: (string | undefined)[]): Promise<void> {
    if (!this.hasFolders) return
    if (this.#realPaths.size > mostRememberedPaths) this.#realPaths.clear()
    for (const path of new Set(paths)) {
      if (!path) continue
      const known = this.#realPaths.get(path)
      const real = await (known ? filesAtAGlance : files).usableDirectory(path).catch(orIfUnknown(null))
      this.#silent[real === null && !known ? 'add' : 'delete'](path)
      if (real !== null) this.#realPaths.set(path, real ?? known ?? path)
    }
  }

  /** The same for many folders, of which only the new ones are looked at. */
  async followLinksInNew(paths: string[]): Promise<void> {
    for (const path of paths) if (!this.#realPaths.has(path)) await this.followLinksIn(path)
  }

  /** herdr gives a folder's real path, which a pattern that names a link would miss. */
  async followLinksInPatterns(patterns = this.settings.ignore_folders): Promise<void> {
    const folders = this.#folders(patterns)
    for (const pattern of folders.written)
      for (const linked of await throughLinks('/', namesIn(pattern)).catch(orIfUnknown([])))
        folders.all.add(linked)
    folders.covers = amongFolders([...folders.all])
  }
}

/** Takes a pattern's names on disk, as far as they go and no further than a `**`. Gives a pattern for each link. */
async function throughLinks(folder: string, [step, ...rest]: string[]): Promise<string[]> {
  if (!step || step === '**') return []
  const names = isPlain(step) ? [step] : (await filesAtAGlance.namesIn(folder)).filter(namePattern(step))
  const found: string[] = []
  for (const name of names) {
    const real = await filesAtAGlance.usableDirectory(join(folder, name))
    if (real && real !== join(folder, name)) found.push(join(patternOf(real), ...rest))
    if (real) found.push(...(await throughLinks(real, rest)))
  }
  return found
}
