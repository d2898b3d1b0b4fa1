import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { unlessMissing } from '../../common/errors.js'
import type { Locations } from '../../common/locations.js'
import { hookCopy, hookShells, writeHookCopy, type HookShell } from '../../common/shell-hooks.js'
import { shellWord } from '../../common/text.js'

const marker = '# Added by "retrace setup --shell", and removed by "retrace setup --undo".'
/** What setup appends: a line break, the marker, and the line that reads the hook. */
const block = new RegExp(`\\n?${marker.replaceAll('.', '\\.')}\\r?\\n.*hook\\.(?:bash|zsh|fish).*\\r?\\n?`)

export const usersShell = () => hookShells.find((shell) => shell === basename(process.env.SHELL ?? ''))

export function profileOf({ userHome, herdrConfig }: Locations, shell: HookShell): string {
  return {
    bash: join(userHome, '.bashrc'),
    zsh: join(process.env.ZDOTDIR || userHome, '.zshrc'),
    fish: join(dirname(herdrConfig), 'fish/config.fish'),
  }[shell]
}

/** Latin-1 keeps every byte of a profile as it is, whatever its encoding. */
const readProfile = (file: string) => unlessMissing(() => readFileSync(file, 'latin1')) ?? ''

/** `own` if the user has put `shell-init` in the profile themselves. */
export function hookIn(locations: Locations, shell: HookShell): 'setup' | 'broken' | 'own' | undefined {
  const text = readProfile(profileOf(locations, shell))
  if (block.test(text)) return existsSync(hookCopy(locations, shell)) ? 'setup' : 'broken'
  return /^[^#\n]*retrace shell-init/m.test(text) ? 'own' : undefined
}

export const lacksHook = (locations: Locations, shell: HookShell) =>
  ['broken', undefined].includes(hookIn(locations, shell))

/** The step that interactive setup asks about apart from the others, since it edits the user's profile. */
export function offeredHookStep(locations: Locations) {
  const shell = usersShell()
  return shell && lacksHook(locations, shell) ? addHookStep(locations, shell) : undefined
}

export const hookPitch =
  'The hook tells retrace each command line that you type in herdr. Search then finds them, and they come back as you ' +
  'typed them: with their aliases, pipes, variables and virtualenv.'

export function addHookStep(locations: Locations, shell: HookShell) {
  const [profile, hook] = [profileOf(locations, shell), shellWord(hookCopy(locations, shell))]
  const line =
    shell === 'fish' ? `if test -r ${hook}; source ${hook}; end` : `if [ -r ${hook} ]; then . ${hook}; fi`
  return {
    summary: `Add the shell hook to ${profile}`,
    run() {
      writeHookCopy(locations, shell)
      mkdirSync(dirname(profile), { recursive: true })
      if (!block.test(readProfile(profile))) appendFileSync(profile, `\n${marker}\n${line}\n`)
      return 'Shells that start from now on have the hook.'
    },
  }
}

function withoutHook(text: string): string {
  const [before = '', after = ''] = text.split(block)
  // What the user has added after the hook stays on a line of its own.
  return before && after && !before.endsWith('\n') ? `${before}\n${after}` : before + after
}

export function removeHookSteps(locations: Locations) {
  return hookShells
    .filter((shell) => block.test(readProfile(profileOf(locations, shell))))
    .map((shell) => {
      const profile = profileOf(locations, shell)
      return {
        summary: `Remove the shell hook from ${profile}`,
        run() {
          writeFileSync(profile, withoutHook(readProfile(profile)), 'latin1')
          rmSync(hookCopy(locations, shell), { force: true })
        },
      }
    })
}
