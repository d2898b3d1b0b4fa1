import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Locations } from '../../../common/locations.js'
import { hookCopy, type HookShell } from '../../../common/shell-hooks.js'
import { shellWord } from '../../../common/text.js'
import { shortPath, whyNotOurs } from '../paths.js'
import { kindOf, nameOf, type PaneShell } from './pane-shell.js'
import { endsWithBlock, namesHook, shortHookLines } from './profile.js'
import { variableAfterStart, type Trial } from './trial.js'

export interface Diagnosis {
  cause: string
  fix: string
  /** The start-up ends before it gets to the hook's line. */
  isSkipped?: boolean
}

const promptHooks = {
  bash: 'sets PROMPT_COMMAND anew',
  zsh: 'sets precmd_functions anew',
  fish: 'erases its functions',
}

/** Why the shell of a trial has not reported. */
export async function diagnose(
  locations: Locations,
  shell: PaneShell & { kind: HookShell },
  { holder, hasPrompt }: Trial,
): Promise<Diagnosis> {
  const { name, kind, own, first, profiles } = shell
  const [profile = ''] = profiles
  const file = shortPath(locations, profile)
  const isOurs = !whyNotOurs(locations, profile)
  const bySetupOr = (byHand: string) => (isOurs ? 'retrace setup' : byHand)
  const program = nameOf(holder?.argv[0] ?? '')

  if (!holder)
    return {
      cause: `${nameOf(first.program)} exits before its first prompt, or is not installed.`,
      fix: `Start ${first.program} yourself, and read what it says.`,
    }
  if (program !== name)
    return {
      cause: `The start-up of ${name} leaves ${program} in the pane, and no prompt of its own.`,
      fix: kindOf(program)
        ? `Give that the hook: retrace setup --shell ${kindOf(program)}`
        : `In ${file}, start ${program} only if HERDR_ENV is not set.`,
    }
  if (!hasPrompt)
    return {
      cause: `${name} showed no prompt within 10 s. Its start-up is slow, or asks something.`,
      fix: 'Open a new pane, wait for its prompt, then: retrace doctor',
    }

  const reportsTo = await variableAfterStart(locations, own, '__retrace_home')
  if (reportsTo && resolve(reportsTo) !== locations.home)
    return {
      cause: `The hook reports to ${reportsTo}, and retrace reads ${locations.home}.`,
      fix: `Before the hook's line in ${file}, export RETRACE_HOME=${shellWord(locations.home)}`,
    }
  if (reportsTo)
    return {
      cause: `${name} loads the hook, and a later line of its start-up ${promptHooks[kind]}.`,
      fix: endsWithBlock(profile)
        ? 'Have that line add to what is there, or load the hook after it.'
        : bySetupOr("Move the hook's line to the end."),
    }
  if (!profiles.some(namesHook)) {
    const how = own.isLogin && kind === 'bash' ? ' as a login shell' : ''
    return {
      cause: `Panes run ${name}${how}, which reads ${file}, and that does not load the hook.`,
      fix: bySetupOr(['Add this to its end:', ...shortHookLines(locations, kind)].join('\n')),
    }
  }
  if (!existsSync(hookCopy(locations, kind)))
    return { cause: `${file} reads a hook that is gone.`, fix: 'retrace setup' }
  return {
    cause: `${name} never gets to the hook's line in ${file}, as after an early return.`,
    fix: bySetupOr('Move that line to the top.'),
    isSkipped: true,
  }
}
