import type { Schemas } from '../../client/client.js'

export const speakerOf = ({ speaker }: Schemas['TextItem'], agent = 'Agent') =>
  speaker === 'user' ? 'You' : agent

/** What there is to know of a text besides its title. */
export function factsOf({ agent, forkOf, exitStatus }: Schemas['TextPage']): string[] {
  const facts = [agent, forkOf && `fork of ${forkOf}`, exitStatus !== undefined && `exit ${exitStatus}`]
  return facts.flatMap((fact) => fact || [])
}
