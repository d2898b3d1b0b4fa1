import type { HerdrSettings } from '../../common/herdr-config.js'
import { keyOf } from '../../common/herdr-keys.js'
import { hookShells } from '../../common/shell-hooks.js'
import { counted, megabytes } from '../../common/text.js'
import type { Schemas } from '../client/client.js'
import type { PrintedLine, Tone } from './colour.js'
import { ago, columns } from './command.js'
import { lossSummary } from '../present/recovery-text.js'

type PartitionReply = Schemas['Partition']
type Overview = Schemas['Status'] & {
  partitions: PartitionReply[]
  losses: (Schemas['Loss'] & { partition: string })[]
  drifted: Schemas['Conversation'][]
}

const mostLosses = 3
const mostNames = 5

const titled = (title: string, texts: string[], tone: Tone = 'bold'): PrintedLine[] =>
  texts.map((text, index) => ({ tone, lead: (index === 0 ? title : '').padEnd(10), text }))

function few(names: string[]): string {
  const more = names.length > mostNames ? ` and ${names.length - mostNames} more` : ''
  return names.slice(0, mostNames).join(', ') + more
}

function total(partitions: PartitionReply[], state: 'open' | 'closed'): string | undefined {
  const parts = (['workspace', 'tab', 'pane'] as const).flatMap((kind) => {
    const count = partitions.reduce((sum, partition) => sum + partition[state][`${kind}s`], 0)
    return count > 0 ? counted(count, kind) : []
  })
  return parts.join(', ') || undefined
}

/** One entry a host, however many partitions it has. */
function hostsIn(partitions: PartitionReply[]): string[] {
  const mirrors = partitions.filter(({ host, status }) => host && status !== 'retired')
  return [...new Set(mirrors.map(({ host }) => host))].map((name) => {
    const own = mirrors.filter(({ host }) => host === name)
    if (own.some(({ status }) => status === 'live')) return `${name} live`
    const syncedAt = own
      .flatMap((mirror) => mirror.syncedAt ?? [])
      .sort()
      .at(-1)
    return `${name} offline${syncedAt ? ` (synced ${ago(syncedAt)})` : ''}`
  })
}

function lossTexts(losses: Overview['losses'], needsPartition: boolean, key?: string): string[] {
  const newestFirst = losses.toSorted((a, b) => b.lostAt.localeCompare(a.lostAt))
  const texts = newestFirst.slice(0, mostLosses).map((loss, index) => {
    const where = needsPartition ? ` --partition ${loss.partition}` : ''
    const byKey = key && index === 0 && !needsPartition ? `, or ${key}` : ''
    return `${lossSummary(loss)} ${ago(loss.lostAt)}: retrace restore --loss ${loss.id}${where}${byKey}`
  })
  const earlier = losses.length - texts.length
  return earlier > 0
    ? [...texts, `and ${earlier} earlier: retrace status --json lists them, retrace forget ID erases one`]
    : texts
}

/** An agent that herdr resumed, which it does bare, and in the home folder if need be. */
export function driftLine(conversation: Schemas['Conversation']): string[] {
  const {
    id,
    agent,
    herdrPaneId,
    missingFlags,
    resumedWithout = missingFlags,
    runningIn,
    cwd,
    displaced,
    running,
  } = conversation
  const resumed = `${agent} in ${herdrPaneId} was resumed`
  const restart = `retrace resume ${id} --restart`
  if (displaced) return [`${resumed} with another conversation. For its own: ${restart}`]
  const faults = [
    resumedWithout && `without ${resumedWithout.join(' ')}`,
    runningIn && `in ${runningIn} instead of ${cwd}`,
  ].filter(Boolean)
  const fix = running ? `: ${restart}` : `, and ended: retrace resume ${id}`
  return faults.length > 0 ? [`${resumed} ${faults.join(' and ')}${fix}`] : []
}

function watchedTexts(described: PartitionReply[]): string[] {
  if (described.length === 0) return ['No herdr has been seen yet. Start one, or: retrace doctor']
  return columns(
    described.map((partition) => [
      partition.id,
      partition.herdrVersion ? `${partition.status}, herdr ${partition.herdrVersion}` : partition.status,
      (described.length > 1 && total([partition], 'open')) || '',
    ]),
  )
}

/** Open, lost and closed, each with what to do next. */
function memoryLines(
  { losses }: Overview,
  described: PartitionReply[],
  settings: HerdrSettings,
  isNamed: boolean,
): PrintedLine[] {
  const [picker, last, reopen, review] = ['picker', 'last', 'reopen', 'review-restore'].map((action) =>
    keyOf(action, settings),
  )
  // Keys and plain commands act on the herdr that they are used in, which a named or stopped one is not.
  const isAtHand = !isNamed && described.some(({ status }) => status === 'live')
  const counts = (state: 'open' | 'closed', next: string) => {
    const held = total(described, state)
    return [held ? `${held}${isAtHand ? `: ${next}` : ''}` : 'nothing']
  }
  const search = picker ? `${picker} searches` : 'retrace setup adds keys'
  const lost = lossTexts(losses, !isAtHand || described.length > 1, review)
  return [
    ...titled('Open', counts('open', `${last ?? 'retrace last'} goes back, ${search}`)),
    ...(lost.length > 0 ? titled('Lost', lost, 'yellow') : titled('Lost', ['nothing'])),
    ...titled(
      'Closed',
      counts('closed', `${reopen ?? 'retrace reopen'} reopens the newest, retrace closed lists them`),
    ),
  ]
}

/** The partitions that are not described get a line for each kind. */
function otherLines(others: PartitionReply[]): PrintedLine[] {
  const line = (title: string, names: string[], next = '') =>
    titled(title, names.length > 0 ? [few(names) + next] : [])
  const apps = others.filter(({ id, status }) => id.startsWith('app:') && status !== 'retired')
  const retired = others.filter(({ status }) => status === 'retired')
  return [
    ...line('Hosts', hostsIn(others), ': retrace host list'),
    ...line(
      'Apps',
      apps.map(({ id }) => id),
    ),
    ...line(
      'Retired',
      retired.map(({ id, uid }) => `${id} (${uid})`),
      ': retrace restore --from-partition UID',
    ),
  ]
}

function indexingTexts({ indexing }: Overview): string[] {
  if (!indexing?.transcripts) return []
  const { transcripts, bytes, waitingTranscripts, waitingBytes, unreadableTranscripts = 0 } = indexing
  if (waitingTranscripts === 0)
    return [`${counted(transcripts - unreadableTranscripts, 'transcript')} indexed`]
  const percent = Math.floor((100 * (bytes - waitingBytes)) / (bytes || 1))
  return [
    `indexing, ${percent}% done: ${transcripts - waitingTranscripts} of ${counted(transcripts, 'transcript')}`,
  ]
}

function keptTexts({ keptTranscripts: kept }: Overview): string[] {
  return kept?.conversations
    ? [`${counted(kept.conversations, 'transcript')} in ${megabytes(kept.bytes)}`]
    : []
}

type SilentPane = NonNullable<Overview['shellHook']>['silentPanes'][number]

/** The panes whose commands are not kept, with the reason where it is known. */
export function silentPaneTexts(panes: SilentPane[]): string[] {
  const reasonOf = ({ shell, isOlder }: SilentPane) => {
    if (shell && !hookShells.some((each) => each === shell)) return `there is no hook for ${shell}`
    return isOlder ? 'opened without the hook' : `${shell ?? 'the shell'} has not reported`
  }
  return [...new Set(panes.map(reasonOf))].map((reason) => {
    const ids = panes.filter((pane) => reasonOf(pane) === reason).map(({ herdrPaneId }) => herdrPaneId)
    return `Commands in ${few(ids)} are not kept: ${reason}.`
  })
}

function shellLines({ shellHook }: Overview, described: PartitionReply[]): PrintedLine[] {
  const panes = (shellHook?.silentPanes ?? []).filter(({ partition }) =>
    described.some(({ id }) => id === partition),
  )
  const next = panes.some(({ isOlder }) => !isOlder) ? ['"retrace doctor" finds out why.'] : []
  return titled('Shells', [...silentPaneTexts(panes), ...next], 'yellow')
}

export function statusLines(
  overview: Overview,
  described: PartitionReply[],
  settings: HerdrSettings,
  isNamed: boolean,
): PrintedLine[] {
  const { version, pid, socket, url, partitions, drifted, warnings } = overview
  return [
    `retrace ${version} (pid ${pid}) on ${[socket, url ?? []].flat().join(' and ')}`,
    ...titled('Watching', watchedTexts(described)),
    ...warnings.map((text): PrintedLine => ({ tone: 'red', lead: 'Warning:', text: ` ${text}` })),
    ...memoryLines(overview, described, settings, isNamed),
    ...otherLines(partitions.filter((partition) => !described.includes(partition))),
    ...shellLines(overview, described),
    ...titled('Search', indexingTexts(overview)),
    ...titled('Kept', keptTexts(overview)),
    ...titled('Agents', drifted.flatMap(driftLine), 'yellow'),
  ]
}
