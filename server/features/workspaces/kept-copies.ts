// Names what still has a copy once something has been forgotten.
import type { Static } from 'typebox'
import { shellWord } from '../../../common/text.js'
import type { Context } from '../../http/context.js'
import { allConversations } from '../../model/bindings.js'
import { isSameConversation, type Conversation } from '../../model/conversation.js'
import { pathLabel } from '../../model/labels.js'
import { isOfHerdr } from '../../model/records.js'
import type { Save } from '../../model/saves.js'
import { everyRecord, isOpen, panesIn, type PanePlace } from '../../model/tree.js'
import { files, orIfUnknown } from '../../platform/outside/files.js'
import { commandIdOf } from '../../search/command-ids.js'
import { transcriptIdOf } from '../../search/transcripts/ids.js'
import { launchText } from '../../shells/launch-text.js'
import { setAsideCopiesOf } from '../../store/damage.js'
import type { Partition } from '../../store/partition.js'
import type { Forgetting } from './edit-schemas.js'
import { holdsCommand, linesIn } from './forget-command.js'
import { runsOf, type ForgettingPlan } from './plan-forgetting.js'

const labelOf = (place: PanePlace) => pathLabel(place, 'pane')

const isForgotten = ({ intent }: ForgettingPlan, held: Conversation) =>
  intent.conversations.some((each) => isSameConversation(each, held))

/** The lines of the offers and losses that were named, by the panes that have dropped them and stay. */
function droppedLines({ before, after }: ForgettingPlan): Map<string, string[]> {
  const remaining = new Map(panesIn(after.workspaces).map(({ pane }) => [pane.id, pane]))
  return new Map(
    panesIn(before.workspaces).flatMap(({ pane }) => {
      const now = remaining.get(pane.id) ?? pane
      const dropped = now === pane ? [] : linesIn(pane).filter((line) => !linesIn(now).includes(line))
      return dropped.length > 0 ? [[pane.id, dropped]] : []
    }),
  )
}

function savesWithCopy({ saves }: Partition, plan: ForgettingPlan, dropped: string[]): string[] {
  const { intent, after } = plan
  const ids = new Set([
    ...intent.recordIds,
    ...after.forgotten.filter(({ revision }) => revision > intent.revision).map(({ id }) => id),
  ])
  const hasCopy = (save: Save) =>
    everyRecord(save).some(({ record }) => ids.has(record.id)) ||
    panesIn(save.workspaces).some(
      ({ pane }) =>
        pane.conversations?.some((held) => isForgotten(plan, held)) ||
        intent.commands.some((command) => holdsCommand(pane, command)) ||
        linesIn(pane).some((line) => dropped.includes(line)),
    )
  return saves.data.items.filter(hasCopy).map(({ name }) => name)
}

function copiesOfCommands(
  { catalog, settings }: Context,
  { intent: { commands } }: ForgettingPlan,
): string[] {
  if (commands.length === 0) return []
  const inPartitions = catalog.own().flatMap(({ name, records: { data } }) => [
    ...panesIn(data.workspaces)
      .filter(({ pane }) => commands.some((command) => holdsCommand(pane, command)))
      .map((place) => `It started the agent in ${labelOf(place)}, whose record has it until that ends.`),
    ...allConversations(data)
      .filter(({ wrapper }) => commands.some(({ line }) => wrapper?.line && line.includes(wrapper.line)))
      .map(
        ({ id, agent }) =>
          `A conversation of ${agent} starts with it: retrace forget --partition ${shellWord(name)} ${id}`,
      ),
  ])
  const printed =
    settings.keep_last_lines === 'never' ? [] : 'What it printed stays until you forget its pane.'
  return inPartitions.concat("Your shell's history and herdr's scrollback may have it.", printed)
}

/** Dropping an offer or a loss does not forget that its command was once run, or approved. */
async function copiesOfDropped(context: Context, lines: string[]): Promise<string[]> {
  const hits = new Map((await runsOf(context, lines)).map((run) => [run.line, commandIdOf(run)]))
  const approvals = context.approvals.data.items.filter(({ launch }) =>
    lines.includes(launchText(launch) ?? ''),
  )
  return [
    ...[...hits.values()].map((id) => `Search still finds its command: retrace forget ${id}`),
    ...approvals.map(({ id }) => `An approval has its command: retrace approvals --remove ${id}`),
  ]
}

function copiesInPanes(
  { settings }: Context,
  plan: ForgettingPlan,
  dropped: Map<string, string[]>,
): string[] {
  const { intent, before } = plan
  const paneIds = new Set(intent.paneIds)
  return panesIn(isOfHerdr(before) ? before.workspaces : []).flatMap((place) => {
    const { id, program, conversations = [] } = place.pane
    if (paneIds.has(id))
      return isOpen(place.pane) && program
        ? `${program.name} still runs in ${labelOf(place)}, and is recorded anew.`
        : []
    const hasShown = dropped.has(id) || conversations.some((held) => isForgotten(plan, held))
    return hasShown && settings.keep_last_lines !== 'never'
      ? `The output of ${labelOf(place)} may show it: retrace forget ${id}`
      : []
  })
}

/** Unsaved text is the user's work, so it goes only when it is named. */
function draftsOfPanes({ catalog }: Context, { intent }: ForgettingPlan): string[] {
  const paneIds = new Set(intent.paneIds)
  return (paneIds.size > 0 ? catalog.own() : [])
    .flatMap(({ records }) => records.data.workspaces.flatMap(({ documents }) => documents ?? []))
    .filter(({ draft, terminalPaneId = '' }) => draft && paneIds.has(terminalPaneId))
    .map(
      ({ id, path, label }) =>
        `An editor's unsaved text of ${path ?? label ?? 'an unnamed buffer'} stays: retrace forget ${id}`,
    )
}

/** A conversation that has been carried is on both hosts, and each forgets only its own. */
function conversationsOnOtherHosts({ catalog }: Context, { intent }: ForgettingPlan): string[] {
  const ids = new Set(intent.conversations.map(transcriptIdOf))
  const mirrors = ids.size > 0 ? catalog.all().filter(({ records }) => records.data.mirror) : []
  return mirrors.flatMap(({ name, records }) =>
    allConversations(records.data)
      .filter((held) => ids.has(transcriptIdOf(held)))
      .map(
        ({ id }) => `${name} has the conversation too: retrace forget --partition ${shellWord(name)} ${id}`,
      ),
  )
}

/** A kept copy may have been all that was left of a conversation. */
async function stillWithAgents({ intent, copied }: ForgettingPlan) {
  const remaining = intent.conversations.map(async (each) => {
    const path = copied.includes(each) && each.transcriptPath
    return path && !(await files.exists(path).catch(orIfUnknown(true))) ? [] : each
  })
  return (await Promise.all(remaining)).flat()
}

export async function keptCopies(
  context: Context,
  partition: Partition,
  plan: ForgettingPlan,
): Promise<Static<typeof Forgetting>> {
  const { catalog, searchFiles, locations } = context
  const { conversations, commands } = plan.intent
  const dropped = droppedLines(plan)
  const lines = [...new Set([...dropped.values()].flat())]
  const isInSearch = isOfHerdr(plan.before) || conversations.length + commands.length > 0
  const inOtherSaves = catalog
    .own()
    .filter((other) => other !== partition)
    .flatMap((other) =>
      savesWithCopy(other, plan, []).map(
        (name) =>
          `A save of ${other.name} keeps a copy: retrace forget --partition ${shellWord(other.name)} --save ${shellWord(name)}`,
      ),
    )
  const setAside = await Promise.all([
    catalog.setAside(conversations.length + commands.length > 0 ? undefined : partition.uid),
    ...(isInSearch
      ? [
          searchFiles.commands.setAside(),
          searchFiles.output.setAside(),
          setAsideCopiesOf(locations.approvals),
          setAsideCopiesOf(locations.forgetting),
        ]
      : []),
  ])
  return {
    keptInSaves: savesWithCopy(partition, plan, lines),
    keptInDamagedFiles: setAside.flat(),
    keptInTranscripts: await stillWithAgents(plan),
    keptElsewhere: [
      ...inOtherSaves,
      ...plan.otherTranscripts.map((path) => `Another account has its transcript: ${path}`),
      ...conversationsOnOtherHosts(context, plan),
      ...(await context.copies.forksOf(conversations)).map(
        (id) => `The kept copy of a fork has its messages: retrace forget ${id}`,
      ),
      ...copiesInPanes(context, plan, dropped),
      ...draftsOfPanes(context, plan),
      ...(await copiesOfDropped(context, lines)),
      ...copiesOfCommands(context, plan),
    ],
  }
}
