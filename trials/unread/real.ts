// A program, for namespaces of its own: the trial of what is unread, with the real agents.
import { unread } from '../unread.js'

const [size, seed] = process.argv.slice(2).map(Number)
console.log(`  ${(await unread({}, { size, seed, isReal: true, agentCount: 4, roundsAtOnce: 1 })).summary}`)
