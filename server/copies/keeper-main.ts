// A program: makes and drops the kept copies of conversations.
import { serveCalls } from '../search/serve-calls.js'
import { Keeper } from './keeper.js'

serveCalls(() => new Keeper(process.argv[2] ?? ''))
