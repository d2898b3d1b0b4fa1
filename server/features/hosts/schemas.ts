import { Type } from 'typebox'
import { hostNamePattern, targetPattern } from '../../ssh/list.js'
import { exactly, listOf, named, oneOf, optionalText, timestamp } from '../../http/schemas.js'

export const Host = named(
  'Host',
  Type.Object({
    name: Type.String(),
    target: Type.String(),
    status: oneOf(['live', 'offline']),
    version: optionalText('Of its retrace, once that has answered.'),
    syncedAt: Type.Optional(timestamp('When it was last heard from.')),
    problem: optionalText('Why it is offline, or why a mirror is behind.'),
    fix: optionalText('What to do about that.'),
    partitions: Type.Array(Type.String(), {
      description: 'The ids of its mirrors, without the retired ones.',
    }),
  }),
)

export const HostList = listOf('HostList', Host)

export const HostParams = Type.Object({
  name: Type.String({
    description: 'Up to 64 letters, digits, "_", "." and "-", not starting with the last two.',
  }),
})

export const HostRequest = named(
  'HostRequest',
  exactly({
    target: optionalText(
      'What you would give ssh: an alias, `user@host` or `ssh://user@host:port`. Default: the name.',
    ),
  }),
)

export function faultOfHost(name: string, target: string): string | undefined {
  const quoted = (text: string) => JSON.stringify(text.slice(0, 80))
  if (!hostNamePattern.test(name))
    return `${quoted(name)} cannot name a host: use up to 64 letters, digits, "_", "." and "-", not starting with the last two.`
  // ssh decodes the user of a URI, which could then hold anything.
  if (!targetPattern.test(target) || /^ssh:\/\/.*%.*@/.test(target))
    return `${quoted(target)} is not an ssh destination: use an alias, user@host or ssh://user@host:port, and put options in ~/.ssh/config.`
  return undefined
}
