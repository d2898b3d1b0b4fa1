// A program: reads agents' transcripts for the server. It is apart from the other workers so that it starts sooner.
import { TranscriptReader } from '../agents/reading/reader.js'
import { serveCalls } from './serve-calls.js'

serveCalls(() => new TranscriptReader())
