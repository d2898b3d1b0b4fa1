// The script that a shell reads to take a launch. It claims the ticket, readies the shell, and says how that went by
// making a file. Under a hook it then leaves the command in `__retrace_line`; otherwise it runs the command itself.
import { join } from 'node:path'
import { packageRoot } from '../../common/release.js'
import { printable, singleQuoted } from '../../common/text.js'
import { hasCommand, isWhole, type Launch, type Proven } from '../model/launch.js'
import { assignmentsIn, changeTo, testFor, type LaunchContext } from './launch-context.js'
import { commandFor, launchText } from './launch-text.js'
import { formOf, programNameIn } from './line-syntax.js'
import { quoteIn } from './quote.js'

/** A command to run, or else a shell to ready, with any command put in its history. */
export type Order = ({ runs: true; launch: Proven } | { runs: false; launch: Launch }) & {
  /** retrace made the command up, and knows only the variables that the agent had beyond its pane's. */
  isAgent?: boolean
  /** The command waits, for a minute at most, until the ticket is released. */
  isHeld?: boolean
  /** Lines to show dimmed, before anything else. */
  notice?: string[]
}

/** What the script's files are called. `other_shell`: the line was typed in a shell with another syntax. */
export const scriptOutcomes = ['started', 'ready', 'typed', 'missing', 'failed', 'other_shell'] as const

export const dimmed = (lines: string[]) => lines.map((line) => `\x1b[2m${printable(line)}\x1b[0m\n`).join('')

/** How one shell is to carry out an order. */
export interface Terms extends LaunchContext {
  /** Only the command gets the context, and the shell stays as it was. Otherwise the shell takes it on. */
  isBorrowed: boolean
}

interface Dialect {
  syntax: 'sh' | 'fish'
  exists: string
  /** A command that fails unless the shell has the hook. */
  isHooked: string
  overwrite: string
  /** A command that fails unless this name is a program's, and no alias, function or builtin. */
  isProgram: (quoted: string) => string
  /** Ends the script with this outcome if `command` fails. */
  orEnd: (command: string, end: string) => string
  when: (test: string, then: string, otherwise?: string) => string
  hold: (released: string, taken: string) => string
  remember: (quoted: string) => string
  leave: (quoted: string) => string
  /** Runs the checks in the context, and leaves the shell as it was, but able to run a `borrowing` line. */
  rehearse: (change: string, checks: (change: string) => string) => string
  borrowing: (command: string) => string
}

const posix: Dialect = {
  syntax: 'sh',
  exists: 'command -v',
  isHooked: 'command -v __retrace_use >/dev/null',
  overwrite: '>|',
  isProgram: (name) => `case $(command -v ${name}) in 'alias '*) false ;; */*) ;; *) false ;; esac`,
  orEnd: (command, end) => `${command} || { ${end}; return 1; }`,
  when: (test, then, otherwise = 'true') => `if ${test}; then\n${then}\nelse\n${otherwise}\nfi`,
  hold: (released, taken) =>
    `__retrace_waits=0; while [ ! -e ${released} ] && [ -e ${taken} ] && [ $__retrace_waits -lt 140 ]; do ` +
    `if [ $((__retrace_waits += 1)) -le 20 ]; then command sleep 0.05; else command sleep 0.5; fi; done; unset __retrace_waits`,
  remember: (line) =>
    `if [ -n "\${BASH_VERSION-}" ]; then history -s -- ${line}; elif [ -n "\${ZSH_VERSION-}" ]; then print -rs -- ${line}; fi`,
  leave: (line) => `__retrace_line=${line}`,
  rehearse: (change, checks) =>
    `(\n${checks(change)}\n) || return 1\n__retrace_context=${singleQuoted(change)}`,
  // A subshell is one job, and its last program takes its place.
  borrowing: (command) => `(eval "$__retrace_context" && ${command})`,
}

const fish: Dialect = {
  syntax: 'fish',
  exists: 'type -q',
  isHooked: 'functions -q __retrace_use && set -q __retrace_home',
  overwrite: '>',
  isProgram: (name) => `contains file (type -t ${name} 2>/dev/null)`,
  orEnd: (command, end) => `${command} || begin; ${end}; return 1; end`,
  when: (test, then, otherwise = 'true') => `if ${test}\n${then}\nelse\n${otherwise}\nend`,
  hold: (released, taken) =>
    `set -l waits 0; while test ! -e ${released} -a -e ${taken} -a $waits -lt 140; set waits (math $waits + 1); ` +
    `if test $waits -le 20; command sleep 0.05; else; command sleep 0.5; end; end`,
  // Only fish 4 can add to its history. It trims a pasted line, so a leading space keeps nothing out of it.
  remember: (line) => `string match -q '3.*' $version || history append -- ${line}`,
  leave: (line) => `set -g __retrace_line ${line}`,
  rehearse: (change, checks) => `source ${quoteIn.fish(join(packageRoot, 'shell', 'borrow.fish'))}
function __retrace_borrow
__retrace_keep
${change}
end
function __retrace_rehearse
functions -e __retrace_rehearse
${checks('__retrace_borrow')}
end
__retrace_rehearse
set -l result $status
__retrace_give_back
test $result = 0 || return 1`,
  borrowing: (command) => `__retrace_borrow && ${command}`,
}

/** These are about the shell's own jobs, which a subshell does not have. */
const jobControl = /^(fg|bg|jobs|wait|disown|kill|%\S*)(\s|$)/

/** The line that runs this one in its context and leaves the shell as it was, and the program that needs none if the context is the shell's. */
function borrowed({ syntax, borrowing }: Dialect, line: string, program?: string) {
  const [, command = line, background = ''] = /^([^#]*[^\s\\&|<>#])(\s*&)\s*$/.exec(line) ?? []
  const isPlain = formOf(command, syntax) === 'simple' && !/[#\n]|\$\{|\\$/.test(command)
  const quote = quoteIn[syntax]
  // fish cannot put `eval` in the background, and a job that a subshell put there would not be the shell's.
  const wrapped = isPlain
    ? borrowing(command) + background
    : syntax === 'fish'
      ? borrowing(`eval ${quote(line)}`)
      : borrowing(`eval ${quote(command)}`) + background
  return { wrapped: isPlain && jobControl.test(line) ? line : wrapped, plainProgram: isPlain && program }
}

function partsOf(dialect: Dialect, folder: string, order: Order, terms: Terms) {
  const { launch, runs, isAgent, isHeld, notice = [] } = order
  const isHidden = runs && isAgent
  const { syntax, isHooked, orEnd, when } = dialect
  const quote = quoteIn[syntax]
  const file = (name: string) => quote(`${folder}/${name}`)
  const lines = (...commands: (string | false | undefined)[]) => commands.filter(Boolean).join('\n')
  const say = (text: string) => `printf %s ${quote(dimmed([text.slice(0, 1000)]))}`
  // The server removes the folder once it has stopped waiting.
  const end = (outcome: (typeof scriptOutcomes)[number]) =>
    `test ! -e ${file('taken')} || true ${dialect.overwrite}${file(outcome)}`
  const line = commandFor(syntax, launch)
  const program = line && (launch.argv?.[0] ?? programNameIn(line, syntax))
  const remember = line !== undefined && !isHidden && isWhole(launch) ? dialect.remember(quote(line)) : 'true'
  const assignments = assignmentsIn(terms)
  const isThere = testFor(syntax, terms)
  const change = changeTo(syntax, terms)
  const checks = (change: string) =>
    lines(
      orEnd(change, end('failed')),
      program && orEnd(`${dialect.exists} ${quote(program)} >/dev/null`, end('missing')),
    )
  // A line that starts with a space is hidden from the history.
  const bare = dialect.leave(quote(`${isHidden ? ' ' : ''}${line}`))

  const withoutCommand = (outcome: 'ready' | 'other_shell') =>
    lines(
      terms.isBorrowed ? when(isThere, remember) : lines(orEnd(change, end('failed')), remember),
      orEnd('false', end(outcome)),
    )
  const borrow = (line: string) => {
    const { wrapped, plainProgram } = borrowed(dialect, line, program)
    const steps = lines(
      dialect.rehearse(change, checks),
      when(
        isThere,
        remember,
        say(`In ${terms.cwd}${assignments.length > 0 ? `, with ${assignments.join(' ')}` : ''}:`),
      ),
      dialect.leave(quote(` ${wrapped}`)),
    )
    return plainProgram ? when(`${isThere} && ${dialect.isProgram(quote(plainProgram))}`, bare, steps) : steps
  }
  const withCommand = (line: string) =>
    lines(
      terms.isBorrowed ? borrow(line) : checks(change),
      isHeld && dialect.hold(file('released'), file('taken')),
      isHeld && orEnd(`test -e ${file('released')}`, end('typed')),
      !terms.isBorrowed && bare,
      when(
        isHooked,
        `__retrace_use launch __retrace_next ${[line, terms.cwd, assignments.map((each) => `${each}\n`).join('')].map(quote).join(' ')}`,
      ),
    )
  return {
    claim: `command mv ${file('ticket')} ${file('taken')} 2>/dev/null`,
    /** They leave the command in `__retrace_line`, or fail. */
    steps: lines(
      notice.length > 0 && `command cat ${file('notice')}`,
      !runs || !hasCommand(launch)
        ? withoutCommand('ready')
        : line === undefined
          ? withoutCommand('other_shell')
          : withCommand(line),
    ),
    /** For a shell that is not given the command as a line of input. */
    announce: lines(
      end('started'),
      when(`test "$__retrace_line" = ${quote(line ?? '')}`, remember),
      say(`$ ${launchText(launch)}`),
      when(isHooked, '__retrace_use launch __retrace_started'),
    ),
  }
}

export function posixScript(folder: string, order: Order, terms: Terms): string {
  const { claim, steps, announce } = partsOf(posix, folder, order, terms)
  // A shell that cannot read this script runs it with /bin/sh, which must not stay between that shell and the program.
  const exec = order.launch.argv ? `case $- in *i*) ;; *) eval "exec env $__retrace_line" ;; esac` : ''
  // Ctrl+C ends a script with its command, so what the script has defined is gone before that, or local.
  return `__retrace_ready() {
unset -f __retrace_ready
${steps}
}
__retrace_run() {
unset -f __retrace_run
${announce}
${exec}
eval "$__retrace_line"
}
__retrace_alone() {
unset -f __retrace_alone
local __retrace_line __retrace_context 2>/dev/null
if __retrace_ready; then __retrace_run; else unset -f __retrace_run; fi
}
if [ -n "\${BASH_VERSION-}" ] && [ -z "\${__retrace_by_hook-}" ]; then
  __retrace_last=$(HISTTIMEFORMAT='' history 1)
  case $__retrace_last in *${singleQuoted(folder.slice(folder.lastIndexOf('/')))}/launch.sh*) history -d $((\${__retrace_last%%[!0-9 ]*})) ;; esac
  unset __retrace_last
fi
unset RETRACE_LAUNCH
[ -z "\${BASH_VERSION-}" ] || export -n RETRACE_AT_PROMPT
if ! ${claim}; then
  unset -f __retrace_ready __retrace_run __retrace_alone
elif [ -z "\${__retrace_by_hook-}" ]; then
  __retrace_alone
else
  unset -f __retrace_alone
  __retrace_ready && [ -n "\${BASH_VERSION-}" ] || unset -f __retrace_run
fi
`
}

/** fish makes no job of a program that a sourced file starts, so this line runs what the script has left. */
export const fishSourceLine = (folder: string) =>
  `source ${quoteIn.fish(`${folder}/launch.fish`)} && eval $__retrace_line`

export function fishScript(folder: string, order: Order, terms: Terms): string {
  const { claim, steps, announce } = partsOf(fish, folder, order, terms)
  return `test "$argv[1]" = by-hook || builtin history delete --exact --case-sensitive -- ${quoteIn.fish(fishSourceLine(folder))}
function __retrace_ready
functions -e __retrace_ready
${steps}
end
if ${claim} && __retrace_ready && test "$argv[1]" != by-hook
${announce}
true
else
functions -e __retrace_ready
false
end
`
}
