import { HostUnavailable, startFailure } from './failures.js'

const marker = 'retrace-probe'

/**
 * For `sh` on the far side, so the user's login shell there need not understand it. It starts that server
 * and says where it listens. `sh` then waits for more input, so the connection ends when this process does.
 */
export const probe = `
installed=no
ask() { answer=$("$@" </dev/null) && printf '%s\\n' "$answer"; }
known() { command -v "$1" >/dev/null && installed=yes && ask "$1" endpoint --json; }
echo ${marker}
known retrace || known "$HOME/.local/bin/retrace" ||
  ask "\${SHELL:-sh}" -l -c 'retrace endpoint --json' 2>/dev/null
echo "${marker} $installed $(node --version 2>/dev/null </dev/null)"
`

/** The far server's socket, once the output is complete. Startup files may have printed anything before it. */
export function socketIn(output: string, target: string, errors: () => string): string | undefined {
  const [, answer, installed, nodeVersion = ''] =
    new RegExp(`${marker}\\n([^]*?)${marker} (yes|no) (.*)\\n`).exec(output) ?? []
  if (answer === undefined) return undefined
  const [, quoted] = /"socket": *("\/.*")/.exec(answer) ?? []
  if (!quoted) throw startFailure(target, nodeVersion, installed === 'yes', errors())
  // ssh would read these as the syntax of a forwarding.
  if (/[\\\]$%]/.test(quoted))
    throw new HostUnavailable(
      `ssh cannot forward to ${quoted}.`,
      `Set RETRACE_HOME on ${target} to a plainer path.`,
    )
  return quoted.slice(1, -1)
}
