import { firstEntries } from '../../../common/picker/entries.js'
import type { Size } from '../../../common/picker/screen.js'
import { requireRecord, requireSession, type Action, type App, type Context } from '../../http/context.js'
import { foldersOf, liesIn } from '../../http/folders.js'
import { longList } from '../../http/lists.js'
import { Problem } from '../../http/problem.js'
import { IdParams } from '../../http/schemas.js'
import type { HerdrRecords } from '../../model/records.js'
import { isOpen, type HerdrPlace } from '../../model/tree.js'
import type { Visits } from '../../model/visits.js'
import type { Session } from '../../sessions/session.js'
import type { Partition } from '../../store/partition.js'
import { mapInSlices } from '../../timing/slices.js'
import { withTimeout } from '../../timing/timeout.js'
import { firstFrameOf } from './first-frame.js'
import { Folders } from './folders.js'
import { listPlaces } from './listing.js'
import * as schemas from './schemas.js'

interface PlacesHistory {
  visitsOf: (partition: Partition) => Visits
  goTo: (session: Session, choose: (records: HerdrRecords) => HerdrPlace) => Promise<HerdrPlace | undefined>
}

const path = '/v1/partitions/:partition/records/:id'
const tags = ['places']
/** What is remembered is worth showing even while herdr stalls. */
const longestWaitMs = 1200
/** The popup starts the picker only after the first frame, so a late one is worse than none. */
const longestFrameWaitMs = 50
/** The first frame can do without branches and notes, which the picker adds a moment later. */
const longestFolderWaitMs = 15

/** Adds the routes behind the picker, and returns the action that opens it and what draws its first frame. */
export function addPlaces(app: App, context: Context, history: PlacesHistory) {
  const { sessions } = context

  const upToDate = async (herdrSocket: string) => {
    const partition = await sessions.partitionOn(herdrSocket)
    const session = partition && sessions.watcherOf(partition)?.session
    await session?.focus.catchUp()
    if (session?.recorder.hasSnapshotDue) await session.recorder.refresh()
  }

  app.get(
    '/v1/places',
    {
      schema: {
        tags,
        operationId: 'listPlaces',
        summary: 'List the places, conversations and saves of every partition, for searching',
        querystring: schemas.PlaceQuery,
        response: { 200: schemas.PlaceList },
      },
    },
    async ({ query: { herdrSocket, limit, repository, pane } }, reply) => {
      if (herdrSocket)
        await withTimeout(
          upToDate(herdrSocket).catch(() => undefined),
          longestWaitMs,
        )
      const own = herdrSocket ? sessions.partitionKnownOn(herdrSocket) : undefined
      const folders = new Folders(context.copies)
      const checkouts = repository && (await foldersOf(context, repository, true))
      const isWanted = ({ id, paneId = id, cwd }: schemas.UnplacedEntry) =>
        (!checkouts || liesIn(checkouts, cwd)) && (!pane || paneId === pane)
      const places = listPlaces(context, history.visitsOf, own, Number(limit ?? Infinity), folders, isWanted)
      const entries = await mapInSlices(places, (entry) => entry)
      await Promise.all([folders.addTo(entries), folders.memory.add()])
      return longList(reply, entries, (entry) => entry)
    },
  )

  app.post(
    `${path}/focus`,
    {
      schema: {
        tags,
        operationId: 'focusRecord',
        summary: 'Go to an open workspace, tab or pane',
        params: IdParams,
        response: { 200: schemas.Focused },
      },
    },
    async ({ params: { partition, id } }) => {
      const choose = (records: HerdrRecords) => {
        const found = requireRecord(records, id)
        if (isOpen(found.record)) return found
        throw new Problem('record_not_open', `That ${found.kind} is ${found.record.state} now.`)
      }
      const reached = await history.goTo(await requireSession(context, partition), choose)
      return { id, herdrId: reached?.record.herdrId ?? '' }
    },
  )

  const picker: Action = async (session) => {
    await session.herdr.popups.open('picker')
    return undefined
  }

  /** None while history is catching up: Enter must go to the row that the user sees selected. */
  const firstFrame = async ({ herdr, partition }: Session, size: Size) => {
    const isUpToDate = await withTimeout(
      upToDate(herdr.socket).then(
        () => true,
        () => false,
      ),
      longestFrameWaitMs,
    )
    if (!isUpToDate) return undefined
    const folders = new Folders(context.copies)
    const entries = [...listPlaces(context, history.visitsOf, partition, firstEntries, folders)]
    await withTimeout(folders.addTo(entries), longestFolderWaitMs)
    return firstFrameOf(entries, size)
  }

  const list = (own?: Partition) => listPlaces(context, history.visitsOf, own, Infinity)
  return { actions: { picker }, firstFrame, list }
}
