import { Type, type Static } from 'typebox'
import { storedTime } from './time.js'

/** What makes a partition a read-only copy of one on another host. */
export const MirrorSchema = Type.Object({
  host: Type.String(),
  /** Tells the server there from others, whatever the host is called here. */
  server: Type.String(),
  homeUid: Type.String(),
  homeName: Type.String(),
  syncedAt: storedTime,
  /** Its home no longer has it, or has only an older or different one. */
  retired: Type.Optional(Type.Boolean()),
})

export type Mirror = Static<typeof MirrorSchema>

/** Every name that a partition can have at its home. */
export const homeNamePattern = /^(local(~[\w.-]{1,128})?|app:[\w.-]{1,64}(~[\w.@-]{1,128})?)$/

export function mirrorName(host: string, homeName: string): string {
  return `ssh:${host}${homeName.startsWith('app:') ? `~${homeName}` : homeName.slice('local'.length)}`
}

/** The reverse of `mirrorName`. */
export function homeOf(name: string): { host: string; homeName: string } | undefined {
  const [, host, rest = ''] = /^ssh:([^~]+)(~.+)?$/s.exec(name) ?? []
  if (!host) return undefined
  return { host, homeName: rest.startsWith('~app:') ? rest.slice(1) : `local${rest}` }
}
