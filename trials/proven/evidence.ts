// What a violation leaves behind. Hook files and records change within moments of a cut, so they are kept as it happens.
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

/** Enough for two cuts, of which one is a reboot that another follows. */
const momentsKept = 10

/** A server may remove a file at any time. */
function filesIn(folder, pattern) {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => pattern.test(name)) : []
  return names.flatMap((name) => {
    try {
      return [[name, readFileSync(join(folder, name))]]
    } catch {
      return []
    }
  })
}

export function keepEvidence({ home, retrace, read }, server, seed) {
  const moments = []
  const steps = []

  function keep(moment) {
    const name = `${new Date().toISOString().replaceAll(':', '.')} ${moment}`
    const files = [
      ...filesIn(retrace.locations.shells, /^\d/),
      ...filesIn(server.partitionFolder, /^records\.json$/),
    ]
    moments.push(files.map(([file, content]) => [join(name, file), content]))
    moments.splice(0, moments.length - momentsKept)
  }

  return {
    keep,
    note: (label, step) => steps.push(`${new Date().toISOString()} ${label}: ${step}`),

    /** Returns the folder. */
    async save(violation, panes) {
      keep('at the violation')
      const screenOf = async (pane) => [`${pane.label}.txt`, await pane.screen().catch(() => '(gone)')]
      const processes = spawnSync('ps', ['-eo', 'pid,ppid,pgid,tpgid,tty,stat,wchan,comm'], {
        encoding: 'utf8',
      })
      const files = [
        ...moments.flat(),
        ...filesIn(retrace.locations.home, /\.log$/),
        ['violation.txt', violation],
        ['steps.txt', [`The home is ${home.path}.`, ...steps].join('\n')],
        ['runs.txt', read('runs').replaceAll('END\x1f', '\n').replaceAll('\x1f', '\t')],
        ['processes.txt', processes.stdout ?? ''],
        ...(await Promise.all(panes.map(screenOf))),
      ]
      const folder = mkdtempSync(join(tmpdir(), `retrace-proven-${seed}-`))
      for (const [name, content] of files) {
        mkdirSync(dirname(join(folder, name)), { recursive: true })
        writeFileSync(join(folder, name), content)
      }
      return folder
    },
  }
}
