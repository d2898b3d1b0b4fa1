import { join } from 'node:path'
import type { Step } from '../step.js'
import type { Fixes } from './fixes.js'
import type { DirectoryChoice } from './options.js'

/** The part of `path` below `folder`, if it is that folder or in it. */
export function pathWithin(folder: string, path: string): string | undefined {
  const prefix = join(folder, '/')
  return `${path}/`.startsWith(prefix) ? path.slice(prefix.length) : undefined
}

export function moved(path: string, { directories = [] }: DirectoryChoice): string {
  const rule = directories
    .filter(({ from }) => pathWithin(from, path) !== undefined)
    .sort((a, b) => b.from.length - a.from.length)[0]
  return rule ? join(rule.to, pathWithin(rule.from, path) ?? '') : path
}

/** Points a step at its directory, which is `found` if it exists. If not, the step gets the stand-in or is skipped. */
export function inDirectory(step: Step, found: string | undefined, fixes: Fixes, standIn?: string): Step {
  if (found) return { ...step, cwd: found }
  if (standIn) {
    // A program belongs to its own directory, so in a stand-in the user decides whether it runs.
    const demoted = step.action === 'run' && { action: 'type' as const, reason: `${step.cwd} is missing` }
    return { ...step, ...demoted, cwd: standIn }
  }
  const reason = step.cwd ? `the directory ${step.cwd} is missing` : 'its directory is unknown'
  return {
    ...step,
    skip: { code: 'directory_missing', reason, fix: fixes.retryElsewhere(step.place.pane.id) },
  }
}
