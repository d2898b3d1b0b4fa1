import { readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import { signal } from '../processes.js'
import { startTmux } from './tmux-server.js'

const WATCH_MS = 30
/** A script can start an agent with no change of the job's leader, so a job is looked at again this often. */
const RELOOK_MS = 500
/** tmux's parser takes only so many words. */
const BYTES_PER_WRITE = 2000

/** A process can end between two reads. */
function unlessGone(read) {
  try {
    return read()
  } catch {
    return undefined
  }
}

function statOf(pid) {
  const stat = unlessGone(() => readFileSync(`/proc/${pid}/stat`, 'utf8'))
  const [state, , group, session, , foreground] = stat?.slice(stat.lastIndexOf(')') + 2).split(' ') ?? []
  return stat && state !== 'Z'
    ? { pid, group: +group, session: +session, foreground: +foreground }
    : undefined
}

const allProcesses = () => readdirSync('/proc').flatMap((name) => (+name && statOf(+name)) || [])

function familyOf(pid) {
  const children = unlessGone(() => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g))
  return [pid, ...(children ?? []).map(Number).flatMap(familyOf)]
}

/** The real shells of one simulated herdr, each in a terminal of one tmux server. Linux only. */
export class RealShells {
  #socket
  #home
  #shells = new Set<RealShell>()
  #timer
  #tmux

  constructor(installation) {
    this.#socket = join(installation.sessionDirectory, 'shells.sock')
    this.#home = installation.home
  }

  create(options) {
    this.#tmux ??= startTmux(this.#socket, this.#home)
    this.#timer ??= setInterval(() => this.#watch(), WATCH_MS)
    const shell = new RealShell(this.#tmux.ask, options)
    this.#shells.add(shell)
    return shell
  }

  #watch() {
    for (const shell of this.#shells) if (!shell.watch()) this.#shells.delete(shell)
  }

  endAll() {
    for (const shell of this.#shells) shell.end()
    this.#shells.clear()
  }

  dispose() {
    this.endAll()
    clearInterval(this.#timer)
    this.#tmux?.stop()
    this.#timer = this.#tmux = undefined
  }
}

/** Has the members of `Shell` that the rest of the simulator uses. */
class RealShell {
  pid
  hasLineEditor = true
  rows = 40
  #scrolled = { rows: 0, at: 0 }
  #activeAt = 0
  #lookedAt = 0
  #tmux
  #options
  #terminal
  #lastLeader

  constructor(tmux, options) {
    this.#tmux = tmux
    this.#options = options
  }

  start(argv) {
    const { cwd, env } = this.#options
    const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`)
    const command = ['env', '-i', '-C', cwd, ...variables, ...argv]
    const started = this.#tmux(
      'new-session',
      '-d',
      '-x',
      '120',
      '-y',
      String(this.rows),
      '-P',
      '-F',
      '#{pane_id} #{pane_pid}',
      ...command,
    )
    const [terminal, pid] = started.trim().split(' ')
    this.#terminal = terminal
    this.pid = Number(pid)
  }

  get cwd() {
    const isStarting = unlessGone(() => /^(tmux|env\b)/.test(readFileSync(`/proc/${this.pid}/comm`, 'utf8')))
    return (!isStarting && unlessGone(() => readlinkSync(`/proc/${this.pid}/cwd`))) || this.#options.cwd
  }

  get foreground() {
    const group = statOf(this.pid)?.foreground
    // fish runs some programs in its own group, and so do the startup files of any shell.
    const members = familyOf(this.pid).flatMap((pid) => (statOf(pid)?.group === group ? { pid } : []))
    const described = members.flatMap(
      ({ pid }) =>
        unlessGone(() => ({
          pid,
          name: readFileSync(`/proc/${pid}/comm`, 'utf8').trimEnd(),
          argv: readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0'),
          cwd: readlinkSync(`/proc/${pid}/cwd`),
        })) ?? [],
    )
    const isOwn = described.length > 0 && !/^(tmux|env$)/.test(described[0].name)
    return isOwn ? described : [{ pid: this.pid, argv: [this.#options.env.SHELL] }]
  }

  get job() {
    return this.foreground.filter(({ pid }) => pid !== this.pid)
  }

  get text() {
    // A full-screen program hides the scrollback, as it does in herdr.
    const capture = () => {
      const start = this.#say('#{alternate_on}') === '1' ? [] : ['-S', '-']
      return this.#tmux('capture-pane', '-p', '-J', '-t', this.#terminal, ...start).replace(/ +$/gm, '')
    }
    return unlessGone(capture) ?? ''
  }

  #say(format) {
    return unlessGone(() => this.#tmux('display', '-p', '-t', this.#terminal, format).trim())
  }

  /** tmux's own title for a pane is the host's name, and only zsh and fish set one. */
  get title() {
    return /zsh|fish/.test(this.#options.env.SHELL) ? this.#say('#{pane_title}') : undefined
  }

  /** Every list of panes wants this, so a shell that has long been idle is not asked about. */
  scrolledRows() {
    const { at } = this.#scrolled
    if (at < this.#activeAt + 1000 && Date.now() > at + 100)
      this.#scrolled = { rows: Number(this.#say('#{?alternate_on,0,#{history_size}}') ?? 0), at: Date.now() }
    return this.#scrolled.rows
  }

  paste(text) {
    if (!text) return
    this.#tmux('set-buffer', '--', text)
    this.#tmux('paste-buffer', '-dpr', '-t', this.#terminal)
  }

  write(keystrokes) {
    this.#activeAt = Date.now()
    const bytes = Buffer.from(keystrokes).toString('hex').match(/../g) ?? []
    while (bytes.length > 0)
      this.#tmux('send-keys', '-H', '-t', this.#terminal, ...bytes.splice(0, BYTES_PER_WRITE))
  }

  /** Reports what has changed. False once the shell has ended. */
  watch() {
    const { isWanted, onChange, onExit } = this.#options
    const group = statOf(this.pid)?.foreground
    if (group === undefined || !isWanted()) {
      this.end()
      onExit()
      return false
    }
    // A job takes the terminal before it has become its program.
    const leader = `${group} ${unlessGone(() => readFileSync(`/proc/${group}/cmdline`, 'utf8'))}`
    if (leader !== this.#lastLeader || (group !== this.pid && Date.now() > this.#lookedAt + RELOOK_MS)) {
      this.#lookedAt = Date.now()
      onChange()
    }
    if (leader !== this.#lastLeader || group !== this.pid) this.#activeAt = Date.now()
    this.#lastLeader = leader
    return true
  }

  end() {
    signal(this.pid, 'SIGKILL')
    for (const { pid, session } of allProcesses()) if (session === this.pid) signal(pid, 'SIGKILL')
  }
}
