// The only way from the server to a user's files and to /proc. Any call here may fail with `NotAnswering`.
import { existsSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { NotAnswering, Questions } from './questions.js'

export { NotAnswering }

/** Why a file could not be read. The script's status is the index. */
const faults = [
  undefined,
  'cannot be read',
  'does not exist',
  'is a directory',
  'is not a regular file',
] as const

export const hasProc = existsSync('/proc/self/stat')

const questions = new Questions()

const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`
/** Opening a folder reaches its file system, while a mere test may be answered from a cache. */
const enter = '[ -d "$p" ] && { true <"$p"; true; }'
/** macOS ignores case, and there only the program `pwd` gives a name as it is on disk. Linux is spared that process. */
const printRealPath =
  process.platform === 'linux' ? 'cd -P "$p" && pwd && cd /' : '(cd -P "$p" && exec pwd -P)'
const printChangeTime = process.platform === 'linux' ? 'stat -Lc %.6Y "$p"' : 'stat -Lf %Fm "$p"'

export const orIfUnknown =
  <Value>(value: Value) =>
  (error: unknown): Value => {
    if (error instanceof NotAnswering) return value
    throw error
  }

class Files {
  constructor(private readonly patienceMs: number) {}

  async isFolder(path: string): Promise<boolean> {
    return (await this.#ask(path, enter)).status === 0
  }

  /** A link counts as what it leads to. */
  async exists(path: string): Promise<boolean> {
    return (await this.#ask(path, '[ -e "$p" ]')).status === 0
  }

  /** Whether anything has this name, even a broken link. */
  async isTaken(path: string): Promise<boolean> {
    return (await this.#ask(path, '[ -e "$p" ] || [ -L "$p" ]')).status === 0
  }

  async isProgram(path: string): Promise<boolean> {
    return (await this.#ask(path, '[ -f "$p" ] && [ -x "$p" ]')).status === 0
  }

  /** The directory as herdr will report it, if a shell can start there. herdr would silently use the home folder. */
  async usableDirectory(path: string): Promise<string | undefined> {
    const { status, output } = await this.#ask(path, `${enter} && ${printRealPath}`)
    return status === 0 ? output.toString().slice(0, -1) : undefined
  }

  /** The path with the links among its folders followed. */
  async inRealFolder(path: string): Promise<string> {
    return join((await this.usableDirectory(dirname(path))) ?? dirname(path), basename(path))
  }

  /** Sorted, and without hidden ones. */
  async namesIn(folder: string): Promise<string[]> {
    const script = `${enter} && for each in "$p"/*; do [ -e "$each" ] && printf %s/ "\${each##*/}"; done`
    return (await this.#ask(folder, script)).output.toString().split('/').slice(0, -1).sort()
  }

  /** Of a regular file. This starts no program, so it suits what is read often. */
  async smallText(path: string): Promise<string | undefined> {
    const lines = 'while IFS= read -r line; do printf "%s\\n" "$line"; done; printf %s "$line"'
    const { status, output } = await this.#ask(path, `[ -f "$p" ] && { ${lines}; } <"$p"`)
    return status === 0 ? output.toString() : undefined
  }

  /**
   * How long a process and each of its children have run, unless it has grandchildren. The sweeper asks this of ten
   * panes a second, so it is one question, about short files: a shell reads a byte at a time.
   */
  async runTimes(pid: number): Promise<string | undefined> {
    const childrenOf = (each: string) => `{ read -r children || :; } <"/proc/${each}/task/${each}/children"`
    const addTimes = (each: string) => `read -r times <"/proc/${each}/schedstat" && all="$all$times ${each};"`
    const addChildren = `for each in $children; do ${addTimes('$each')} && ${childrenOf('$each')} && [ -z "$children" ] || isPlain=; done`
    const script = `all= isPlain=1; ${addTimes(`${pid}`)} && ${childrenOf(`${pid}`)} && ${addChildren} && [ "$isPlain" ] && printf %s "$all"`
    const { status, output } = await this.#ask(`/proc/${pid}/schedstat`, script)
    return status === 0 ? output.toString() : undefined
  }

  /** The start of a regular file. Anything else is not opened: a pipe would keep us waiting. */
  async read(path: string, mostBytes: number) {
    const script = `([ -e "$p" ] || exit 2; [ -d "$p" ] && exit 3; [ -f "$p" ] || exit 4; head -c ${mostBytes} "$p" || exit 1)`
    const { status, output } = await this.#ask(path, script)
    return { bytes: output, fault: faults[status] }
  }

  /** The end of a regular file, or nothing. */
  async readEnd(path: string, mostBytes: number): Promise<Buffer> {
    return (await this.#ask(path, `[ -f "$p" ] && tail -c ${mostBytes} "$p"`)).output
  }

  /** The paths of the files that lie `depth` folders below this one and whose names end so. */
  async endingIn(folder: string, depth: number, ending: string): Promise<string[]> {
    const pattern = `"$p"/${'*/'.repeat(depth)}*${quoted(ending)}`
    const script = `${enter} && for each in ${pattern}; do [ -e "$each" ] && printf '%s\\0' "$each"; done`
    return (await this.#ask(folder, script)).output.toString().split('\0').slice(0, -1)
  }

  async writtenAt(path: string): Promise<number> {
    return Number((await this.#ask(path, printChangeTime)).output) * 1000
  }

  async linkTarget(path: string): Promise<string | undefined> {
    const { status, output } = await this.#ask(path, 'readlink "$p"')
    return status === 0 ? output.toString().slice(0, -1) : undefined
  }

  /**
   * The terminal is given as input, because the option that names one is `-F` on Linux and `-f` on macOS. A subshell
   * opens it: the helper leads a session, and would become the owner of a terminal whose shell has just ended.
   */
  async stty(terminal: string, argument: '-a' | 'size'): Promise<string> {
    return (await this.#ask(terminal, `(exec stty ${argument} <"$p")`)).output.toString()
  }

  /** The folders above are entered first, from the top, so that a helper gets stuck where the hung mount begins. */
  #ask(wanted: string, script: string) {
    // No file has such a name, and the shell would drop the NUL.
    const path =
      wanted === '' || wanted.includes('\0')
        ? '/dev/null/none'
        : wanted.startsWith('/')
          ? wanted
          : resolve(wanted)
    const askAbout = (scope: string, subject: string, script: string) =>
      questions.ask(scope, `p=${quoted(subject)}; ${script}`, this.patienceMs)
    // A process that is stuck on a mount can block the reading of its own files, and of no other's.
    const [processFolder] = /^\/proc\/\d+(?=\/)/.exec(path) ?? []
    for (const { index } of processFolder ? [] : path.matchAll(/(?<!^)\//g))
      askAbout(path.slice(0, index), path.slice(0, index), enter).catch(() => undefined)
    return askAbout(processFolder ?? path, path, script)
  }
}

/** For what a user has asked for, which is worth the wait for a slow disk. */
export const files = new Files(2000)
/** For lists and snapshots, which do without what is slow. */
export const filesAtAGlance = new Files(400)
