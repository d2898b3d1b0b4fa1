import type { Locations } from '../../common/locations.js'
import { hookIn, profileOf, usersShell } from '../setup/shell-hook.js'
import { ok, warning, type Finding } from './finding.js'

/** Doing without the hook is a choice, so only a hook that cannot work is a warning. */
export function checkShell(locations: Locations): Finding[] {
  const shell = usersShell()
  if (!shell) return [ok('shell', 'has no hook: there is one only for bash, zsh and fish')]
  const [hook, profile] = [hookIn(locations, shell), profileOf(locations, shell)]
  if (hook === 'broken')
    return [warning('shell', `${profile} reads a hook that is gone.`, 'retrace setup --shell')]
  if (hook) return [ok('shell', `${profile} has the hook`)]
  return [ok('shell', `${profile} has no hook. For commands as they were typed: retrace setup --shell`)]
}
