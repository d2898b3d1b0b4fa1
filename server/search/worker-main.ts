// A program: opens one database, and answers the server's calls on it until the server lets go.
import { parentPort } from 'node:worker_threads'
import { serveCalls } from './serve-calls.js'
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

const [name, path] = process.argv.slice(2) as [keyof Jobs, string]
if (parentPort) serveAsReadingThread(parentPort)
else serveCalls(() => new jobs[name](path))
