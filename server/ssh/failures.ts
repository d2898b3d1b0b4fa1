import { codeOf, messageOf } from '../../common/errors.js'
import { packageRoot, version } from '../../common/release.js'
import { shellWord } from '../../common/text.js'
import { canLookUpUser } from '../../common/user.js'

/** Another host gave no usable answer, so nothing is known of it. */
export class HostUnavailable extends Error {
  readonly fix?: string
  /** Trying again and again could get this machine banned there. */
  readonly isRefusal: boolean

  constructor(message: string, fix?: string, isRefusal = false) {
    super(message)
    this.fix = fix
    this.isRefusal = isRefusal
  }
}

/** The far server answered, but with something that must not be stored. */
export class BadReply extends Error {}

/** ssh's own reason is its last line, after any banner. */
export function lastLine(output: string): string {
  return (
    output
      .trim()
      .split(/[\r\n]+/)
      .at(-1)
      ?.slice(0, 300) ?? ''
  )
}

export function sshFailure(target: string, errors: string): HostUnavailable {
  const ssh = `ssh ${shellWord(target)}`
  const message = lastLine(errors) || 'ssh ended and gave no reason.'
  if (!canLookUpUser())
    return new HostUnavailable(
      message,
      'The server cannot look up your user, as after a logout on macOS. Run "retrace stop && retrace status" in a new terminal, outside herdr.',
    )
  // With a jump host, its failure comes before the last line.
  const refusal = /^.*(Host key verification failed|Permission denied \(|Too many authentication).*/m.exec(
    errors,
  )
  if (!refusal) return new HostUnavailable(message, `Check that "${ssh}" works.`)
  const fix = refusal[1]?.startsWith('Host')
    ? `Run "${ssh}" yourself, and check the host's key.`
    : `"${ssh}" must work with no prompt: load your key with ssh-add, or send one with ssh-copy-id.`
  return new HostUnavailable(lastLine(refusal[0]), `${fix} Then add the host again.`, true)
}

/** Recognises a host that has gone silent. */
export function silenceIn(error: unknown): HostUnavailable | undefined {
  const isSilence = ['UND_ERR_HEADERS_TIMEOUT', 'UND_ERR_BODY_TIMEOUT'].includes(codeOf(error) ?? '')
  return isSilence ? new HostUnavailable('It has stopped answering.') : undefined
}

/** `sshErrors` are those of a tunnel that had opened. */
export function linkFailure(error: unknown, target: string, sshErrors?: string): HostUnavailable {
  if (error instanceof HostUnavailable) return error
  const silence = silenceIn(error)
  if (silence) return silence
  if (error instanceof BadReply) return new HostUnavailable(`Its answer ${error.message}.`)
  // ssh accepts a forwarding that sshd forbids, and then resets each connection.
  if (sshErrors?.includes('open failed'))
    return new HostUnavailable(
      'Its sshd would not forward to the socket of retrace.',
      `Allow AllowStreamLocalForwarding and AllowTcpForwarding for your user on ${target}.`,
    )
  return new HostUnavailable(sshErrors === undefined ? messageOf(error) : 'The connection was lost.')
}

function howToInstall(target: string): string {
  const tarball = `herdr-retrace-${version}.tgz`
  return (
    `Run "npm pack --ignore-scripts ${shellWord(packageRoot)}" here, copy ${tarball} to ${target}, ` +
    `and run "npm install -g ./${tarball} && retrace setup" there.`
  )
}

export function startFailure(target: string, nodeVersion: string, isInstalled: boolean, errors: string) {
  const [major = 0, minor = 0] = nodeVersion.match(/\d+/g)?.map(Number) ?? []
  const hasNode = major > 20 || (major === 20 && minor >= 11)
  const node = nodeVersion ? `its Node.js is ${nodeVersion}` : 'there is no Node.js on its PATH'
  const getNode = hasNode ? '' : 'Install Node.js 20.11 or newer there. '
  if (isInstalled)
    return new HostUnavailable(
      `retrace did not start on ${target}: ${lastLine(errors)}`,
      `${getNode}Run "retrace setup" and "retrace doctor" there.`,
    )
  return new HostUnavailable(
    `retrace is not installed on ${target}${hasNode ? '' : `, and ${node}`}.`,
    `${getNode}${howToInstall(target)} If it is a herdr plugin there already, its setup action is enough.`,
  )
}
