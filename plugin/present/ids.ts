import { Misuse, type CommonOptions } from '../cli/command.js'
import { candidatePartitions } from './partition.js'
import { bodyOf, ProblemError, type Schemas, type SlimClient } from '../client/client.js'

export type Identified = Schemas['Identified'] & { partition: string }

/**
 * What an id that the user gave stands for, and where. herdr's ids and names count only in the herdr that the command
 * means. Any other id is in one place, so without `--partition` it is sought on this host and then on the others.
 */
export async function identify(client: SlimClient, id: string, options: CommonOptions): Promise<Identified> {
  const troubles = new Set<string>()
  const askIn = async (partitions: string[]) => {
    const answers = partitions.map(async (partition) => {
      const params = { path: { partition, id } }
      try {
        return { ...(await bodyOf(client.GET('/v1/partitions/{partition}/ids/{id}', { params }))), partition }
      } catch (error) {
        if (options.partition || !(error instanceof ProblemError)) throw error
        if (error.problem.status !== 404) troubles.add(error.message)
        return []
      }
    })
    return (await Promise.all(answers)).flat()
  }

  const meant = await candidatePartitions(client, options)
  const found = await askIn(meant)
  if (found.filter(({ byHerdr }) => byHerdr).length > 1) {
    const names = found.map(({ partition }) => partition).join(', ')
    throw new Misuse(`Several herdrs have ${JSON.stringify(id)}. Choose with --partition: ${names}.`)
  }
  if (found[0]) return found[0]

  const { items } = await bodyOf(client.GET('/v1/partitions'))
  const others = items.filter((each) => !meant.includes(each.id) && !(each.host && each.status === 'retired'))
  const here = others
    .filter(({ host }) => !host)
    .map(({ id, uid, status }) => (status === 'retired' ? uid : id))
  // Transcripts are found before any herdr has run.
  const groups = [
    here.length + meant.length > 0 ? here : ['local'],
    others.flatMap(({ id, host }) => (host ? id : [])),
  ]
  for (const partitions of groups) {
    const isOnlyHerdr = meant.length === 0 && partitions === here && here.length === 1
    const elsewhere = (await askIn(partitions)).find(({ byHerdr }) => !byHerdr || isOnlyHerdr)
    if (elsewhere) return elsewhere
  }
  const detail = [`Nothing is known by the id or name ${JSON.stringify(id)}.`, ...troubles].join(' ')
  throw new ProblemError({ title: 'Not Found', status: 404, code: 'record_not_found', detail })
}

/** What an id stands for on another host, even if this one has it too. Nothing if none has it, and all have answered. */
export async function identifyOnHosts(
  client: SlimClient,
  id: string,
  options: CommonOptions,
): Promise<Identified | undefined> {
  const { items } = await bodyOf(client.GET('/v1/partitions'))
  const isAsked = (each: Schemas['Partition']) =>
    options.partition ? [each.id, each.uid].includes(options.partition) : each.status !== 'retired'
  const answers = await Promise.allSettled(
    items
      .filter((each) => each.host && isAsked(each))
      .map((each) => identify(client, id, { partition: each.id })),
  )
  const found = answers.flatMap((each) => (each.status === 'fulfilled' ? each.value : []))
  const hosts = new Set(found.map(({ partition }) => items.find((each) => each.id === partition)?.host))
  if (hosts.size > 1 || found.filter(({ byHerdr }) => byHerdr).length > 1) {
    const names = found.map(({ partition }) => partition).join(', ')
    throw new Misuse(`Several herdrs have ${JSON.stringify(id)}. Choose with --partition: ${names}.`)
  }
  const failures = answers.flatMap((each) => (each.status === 'rejected' ? (each.reason as Error) : []))
  const trouble = failures.find((error) => !(error instanceof ProblemError) || error.problem.status !== 404)
  if (!found[0] && trouble) throw trouble
  // Only the partition that has its record knows its pane.
  return found.find(({ paneId }) => paneId) ?? found[0]
}
