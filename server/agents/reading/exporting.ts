// Runs an agent's own export and import. retrace never writes to an agent's database.
import { spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { closeSync, fstatSync, openSync, readSync, rmSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import type { Exporting } from '../adapter.js'
import { adapters } from '../adapters.js'
import { listed } from '../flags.js'
import type { TranscriptAddress } from '../messages.js'
import { jsonIn } from '../parsing.js'
import { withOwnState } from './own-state.js'

const slowestRunMs = 50_000

/** By agent and generation. */
const programs = new Map<string, string>()

/** An agent at work on one database. */
export class Exporter {
  readonly #exporting: Exporting
  readonly #env: NodeJS.ProcessEnv

  /** `path` is the database, if it exists. `hint` is the program that ran the conversation. */
  constructor(
    private readonly store: Pick<TranscriptAddress, 'agent' | 'account'> & { path?: string },
    private readonly generation = 1,
    private readonly hint?: string,
  ) {
    const { accountVariable = '', carrying, transcripts } = adapters.get(store.agent) ?? {}
    if (!carrying?.exporting) throw new Error(`${store.agent} has no export that retrace knows.`)
    this.#exporting = carrying.exporting
    this.#env = {
      // With herdr's variables, its integration would report to a pane.
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('HERDR_'))),
      // A server that ssh has started lacks the PATH of the user's profile.
      PATH: [process.env.PATH, ...listed(this.#exporting.folders).map((each) => join(homedir(), each))].join(
        ':',
      ),
      [accountVariable]: store.account,
      ...(store.path && transcripts?.movedBy && { [transcripts.movedBy.variable]: store.path }),
    }
  }

  export(sessionId: string): Buffer {
    // An agent may exit before a pipe has taken all that it printed.
    const path = join(tmpdir(), `retrace-${randomUUID()}`)
    const file = openSync(path, 'wx+', 0o600)
    try {
      rmSync(path)
      this.#run(this.#exporting.export(sessionId, this.generation), '/', file)
      const content = Buffer.alloc(fstatSync(file).size)
      readSync(file, content, 0, content.length, 0)
      if (!jsonIn(String(content)).messages) throw new Error(`${this.store.agent} did not export it whole.`)
      return content
    } finally {
      closeSync(file)
    }
  }

  /** The conversation then belongs to the folder `cwd`. */
  import(file: string, cwd: string): void {
    this.#run(this.#exporting.import(file, this.generation), cwd, 'ignore')
  }

  #run(args: string[], cwd: string, output: number | 'ignore'): void {
    const program = this.#program()
    const { status, error, stderr } = withOwnState(this.store.agent, (XDG_STATE_HOME) =>
      spawnSync(program, args, {
        cwd,
        env: { ...this.#env, PWD: cwd, XDG_STATE_HOME },
        stdio: ['ignore', output, 'pipe'],
        timeout: slowestRunMs,
        killSignal: 'SIGKILL',
      }),
    )
    if (status === 0) return
    programs.clear()
    const said = String(stderr ?? '')
      .replace(/\p{Cc}\[[\d;]*m/gu, '')
      .trim()
      .split('\n')
      .at(-1)
    throw new Error(`"${basename(program)} ${args[0]}" failed: ${error?.message ?? said}`)
  }

  /** Another generation would take the same words for something else, or upgrade the database. */
  #program(): string {
    const key = `${this.store.agent} ${this.generation}`
    const isRight = (program: string) => {
      const { stdout } = spawnSync(program, ['--version'], { env: this.#env, timeout: slowestRunMs })
      return Number(/(\d+)\.\d/.exec(String(stdout))?.[1]) === this.generation
    }
    const program =
      programs.get(key) ?? [this.hint ?? [], listed(this.#exporting.programs)].flat().find(isRight)
    if (!program) throw new Error(`${key} is needed to copy it, and is not on the PATH of retrace's server.`)
    programs.set(key, program)
    return program
  }
}
