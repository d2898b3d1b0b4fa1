// A program: prints one session of an opencode database as JSON, or `null` if it has no such session.
import { openOpencode } from './opencode-database.js'

const [path = '', id = ''] = process.argv.slice(2)
console.log(JSON.stringify(openOpencode(path).session(id) ?? null))
