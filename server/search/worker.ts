import { fork, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { createBirpc, type BirpcReturn } from 'birpc'
import pLimit from 'p-limit'
import { messageOf } from '../../common/errors.js'
import { packageRoot } from '../../common/release.js'
import { withTimeout } from '../timing/timeout.js'
import type { Jobs } from './worker-main.js'

export type JobName = keyof Jobs
export type MethodOf<Name extends JobName> = Exclude<keyof Jobs[Name], 'database'> & string
type Signature<Name extends JobName, Method extends keyof Jobs[Name]> = Extract<
  Jobs[Name][Method],
  (...args: never[]) => unknown
>
export type ArgumentsOf<Name extends JobName, Method extends keyof Jobs[Name]> = Parameters<
  Signature<Name, Method>
>
export type ResultOf<Name extends JobName, Method extends keyof Jobs[Name]> = Awaited<
  ReturnType<Signature<Name, Method>>
>

type Methods = Record<string, (...args: unknown[]) => unknown>

const idleMs = 30_000
/** Erasing from a large index is the longest call. Only a disk that hangs takes this long. */
const longestCallMs = 60_000
const longestExitMs = 1000

/**
 * A process that does SQLite's work, or reads transcripts. It starts at the first call and ends when it has been idle, so that an idle
 * retrace pays nothing for search. Unlike a thread, it can be killed when a user's disk hangs.
 */
export class Worker {
  readonly #inTurn = pLimit(1)
  #running?: { child: ChildProcess; methods: BirpcReturn<Methods>; ended: Promise<void> }
  #idle?: NodeJS.Timeout
  #isAnswering = false
  #isClosed = false

  constructor(
    private readonly program: 'copy-keeper' | 'search-worker' | 'transcript-carrier' | 'transcript-reader',
    private readonly args: string[] = [],
    private readonly deadlineMs = longestCallMs,
  ) {}

  call(method: string, args: unknown[]): Promise<unknown> {
    return this.#inTurn(async () => {
      if (this.#isClosed) throw new Error('retrace is stopping.')
      clearTimeout(this.#idle)
      const { methods } = (this.#running ??= this.#start())
      this.#isAnswering = true
      const result = await methods
        .$call(method, ...args)
        .finally(() => (this.#isAnswering = false))
        .catch(async ({ message, code }: NodeJS.ErrnoException) => {
          // What a worker holds in memory may no longer agree with its file.
          await this.#end('SIGKILL')
          throw Object.assign(new Error(message), { code })
        })
      this.#idle = setTimeout(() => void this.stop(), idleMs).unref()
      return result
    })
  }

  /** Ends the process after the calls so far. A later call starts another. */
  stop(): Promise<void> {
    return this.#inTurn(() => this.#end())
  }

  /** Ends the process for good, at once: SQLite undoes a call that is under way. */
  close(): Promise<void> {
    this.#isClosed = true
    return this.#end(this.#isAnswering ? 'SIGKILL' : undefined)
  }

  #start() {
    const child = fork(join(packageRoot, `dist/${this.program}.js`), this.args, {
      cwd: '/',
      // In a session of its own, a worker can lower its priority and leave the server's alone.
      detached: true,
      // glibc would keep free memory apart for each of V8's threads.
      env: { ...process.env, MALLOC_ARENA_MAX: '2', NODE_OPTIONS: undefined },
      // With small limits V8 collects sooner, which saves a first indexing about 40 MB.
      execArgv: ['--max-semi-space-size=4', '--max-old-space-size=256'],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    })
    const methods = createBirpc<Methods>(
      {},
      {
        // A message that cannot be sent is answered by the worker's end.
        post: (message: object) => child.send(message, () => undefined),
        on: (listener) => child.on('message', listener),
        timeout: this.deadlineMs,
        onTimeoutError: () => {
          throw new Error(`It gave no answer within ${this.deadlineMs / 1000} s.`)
        },
      },
    )
    const said = child.stderr ? text(child.stderr) : Promise.resolve('')
    const ended = Promise.all([once(child, 'exit'), said])
      .then(
        ([[code, signal], said]) =>
          /^\w*Error.*/m.exec(said)?.[0] ?? `Its worker ended with ${signal ?? code}.`,
        messageOf,
      )
      .then((reason) => {
        methods.$close(new Error(reason))
        if (this.#running?.child === child) this.#running = undefined
      })
    return { child, methods, ended }
  }

  async #end(signal?: NodeJS.Signals): Promise<void> {
    const { child, ended } = this.#running ?? {}
    clearTimeout(this.#idle)
    this.#running = undefined
    if (signal) child?.kill(signal)
    else if (child?.connected) child.disconnect()
    if (ended) await withTimeout(ended, longestExitMs)
  }
}
