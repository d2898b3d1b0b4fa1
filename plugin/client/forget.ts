import { bodyOf, ProblemError, type Client, type Schemas } from './client.js'
import { lossesOf, type PartitionPath } from './lists.js'

/** Forgets records, conversations, offers and losses. Returns what keeps a copy, unless their host is too old to say. */
export async function forgetAll(
  client: Client,
  path: PartitionPath,
  body: Schemas['ForgetRequest'],
): Promise<Schemas['Forgetting'] | undefined> {
  try {
    return await bodyOf(client.POST('/v1/partitions/{partition}/forget', { params: { path }, body }))
  } catch (error) {
    if (!(error instanceof ProblemError && error.problem.code === 'route_not_found')) throw error
    await forgetOnOlderHost(client, path, body)
    return undefined
  }
}

async function forgetOnOlderHost(
  client: Client,
  path: PartitionPath,
  { ids, baseRevision }: Schemas['ForgetRequest'],
) {
  if ((await lossesOf(client, path)).some(({ id }) => ids.includes(id)))
    throw new Error(`The host of ${path.partition} cannot forget a whole loss. Upgrade retrace there.`)
  for (const id of ids) {
    await client.DELETE('/v1/partitions/{partition}/records/{id}', {
      params: { path: { ...path, id }, query: { baseRevision } },
    })
  }
}
