import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Type, type Static } from 'typebox'
import { internalPaths, type Warning } from '../../../common/internal.js'
import { packageRoot, version } from '../../../common/release.js'
import type { App, Context } from '../../http/context.js'
import { named } from '../../http/schemas.js'
import type { IndexProgress } from '../../search/transcripts/indexer.js'

const tags = ['server']
const identity = { version: Type.String(), pid: Type.Integer() }

const Health = named('Health', Type.Object(identity))

const bytes = Type.Number({ format: 'double' })

const Indexing = named(
  'Indexing',
  Type.Object(
    {
      transcripts: Type.Integer(),
      bytes,
      waitingTranscripts: Type.Integer(),
      waitingBytes: bytes,
      unreadableTranscripts: Type.Optional(
        Type.Integer({ description: 'Those that have content and gave no message. A warning names them.' }),
      ),
    },
    {
      description: "The agents' transcripts that search has found, and how much of them is not indexed yet.",
    },
  ),
)

const KeptTranscripts = named(
  'KeptTranscripts',
  Type.Object(
    {
      conversations: Type.Integer(),
      bytes,
      isAtCap: Type.Boolean({
        description: 'Some are not kept for want of room, or the last copies exceed the cap.',
      }),
      isCopying: Type.Boolean({ description: 'A long job of copying is under way.' }),
    },
    { description: "retrace's copies of conversations. Absent if there are none." },
  ),
)

const SilentPane = named(
  'SilentPane',
  Type.Object({
    partition: Type.String(),
    herdrPaneId: Type.String(),
    shell: Type.Optional(Type.String({ description: 'Absent while a program runs in it.' })),
    isOlder: Type.Boolean({ description: 'It was already open when setup added the hook.' }),
  }),
)

const ShellHook = named(
  'ShellHook',
  Type.Object(
    { reportingPanes: Type.Integer(), silentPanes: Type.Array(SilentPane) },
    { description: 'Which open panes have reported through the shell hook. Absent if it is not in use.' },
  ),
)

const Status = named(
  'Status',
  Type.Object({
    ...identity,
    socket: Type.String(),
    url: Type.Optional(Type.String({ description: 'Of the loopback port, if one is open.' })),
    home: Type.String({ description: 'The data folder.' }),
    indexing: Type.Optional(Indexing),
    keptTranscripts: Type.Optional(KeptTranscripts),
    shellHook: Type.Optional(ShellHook),
    warnings: Type.Array(Type.String(), { description: 'About the store, the settings and each herdr.' }),
  }),
)

/** What other features know. */
interface StatusSources {
  indexing: () => IndexProgress | undefined
  keptTranscripts: () => Static<typeof KeptTranscripts> | undefined
  copyWarnings: (isThorough: boolean) => Promise<Warning[]>
  hookReports: () => Promise<Static<typeof ShellHook> | undefined>
  missingIntegrations: () => Promise<Warning[]>
  unreadableTranscripts: (waits: boolean) => Promise<Warning[]>
}

const describeIndexing = (progress?: IndexProgress) =>
  progress && { ...progress, unreadableTranscripts: progress.unreadable.length }

export function statusRoutes(app: App, context: Context, sources: StatusSources): void {
  const { catalog, locations, lifecycle, sessions, searchFiles, settingsFile, warnings } = context
  const allWarnings = async (isThorough = false) => [
    // Whoever asks may have saved the file just now. That comes first, since the rest depends on the settings.
    ...(await settingsFile.check().then(() => settingsFile.warnings)),
    ...warnings,
    ...(await catalog.problems()),
    ...(await Promise.all(Object.values(searchFiles).map((file) => file.problems()))).flat(),
    ...sessions.problems(),
    ...context.hooked.problems(),
    ...(await sources.missingIntegrations()),
    ...(await sources.unreadableTranscripts(isThorough)),
    ...(await sources.copyWarnings(isThorough)),
  ]

  app.get(
    '/v1/health',
    {
      schema: {
        tags,
        operationId: 'getHealth',
        summary: 'Say which server answers',
        response: { 200: Health },
      },
    },
    async () => ({ version, pid: process.pid }),
  )

  app.get(
    '/v1/status',
    {
      schema: {
        tags,
        operationId: 'getStatus',
        summary: 'Say where it runs and what is wrong',
        response: { 200: Status },
      },
    },
    async () => ({
      version,
      pid: process.pid,
      socket: locations.socket,
      url: lifecycle.url(),
      home: locations.home,
      warnings: (await allWarnings()).map(({ text }) => text),
      indexing: describeIndexing(sources.indexing()),
      keptTranscripts: sources.keptTranscripts(),
      shellHook: await sources.hookReports(),
    }),
  )

  app.get(
    '/openapi.yaml',
    {
      schema: {
        tags,
        operationId: 'getContract',
        summary: 'Read this contract',
        response: {
          200: { description: 'OpenAPI 3.0.', content: { 'application/yaml': { schema: Type.String() } } },
        },
      },
    },
    async (_request, reply) =>
      reply.type('application/yaml').send(await readFile(join(packageRoot, 'openapi.yaml'), 'utf8')),
  )

  app.get(internalPaths.warnings, { schema: { hide: true } }, () => allWarnings(true))

  app.post(internalPaths.stop, { schema: { hide: true } }, async () => {
    lifecycle.stop('asked to stop')
    return { pid: process.pid }
  })
}
