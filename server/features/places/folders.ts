import { dirname } from 'node:path'
import type { Copies } from '../../copies/copies.js'
import { branchOf, isCheckout } from '../../herdr/checkouts.js'
import type { Conversation } from '../../model/conversation.js'
import type { PanePlace } from '../../model/tree.js'
import { filesAtAGlance, orIfUnknown } from '../../platform/outside/files.js'
import { mapInSlices } from '../../timing/slices.js'
import { AgentMemory } from './agent-memory.js'
import type { UnplacedEntry } from './schemas.js'

interface Check {
  run: () => Promise<Partial<UnplacedEntry> | undefined>
  entries: UnplacedEntry[]
}

function onceEach<Value>(ask: (folder: string) => Promise<Value>) {
  const answers = new Map<string, Promise<Value>>()
  return (folder: string) => {
    const answer = answers.get(folder) ?? ask(folder)
    answers.set(folder, answer)
    return answer
  }
}

/** What this machine's disk says now. One serves one listing, and asks only about the entries that are sent. */
export class Folders {
  readonly memory = new AgentMemory()
  readonly #checksOf = new Map<UnplacedEntry, Check[]>()
  /** Thousands of entries may share a few folders, and so a few checks. */
  readonly #checks = new Map<string, Check>()
  readonly #has = onceEach((folder) => filesAtAGlance.isFolder(folder))
  readonly #branchIn: (folder: string) => Promise<string | undefined> = onceEach(async (folder) => {
    if (await isCheckout(folder)) return branchOf(folder)
    return folder === dirname(folder) ? undefined : this.#branchIn(dirname(folder))
  })

  constructor(private readonly copies: Pick<Copies, 'of'>) {}

  /** An open entry is to get the branch that its folder is on. */
  wantBranch(entry: UnplacedEntry): void {
    const { cwd } = entry
    if (cwd) this.#want(entry, `branch ${cwd}`, async () => ({ branch: await this.#branchIn(cwd) }))
  }

  /** An ended entry is to say why its place cannot come back as it was, if it cannot. */
  wantObstacle(entry: UnplacedEntry, { workspace: { worktree }, pane: { cwd } }: PanePlace): void {
    this.#want(entry, `obstacle ${cwd}\0${worktree?.linked && worktree.path}`, async () => {
      const missing = (note: string) => ({ note, folder: 'missing' as const })
      if (worktree?.linked && !(await this.#has(worktree.path))) return missing('worktree missing')
      return cwd && !(await this.#has(cwd)) ? missing('folder missing') : undefined
    })
  }

  /** A conversation's entry is to say so if the transcript that it had is gone, and retrace has no copy. */
  wantTranscript(entry: UnplacedEntry, conversation?: Conversation): void {
    const path = conversation?.transcriptPath
    if (!path || conversation.isUnprompted || this.copies.of(conversation)) return
    const missing = { note: 'transcript missing', transcriptMissing: true }
    this.#want(entry, `transcript ${path}`, async () =>
      (await filesAtAGlance.exists(path)) ? undefined : missing,
    )
  }

  async addTo(entries: UnplacedEntry[]): Promise<void> {
    const orUnknown = orIfUnknown({ note: 'folder unknown', folder: 'unknown' })
    await mapInSlices(entries, (entry) =>
      this.#checksOf.get(entry)?.forEach((check) => check.entries.push(entry)),
    )
    const wanted = [...this.#checks.values()].filter(({ entries }) => entries.length > 0)
    await Promise.all(
      wanted.map(async ({ run, entries }) => {
        const found = await run().catch(orUnknown)
        for (const entry of found ? entries : []) Object.assign(entry, found)
      }),
    )
  }

  #want(entry: UnplacedEntry, question: string, run: Check['run']): void {
    const check = this.#checks.get(question) ?? { run, entries: [] }
    this.#checks.set(question, check)
    this.#checksOf.set(entry, [...(this.#checksOf.get(entry) ?? []), check])
  }
}
