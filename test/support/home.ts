import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import processOnSpawn from 'process-on-spawn'
import { clearAtExit } from './leftovers.js'

// tap loads itself into every child process, which slows the product down and changes how it takes signals.
processOnSpawn.removeAllListeners()

/** `RETRACE_NO_PROC=1 npm test` has to reach the servers that tests and herdr start. */
const portableWay = process.env.RETRACE_NO_PROC ? { RETRACE_NO_PROC: '1' } : {}

/** Read once, because a server in this process changes the environment. */
const { PATH } = process.env

/** A private HOME that is removed, after everything started in it, when the test ends. */
export function createHome(t) {
  // Not os.tmpdir(): on macOS it is too long to hold a socket path.
  const path = realpathSync(mkdtempSync('/tmp/rt-'))
  clearAtExit(path)
  const teardowns = []
  // Only tap's tests have options, so benchmarks and full trials keep the real paces, as does `{ realPaces: true }`.
  const paces = t.options && !t.options.realPaces ? { RETRACE_TEST_PACES: '1' } : {}

  t.teardown(async () => {
    const errors = []
    while (teardowns.length > 0) {
      try {
        await teardowns.pop()()
      } catch (error) {
        errors.push(error)
      }
    }
    await rm(path, { recursive: true, force: true, maxRetries: 5 })
    if (errors.length > 0) throw errors[0]
  })

  return {
    path,
    /** Set by `serveInProcess`. */
    inProcess: t.options?.ownProcess ? undefined : t.context?.inProcess,
    env: {
      HOME: path,
      PATH,
      SHELL: '/bin/bash',
      TERM: 'xterm-256color',
      LANG: 'C.UTF-8',
      ...portableWay,
      ...paces,
    },
    directory(name) {
      const directory = join(path, name)
      mkdirSync(directory, { recursive: true })
      return directory
    },
    onTeardown(teardown) {
      teardowns.push(teardown)
    },
  }
}
