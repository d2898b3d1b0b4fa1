import type { Static } from 'typebox'
import { requirePartition, requireSession, type App, type Context } from '../../http/context.js'
import { fromMirror } from '../../http/forwarding.js'
import { Problem } from '../../http/problem.js'
import { isoTime, noContent, PartitionParams } from '../../http/schemas.js'
import { displayLabel } from '../../model/labels.js'
import { isApplication, type Records } from '../../model/records.js'
import { findRecord, isOpen, type Kind, type Place } from '../../model/tree.js'
import type { Visits } from '../../model/visits.js'
import { placesVisited, previousPlace } from './destinations.js'
import type { History } from './history.js'
import * as schemas from './schemas.js'

const longestHistory = 50
const path = '/v1/partitions/:partition/history'
const shared = { tags: ['history'], params: PartitionParams }

function describe(found: Place) {
  const { record, workspace } = found
  return {
    id: record.id,
    herdrId: record.herdrId,
    label: displayLabel(found),
    workspaceId: workspace.id,
    workspaceLabel: workspace.label,
  }
}

function listHistory(visits: Visits, records: Records, scope: Kind): Static<typeof schemas.History> {
  const previous = previousPlace(visits, records, scope)
  const places = placesVisited(visits, records, scope).slice(0, longestHistory)
  return {
    items: places.map((place) => ({
      ...describe(place),
      visitedAt: isoTime(place.visitedAt),
      previous: place.record === previous?.record,
    })),
  }
}

function outcomeOf(target: Place | undefined) {
  if (!target) return { outcome: 'nothing' as const }
  return { outcome: 'focused' as const, target: { ...describe(target), kind: target.kind } }
}

export function historyRoutes(app: App, context: Context, history: History): void {
  // Status lines poll this, and neither visits nor records ever change in place.
  const lastListed = new WeakMap<Visits, { records: Records; scope: Kind; json: unknown }>()
  app.get(
    path,
    {
      config: fromMirror,
      schema: {
        ...shared,
        operationId: 'getHistory',
        summary: `List the open places visited, newest first, ${longestHistory} at most`,
        querystring: schemas.HistoryQuery,
        response: { 200: schemas.History },
      },
    },
    async ({ params, query: { scope = 'workspace' } }, reply) => {
      const partition = requirePartition(context, params.partition)
      const [visits, records] = [history.visitsOf(partition), partition.records.data]
      let last = lastListed.get(visits)
      if (last?.records !== records || last.scope !== scope) {
        last = { records, scope, json: reply.serialize(listHistory(visits, records, scope)) }
        lastListed.set(visits, last)
      }
      return reply.type('application/json; charset=utf-8').send(last.json as never)
    },
  )

  app.post(
    path,
    {
      schema: {
        ...shared,
        operationId: 'reportVisit',
        summary: 'Report a visit, which makes that place the most recent after the focused one',
        body: schemas.VisitRequest,
        response: noContent,
      },
    },
    async ({ params, body: { id } }, reply) => {
      const partition = requirePartition(context, params.partition)
      const found = findRecord(partition.records.data, id)
      if (!found)
        throw new Problem('record_not_found', `${partition.name} has no record ${JSON.stringify(id)}.`)
      if (!isOpen(found.record)) throw new Problem('record_not_open', `${id} is ${found.record.state}.`)
      await history.report(partition, found)
      return reply.code(204).send(null)
    },
  )

  app.post(
    `${path}/last`,
    {
      schema: {
        ...shared,
        operationId: 'goToLast',
        summary: 'Focus the previous workspace (the default), tab of this workspace, or pane',
        body: schemas.LastRequest,
        response: { 200: schemas.Jump },
      },
    },
    async ({ params, body: { scope = 'workspace' } }) => {
      const partition = requirePartition(context, params.partition)
      if (!isApplication(partition.records.data))
        return outcomeOf(await history.last(await requireSession(context, params.partition), scope))
      // The application goes there itself.
      const target = previousPlace(partition.visits.data, partition.records.data, scope)
      if (target) await history.report(partition, target)
      return outcomeOf(target)
    },
  )

  for (const [direction, operationId] of [
    ['back', 'goBack'],
    ['forward', 'goForward'],
  ] as const) {
    app.post(
      `${path}/${direction}`,
      {
        schema: {
          ...shared,
          operationId,
          summary: `Go ${direction} along the trail of tabs visited`,
          body: schemas.StepRequest,
          response: { 200: schemas.Jump },
        },
      },
      async ({ params }) => {
        const partition = requirePartition(context, params.partition)
        return outcomeOf(
          isApplication(partition.records.data)
            ? await history.stepInApplication(partition, direction)
            : await history.step(await requireSession(context, params.partition), direction),
        )
      },
    )
  }
}
