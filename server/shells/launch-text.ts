import type { Launch } from '../model/launch.js'
import { quoteIn, shellLine, type Syntax } from './quote.js'

/** The launch's command. Nothing if it has none, or was typed in a shell with another syntax. */
export function commandFor(syntax: Syntax, launch: Launch): string | undefined {
  const { line, argv, assignments = {} } = launch
  if (line !== undefined) return (syntax === 'fish') === (launch.shell === 'fish') ? line : undefined
  const prefixes = Object.entries(assignments).map(
    ([name, value]) => `${name}=${/^[\w+./-]+$/.test(value) ? value : quoteIn[syntax](value)} `,
  )
  return argv && prefixes.join('') + shellLine(syntax, argv)
}

/** The command as the user is shown it. */
export const launchText = (launch: Launch) => launch.line ?? commandFor('bash', launch)

/** Equal for launches that run the same line in the same folder with the same variables. */
export const identityOf = (launch: Launch) =>
  JSON.stringify([launch.cwd, launch.env ?? {}, launchText(launch)])
