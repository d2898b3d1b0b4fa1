import { realpath } from 'node:fs/promises'
import { HerdrRefusal } from '../herdr/errors.js'
import type { Herdr } from '../herdr/herdr.js'
import { pollUntil } from '../timing/poll.js'
import { shellsWithoutEditor } from './jobs.js'
import { waitForIdle, type Connected, type Occupant } from './occupant.js'
import { shellLine } from './quote.js'
import { showAbovePrompt } from './show-last-lines.js'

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
/** On macOS it takes only this many, and from 0.9.4 herdr refuses a longer line until a line editor has the terminal. */
const macosLineBytes = 1024
const slowestShellMs = 10_000
const slowestEchoMs = 3000

/**
 * Puts a command at a pane's prompt, if an idle shell is all that runs there.
 * Nothing signals that a shell is ready, and its startup files may run programs, change directory or eat input.
 */
export async function typeAtPrompt(
  connected: Connected,
  herdrId: string,
  command: Command,
  isNew: boolean,
): Promise<Typing> {
  const { herdr } = connected
  const spellings = [command.cwd, await realpath(command.cwd).catch(() => command.cwd)]
  const commandsFor = ({ pane }: Occupant) => [
    ...(spellings.includes(pane?.foregroundCwd ?? pane?.reportedCwd ?? '') ? [] : [['cd', command.cwd]]),
    ...(command.argv ? [command.argv] : []),
  ]
  const needsNothing = (occupant: Occupant) => occupant.is === 'shell' && commandsFor(occupant).length === 0
  const occupant = await waitForIdle(connected, herdrId, {
    patienceMs: slowestShellMs,
    // A program in a new pane belongs to the shell's startup files, and will end.
    givesUpOn: (occupant) => needsNothing(occupant) || (!isNew && occupant.is === 'program'),
  })
  const { is, screen, foreground: { shell, shellPid } = {} } = occupant
  if (is === 'gone') return 'gone'
  // A shell that is still `starting` by now has an empty prompt.
  if (!shell || !(is === 'idle' || is === 'starting' || needsNothing(occupant))) return 'busy'

  // Old lines hold prompts and commands too, so they are shown only after the screen has been judged.
  const showLastLines = async () => {
    if (shellPid && command.lastLines)
      await showAbovePrompt(shellPid, command.lastLines).catch(() => undefined)
  }

  const commands = commandsFor(occupant)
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
    (landed) => landed !== 'too early' && (landed !== 'too long' || shellsWithoutEditor.includes(shell)),
  )
  if (landed === 'too long') return 'untypable'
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
  try {
    await herdr.commands.paste(herdrId, line)
  } catch (error) {
    const isRefused = error instanceof HerdrRefusal && error.code === 'pane_send_failed'
    if (!isRefused || Buffer.byteLength(line) < macosLineBytes) throw error
    await herdr.commands.press(herdrId, 'ctrl+u')
    return 'too long'
  }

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
