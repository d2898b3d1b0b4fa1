// A program: puts conversations where their agents look. It is apart from the reader, which a long copy would hold up.
import { Carrier } from '../agents/carrying/carrier.js'
import { serveCalls } from './serve-calls.js'

serveCalls(() => new Carrier())
