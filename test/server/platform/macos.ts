// A Mac's processes as herdr's src/platform/macos.rs and Apple's `ps` report them.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { createHome } from '../../support/home.js'

/** What Node leaves of its arguments when it takes a title. A title that fills their room runs into the environment. */
export function titled(title, argv, environment = []) {
  const room = argv.join(' ').length
  return [...title.slice(0, room).padEnd(room, '\0').split('\0'), ...environment].slice(0, argv.length)
}

/** `name` is the file that the kernel ran. herdr gives no `argv` at all if one of them is empty. */
function asHerdrLists({ pid, name, argv }) {
  const argv0 = basename(argv[0]).replace(/^-/, '')
  return { pid, name: name.slice(0, 15), argv0, argv: argv.includes('') ? undefined : argv, cwd: '/Users/me' }
}

/** Puts the `ps` of macOS on this process's PATH, for the length of a test. */
export function createMac(t) {
  const bin = createHome(t).directory('bin')
  const fileFor = (call) => join(bin, call.replace(/[^\w]+/g, '_'))
  const script = `#!/bin/sh
echo "ps $*" >>'${bin}/calls'
[ -e '${bin}/hung' ] && exec sleep 60
cat "${bin}/$(printf %s "ps $*" | sed -E 's/[^A-Za-z0-9]+/_/g')"`
  writeFileSync(join(bin, 'ps'), script, { mode: 0o755 })
  const { PATH } = process.env
  process.env.PATH = `${bin}:${PATH}`
  t.teardown(() => void (process.env.PATH = PATH))

  const prints = (call, output) => writeFileSync(fileFor(call), output)
  const columns = '-o pid= -o ppid= -o pgid= -o tpgid= -o stat= -o tty='
  return {
    prints,
    columns,
    hang: () => writeFileSync(join(bin, 'hung'), ''),
    calls: () =>
      existsSync(join(bin, 'calls')) ? readFileSync(join(bin, 'calls'), 'utf8').trim().split('\n') : [],
    ends: (pid) => rmSync(fileFor(`ps -ww -p ${pid} -o args=`)),

    /** Returns herdr's answer for a shell with this job, whose first process leads. herdr cannot see root's. */
    runs(shellPid, job) {
      prints(`ps -p ${shellPid} ${columns}`, `${shellPid}   812 ${shellPid} ${job[0].pid} Ss   ttys003 \n`)
      for (const { pid, argv, environment = [] } of job) {
        prints(`ps -ww -p ${pid} -o args=`, `${argv.join(' ')}\n`)
        prints(`ps -E -ww -p ${pid} -o args=`, `${[...argv, ...environment].join(' ')}\n`)
      }
      const visible = job.filter(({ isRoots }) => !isRoots).map(asHerdrLists)
      return visible.length === 0
        ? { shell_pid: shellPid }
        : { shell_pid: shellPid, foreground_process_group_id: job[0].pid, foreground_processes: visible }
    },
  }
}
