// A program: opens one database, and answers the server's calls on it until the server lets go.
import { parentPort } from 'node:worker_threads'
import { codeOf, messageOf } from '../../common/errors.js'
import { CommandsTable } from './tables/commands.js'
import { OutputTable } from './tables/output.js'
import { TranscriptFinder } from './transcripts/finder.js'
import { TranscriptIndexer } from './transcripts/indexer.js'
import { serveAsReadingThread } from './transcripts/reading-thread.js'

const jobs = {
  commands: CommandsTable,
  output: OutputTable,
  indexer: TranscriptIndexer,
  finder: TranscriptFinder,
}

export type Jobs = { [Name in keyof typeof jobs]: InstanceType<(typeof jobs)[Name]> }
export type Call = { method: string; args: unknown[] }
export type Answer = { result?: unknown; failure?: { message: string; code?: string } }

function serve(name: keyof Jobs, path: string): void {
  let job: Jobs[keyof Jobs] | undefined
  const answerTo = async ({ method, args }: Call): Promise<Answer> => {
    try {
      job ??= new jobs[name](path)
      return { result: await (Reflect.get(job, method) as (...args: unknown[]) => unknown).apply(job, args) }
    } catch (error) {
      return { failure: { message: messageOf(error), code: codeOf(error) } }
    }
  }
  process.umask(0o077)
  // At a shutdown the server is signalled too, and still has its last lines to write.
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => undefined)
  process.on(
    'message',
    (call: Call) => void answerTo(call).then((answer) => process.send?.(answer, () => undefined)),
  )
}

if (parentPort) serveAsReadingThread(parentPort)
else serve(...(process.argv.slice(2) as [keyof Jobs, string]))
