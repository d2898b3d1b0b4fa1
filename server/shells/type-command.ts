import { realpath } from 'node:fs/promises'
import type { Herdr } from '../herdr/herdr.js'
import type { ObservedPane } from '../model/observation.js'
import { showAbovePrompt } from './show-last-lines.js'
import { pollUntil } from '../timing/poll.js'
import { shellLine } from './quote.js'
import { shellsWithoutEditor } from './jobs.js'

export interface Command {
  cwd: string
  /** Without one, the shell only changes directory. */
  argv?: string[]
  enter: boolean
  /** Do nothing if the user may already have given this new shell a command. */
  onlyIfUnused?: boolean
  /** To show above the prompt of a new shell. */
  lastLines?: string[]
}

/** `typed` also when Enter was wanted but the text never showed at the prompt. */
export type Typing = 'entered' | 'typed' | 'busy' | 'gone' | 'untypable'

/** A terminal in line mode takes 4,096 bytes at most. */
const longestLineBytes = 4000
const slowestShellMs = 10_000
const slowestEchoMs = 3000

/**
 * Puts a command at a pane's prompt, if an idle shell is all that runs there.
 * Nothing signals that a shell is ready, and its startup files may run programs, change directory or eat input.
 */
export async function typeAtPrompt(
  herdr: Herdr,
  herdrId: string,
  command: Command,
  isNew: boolean,
): Promise<Typing> {
  const look = async () => {
    const screen = await herdr.screen(herdrId)
    const pane = await herdr.pane(herdrId)
    return { screen, pane, ...(pane && (await herdr.foreground(pane))) }
  }
  const { pane, shell, shellPid, screen } = await pollUntil(
    slowestShellMs,
    look,
    ({ pane, screen, shell, isShellBusy }) => {
      return !pane || (screen.trim() !== '' && !isShellBusy && (!isNew || shell !== undefined))
    },
  )
  if (!pane) return 'gone'
  if (!shell) return 'busy'

  // Only once the screen has been judged, as old lines hold prompts and commands too. They are no reason to fail.
  const showLastLines = async () => {
    if (shellPid && command.lastLines)
      await showAbovePrompt(shellPid, command.lastLines).catch(() => undefined)
  }

  const commands = [
    ...((await isIn(pane, command.cwd)) ? [] : [['cd', command.cwd]]),
    ...(command.argv ? [command.argv] : []),
  ]
  if (commands.length === 0) return showLastLines().then(() => 'entered')
  // Read after the directory, so that it shows any `cd` by which the user got there.
  if (command.onlyIfUnused && looksUsed(await herdr.screen(herdrId)))
    return showLastLines().then(() => 'busy')
  const line = shellLine(shell, commands)
  if (line === undefined || Buffer.byteLength(line) > longestLineBytes) return 'untypable'

  if (!isNew) {
    // Only an interrupt drops what the user has half typed, over several lines or in vi's command mode.
    await herdr.commands.press(herdrId, 'ctrl+c')
    await pollUntil(
      300,
      () => herdr.screen(herdrId),
      (now) => now !== screen,
    )
  }
  const landed = await pollUntil(
    slowestShellMs,
    () => paste(herdr, herdrId, line, shell),
    (landed) => landed !== 'too early',
  )
  if (landed === 'too early') return 'busy'
  await showLastLines()
  if (landed === 'unseen' || !command.enter) return 'typed'
  await herdr.commands.press(herdrId, 'Enter')
  return 'entered'
}

/** A line editor swallows the arrow key before the text. A startup file's `read`, or a bare terminal, shows it. */
async function paste(herdr: Herdr, herdrId: string, line: string, shell: string) {
  const squeeze = (text: string) => text.replace(/[^!-~]|>/g, '')
  const wanted = squeeze(line)
  await herdr.commands.press(herdrId, 'ctrl+u', ...(shellsWithoutEditor.includes(shell) ? [] : ['left']))
  const before = await herdr.screen(herdrId)
  await herdr.commands.paste(herdrId, line)

  const hasLanded = (screen: string) => screen !== before && squeeze(screen).includes(wanted)
  const screen = await pollUntil(slowestEchoMs, () => herdr.screen(herdrId), hasLanded)
  if (!hasLanded(screen)) return 'unseen'
  if (!/(\[|\^\[O)D$/.test(squeeze(screen).slice(0, squeeze(screen).lastIndexOf(wanted)))) return 'seen'
  await herdr.commands.press(herdrId, 'ctrl+u')
  return 'too early'
}

/** A second prompt begins like the first, and a `cd` typed ahead shows before either. */
function looksUsed(screen: string): boolean {
  const starts = screen
    .trim()
    .split('\n')
    .map((line) => line.trim()[0])
  return starts.indexOf(starts.at(-1)) < starts.length - 1 || /\bcd\b/.test(screen)
}

async function isIn({ foregroundCwd, reportedCwd }: ObservedPane, directory: string): Promise<boolean> {
  return [directory, await realpath(directory).catch(() => directory)].includes(
    foregroundCwd ?? reportedCwd ?? '',
  )
}
