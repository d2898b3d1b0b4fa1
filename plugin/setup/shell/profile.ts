// The lines that setup puts in a shell's profile.
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { unlessMissing } from '../../../common/errors.js'
import type { Locations } from '../../../common/locations.js'
import { hookCopy, type HookShell } from '../../../common/shell-hooks.js'
import { shellWord } from '../../../common/text.js'
import { shortPath } from '../paths.js'
import { writeUsersFile } from '../replace-file.js'

const marker = '# Added by "retrace setup", and removed by "retrace setup --undo".'
/** A line break, the marker, and the line that reads the hook. The marker of retrace 0.3 names `--shell`. */
const block =
  /\n?# Added by "retrace setup(?: --shell)?", and removed by "retrace setup --undo"\.\r?\n.*hook\.(?:bash|zsh|fish).*\r?\n?/

/** Latin-1 keeps every byte of a profile as it is, whatever its encoding. */
const read = (file: string) => unlessMissing(() => readFileSync(file, 'latin1')) ?? ''
const write = (file: string, text: string) => writeUsersFile(file, Buffer.from(text, 'latin1'))

/** A profile that cannot be read loads no hook. */
function glance(file: string): string {
  try {
    return read(file)
  } catch {
    return ''
  }
}

/** It begins with `~`, so that it suits dotfiles that go to other machines. */
function wordFor(locations: Locations, path: string): string {
  const short = shortPath(locations, path)
  return short.startsWith('~/') ? `~/${shellWord(short.slice(2))}` : shellWord(short)
}

/** sh reads .profile too, and a .zshrc may read a file of bash's. */
const guardsFor = (shell: HookShell) => (shell === 'bash' ? ['[ -n "${BASH_VERSION-}" ] &&'] : [])

export function hookLine(locations: Locations, shell: HookShell): string {
  const hook = wordFor(locations, hookCopy(locations, shell))
  if (shell === 'fish') return `if test -r ${hook}; source ${hook}; end`
  return ['if', ...guardsFor(shell), `[ -r ${hook} ]; then . ${hook}; fi`].join(' ')
}

/** The same in lines that a popup need not wrap, for the user to copy. They leave no variable behind. */
export function shortHookLines(locations: Locations, shell: HookShell): string[] {
  // In fish it is local to the file.
  const name = shell === 'fish' ? 'retrace' : '__retrace'
  const home = wordFor(locations, locations.home)
  const hook = `"$${name}/${relative(locations.home, hookCopy(locations, shell))}"`
  if (shell === 'fish') return [`set -l ${name} ${home}`, `if test -r ${hook}`, `  source ${hook}`, 'end']
  const [first, ...others] = [...guardsFor(shell), `[ -r ${hook} ]; then`]
  return [
    `${name}=${home}`,
    `if ${first}`,
    ...[...others, `. ${hook}`].map((line) => `  ${line}`),
    'fi',
    `unset ${name}`,
  ]
}

export const hasBlock = (profile: string) => block.test(glance(profile))

export const endsWithBlock = (profile: string) => glance(profile).split(block)[1]?.trim() === ''

/** Also by a line that the user has written. */
export const namesHook = (profile: string) =>
  /^[^#\n]*(retrace shell-init|hooks\/hook\.(bash|zsh|fish))/m.test(glance(profile))

function withoutBlock(text: string): string {
  const [before = '', ...rest] = text.split(block)
  const after = rest.join('')
  // What the user has added after the hook stays on a line of its own.
  return before && after && !before.endsWith('\n') ? `${before}\n${after}` : before + after
}

/** Moves the lines there if the profile has them elsewhere. */
export function placeBlock(profile: string, line: string, place: 'end' | 'top'): void {
  const lines = Buffer.from(`${marker}\n${line}\n`).toString('latin1')
  const own = withoutBlock(read(profile))
  write(profile, place === 'end' ? `${own}\n${lines}` : lines + own)
}

/** `wasCreated` says that setup made the file. An empty .bash_profile would hide a later .profile. */
export function removeBlock(profile: string, wasCreated: boolean): void {
  const own = withoutBlock(read(profile))
  if (own === '' && wasCreated) rmSync(profile)
  else write(profile, own)
}

/** Where retrace 0.3 put its lines, of which it kept no list. */
export const usualProfiles = ({ userHome, herdrConfig }: Locations) =>
  [
    join(userHome, '.bashrc'),
    join(process.env.ZDOTDIR || userHome, '.zshrc'),
    join(dirname(herdrConfig), 'fish/config.fish'),
  ].filter((file) => existsSync(file))
