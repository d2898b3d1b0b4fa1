// What a route says, in its `config`, about requests for a partition whose home is another host.
import type { IncomingHttpHeaders } from 'node:http'

export interface Forwarding {
  /** `home` sends the request to that host. `here` runs the route on this host, on the mirror. */
  runs: 'home' | 'here'
  /** The body's `toPartition` names a partition, which has another address at the home. */
  hasTarget?: boolean
  /** The body's `fromPartition` names a partition that the home may lack. Its records are sent along, to this route. */
  routeWithSource?: string
  /** The reply describes the partition, or names one in its `partition` field. Both differ on this host. */
  reply?: 'partition' | 'namesPartition'
}

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Required of every GET under a partition. Other methods run at the home, so that no route changes a mirror. */
    forwarding?: Forwarding
  }
}

export const fromMirror = { forwarding: { runs: 'here' } } as const
export const fromHome = { forwarding: { runs: 'home' } } as const

/** On a forwarded request, the partition's address as the caller gave it. */
export const callersPartitionHeader = 'retrace-callers-partition'

export function callersPartition(headers: IncomingHttpHeaders): string | undefined {
  const address = headers[callersPartitionHeader]
  return typeof address === 'string' ? address : undefined
}
