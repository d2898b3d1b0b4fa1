import { messageOf } from '../../common/errors.js'
import { locate, type Locations } from '../../common/locations.js'
import { counted } from '../../common/text.js'
import type { PrintedLine } from '../cli/colour.js'
import { print, type CommonOptions } from '../cli/command.js'
import { checkConfig } from './config.js'
import { problem, type Finding } from './finding.js'
import { checkCommand, checkLink, checkNode, checkPermissions } from './installation.js'
import { adviseOnRemote } from './remote.js'
import { checkServer } from './server.js'
import { checkShell } from './shell.js'

/** The server comes first, because starting it makes some of what the others look at. */
const checks: Record<string, (locations: Locations) => Finding[] | Promise<Finding[]>> = {
  server: checkServer,
  node: checkNode,
  link: checkLink,
  config: checkConfig,
  remote: adviseOnRemote,
  command: checkCommand,
  shell: checkShell,
  permissions: checkPermissions,
}

const tones = { ok: 'green', warning: 'yellow', problem: 'red' } as const

function linesOf({ check, level, detail, fix }: Finding): PrintedLine[] {
  return [
    { tone: tones[level], lead: level.padEnd(9), text: check.padEnd(13) + detail },
    ...(fix ? `fix: ${fix}`.split('\n').map((line, index) => ' '.repeat(index ? 27 : 22) + line) : []),
  ]
}

export async function examine(options: CommonOptions): Promise<void> {
  const locations = locate()
  const items: Finding[] = []
  for (const [name, check] of Object.entries(checks)) {
    try {
      items.push(...(await check(locations)))
    } catch (error) {
      items.push(
        problem(name, `It could not be checked: ${messageOf(error)}`, 'Resolve that, then: retrace doctor'),
      )
    }
  }
  const count = (wanted: Finding['level']) => items.filter(({ level }) => level === wanted).length
  const summary =
    count('ok') === items.length
      ? 'All is well.'
      : `${counted(count('problem'), 'problem')}, ${counted(count('warning'), 'warning')}.`
  print(options, { items }, [...items.flatMap(linesOf), summary])
  if (count('problem') > 0) process.exitCode = 1
}
