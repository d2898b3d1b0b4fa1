// Which test files run when, and with what environment. Slow ones come first, so that no core waits at the end.
import { existsSync, readdirSync } from 'node:fs'
import { delimiter, join, relative, resolve, sep } from 'node:path'

const root = join(import.meta.dirname, '..')
const { HERDR_BIN, CURRENT_NEOVIM_PATH, PATH } = process.env

/** They run real shells, an sshd, npm, the bundler or a generated client, or they are slices of the trials. */
const slowPaths = [
  'test/trials',
  'test/launches',
  'test/agents',
  'test/examples/neovim-panes.test.ts',
  'test/server/features/hosts',
  'test/plugin/package.test.ts',
  'test/compatibility',
  'test/sdks',
  'test/runner',
]

/** They meet what differs in herdr 0.8.2: replayed events, the focus, popups, toasts, worktree groups and resumes. */
const pathsThatDiffer = [
  'test/plugin/checklist.test.ts',
  'test/plugin/popups.test.ts',
  'test/plugin/keys.test.ts',
  'test/server/features/history/closing.test.ts',
  'test/server/features/history/last.test.ts',
  'test/server/features/history/trail.test.ts',
  'test/server/features/conversations/recovery.test.ts',
  'test/server/features/recovery/restore.test.ts',
  'test/server/features/recovery/worktrees.test.ts',
  'test/server/sessions/restarts.test.ts',
]

const conformancePath = 'test/conformance'

const everyFile = readdirSync(join(root, 'test'), { recursive: true })
  .filter((name) => name.endsWith('.test.ts'))
  .map((name) => join('test', name))
  .sort()

function filesIn(...paths) {
  return paths.flatMap((path) => {
    const files = everyFile.filter((file) => file === path || file.startsWith(path + sep))
    if (files.length > 0) return files
    console.error(`There is no test file at ${path}.`)
    return process.exit(2)
  })
}

const runs = (files, variant, env) => files.map((file) => ({ file, variant, env }))
const asOldestHerdr = (files) =>
  runs(files, 'as herdr 0.8.2', { HERDR_BIN: '', HERDR_SIMULATOR_VERSION: '0.8.2' })

/** What `npm test` runs. */
export function quickSuite() {
  const others = filesIn(...slowPaths, conformancePath)
  const quick = runs(everyFile.filter((file) => !others.includes(file)))
  if (!HERDR_BIN) return quick
  // The conformance tests are of herdr, not of retrace. They say something only when the real one and the simulator both pass.
  const conformance = filesIn(conformancePath)
  return [...quick, ...runs(conformance), ...asOldestHerdr(conformance)]
}

/** The rest of what `.ci/run` runs. */
export function slowSuite() {
  const hasCurrentNeovim = CURRENT_NEOVIM_PATH && existsSync(join(CURRENT_NEOVIM_PATH, 'nvim'))
  const neovimFiles = filesIn('test/examples').filter((file) => hasCurrentNeovim && file.includes('neovim'))
  return [
    ...runs(filesIn(...slowPaths)),
    ...runs(neovimFiles, 'with the current Neovim', { PATH: CURRENT_NEOVIM_PATH + delimiter + PATH }),
    ...asOldestHerdr(filesIn(...pathsThatDiffer)),
  ]
}

/** A file may have any name here, so that the runner's own tests can have it run ones that fail. */
export const namedTests = (paths) =>
  runs(
    paths
      .map((path) => relative(root, resolve(path)))
      .flatMap((path) => (path.endsWith('.ts') && existsSync(join(root, path)) ? path : filesIn(path))),
  )
