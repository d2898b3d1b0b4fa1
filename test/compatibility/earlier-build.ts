import { execFileSync } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { packageRoot } from '../../common/release.js'

export const release = { version: '0.3.0', commit: '584324d' }

/** Builds a commit in the folder, with today's packages. `change` may edit its source first. */
export function buildCommit(commit, folder, change?) {
  const archive = execFileSync('git', ['archive', commit], { cwd: packageRoot, maxBuffer: Infinity })
  execFileSync('tar', ['-x', '-C', folder], { input: archive })
  change?.(folder)
  symlinkSync(join(packageRoot, 'node_modules'), join(folder, 'node_modules'))
  execFileSync(process.execPath, ['scripts/build.js'], { cwd: folder })
  return folder
}

/** It needs a clone with its history. */
export const buildRelease = (folder) => buildCommit(release.commit, folder)
