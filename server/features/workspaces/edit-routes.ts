import { largeBodyLimit } from '../../http/bodies.js'
import { requireApplication, requirePartition, type App, type Context } from '../../http/context.js'
import { IdParams, PartitionParams, requireName } from '../../http/schemas.js'
import { addWorkspace } from '../../model/edits.js'
import { revise } from '../../model/revise.js'
import { encodeDraft } from '../../store/drafts.js'
import { longestText } from '../../model/limits.js'
import { batchOf } from './batch.js'
import { withDraftsOf } from './conflicts.js'
import { describeWorkspace } from './describe.js'
import { WorkspaceEdit, WorkspaceRequest } from './edit-schemas.js'
import { edit, requireWorkspace } from './edit.js'
import { requireRoom, requireSmallData, requireSmallDraft } from '../../http/limits.js'
import { Workspace } from './schemas.js'

const path = '/v1/partitions/:partition/workspaces'
const tags = ['workspaces']

export function editRoutes(app: App, context: Context): void {
  app.post(
    path,
    {
      schema: {
        tags,
        operationId: 'createWorkspace',
        summary: "Add a workspace to an application's partition, or get the one that has this key, unchanged",
        params: PartitionParams,
        body: WorkspaceRequest,
        response: { 200: Workspace, 201: Workspace },
      },
    },
    async ({ params, body: { key, label, ...fields } }, reply) => {
      const { records } = requireApplication(context, params.partition)
      requireName('key', key, longestText)
      requireSmallData('workspace', fields.data)
      let id = ''
      await records.commit((previous) => {
        id = previous.workspaces.find((workspace) => workspace.key === key)?.id ?? ''
        if (id) return previous
        void reply.code(201)
        const next = revise(
          previous,
          (next) => void (id = Object.assign(addWorkspace(next, key, label), fields).id),
        )
        return requireRoom(previous, next)
      })
      return describeWorkspace(records.data, requireWorkspace(records.data, id))
    },
  )

  app.patch(
    `${path}/:id`,
    {
      bodyLimit: largeBodyLimit,
      schema: {
        tags,
        operationId: 'editWorkspace',
        summary: 'Change what the request names, unless any of it has changed since `baseRevision`',
        params: IdParams,
        body: WorkspaceEdit,
        response: { 200: Workspace },
      },
    },
    async ({ params: { partition: address, id }, body }) => {
      const partition = requirePartition(context, address)
      const contents = (body.documents ?? []).flatMap(({ key, draft }) =>
        draft === undefined ? [] : encodeDraft(requireSmallDraft(key, draft)),
      )
      let described = {} as ReturnType<typeof describeWorkspace>
      await partition.drafts
        .storing(contents, (drafts) =>
          partition.records.commit((previous) => {
            const next = edit(previous, id, batchOf(body, drafts), Date.now(), context.retention)
            // Clearing the last draft of a long-closed workspace lets it expire in the same write.
            const workspace = next.workspaces.find((each) => each.id === id)
            described = describeWorkspace(
              next,
              workspace ?? { ...requireWorkspace(previous, id), documents: [] },
            )
            return requireRoom(previous, next, [id])
          }),
        )
        .catch(withDraftsOf(partition))
      return described
    },
  )
}
