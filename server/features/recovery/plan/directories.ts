import { virtualEnvironments } from '../../../model/launch.js'
import { files } from '../../../platform/outside/files.js'
import type { Step } from '../step.js'
import type { Fixes } from './fixes.js'

/** A program belongs to its own directory and virtualenv, so without one of them the user decides whether it runs. */
function offeredWithout(step: Step, missing: string): Step {
  return step.action === 'shell'
    ? step
    : { ...step, action: 'type', because: undefined, reason: `${missing} is missing` }
}

/**
 * Checks a step's folders. One whose directory is missing starts in the first of the `standIns` that exists, and is
 * skipped if there is none.
 */
export async function inDirectory(
  step: Step,
  fixes: Fixes,
  standIns: { pane?: string; given?: string } = {},
): Promise<Step> {
  const { cwd: wanted, env = {} } = step.shell
  const found = wanted && (await files.usableDirectory(wanted))
  if (found) {
    for (const folder of virtualEnvironments.flatMap((name) => env[name] ?? []))
      if (!(await files.usableDirectory(folder)))
        return offeredWithout({ ...step, cwd: found, shell: { cwd: wanted } }, folder)
    return { ...step, cwd: found }
  }

  const panes = step.launch && standIns.pane && (await files.usableDirectory(standIns.pane))
  const cwd = panes || standIns.given
  // The user has said where the pane belongs now, so its offer runs there.
  const launch = step.launch && !panes && cwd ? { ...step.launch, cwd } : step.launch
  if (cwd) return offeredWithout({ ...step, cwd, shell: { cwd }, launch }, wanted)
  const reason = wanted ? `the directory ${wanted} is missing` : 'its directory is unknown'
  return {
    ...step,
    skip: { code: 'directory_missing', reason, fix: fixes.retryElsewhere(step.place.pane.id) },
  }
}
