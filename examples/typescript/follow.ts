// Searches for some words, and again whenever anything changes, until there is a hit.
// Usage: npx tsx follow.ts WORD…
import { bodyOf, connect, ProblemError } from 'herdr-retrace'

const client = connect()
const q = process.argv.slice(2).join(' ')

// The cursor is taken before the first search, so that no change falls between the two.
let { cursor } = await bodyOf(client.GET('/v1/changes'))
for (;;) {
  const [hit] = (await bodyOf(client.GET('/v1/search', { params: { query: { q } } }))).items
  if (hit) {
    console.log('found:', hit.kind, hit.label, 'in', hit.partition)
    break
  }
  console.log('waiting')
  try {
    const changes = await bodyOf(client.GET('/v1/changes', { params: { query: { cursor } } }))
    for (const { partition } of changes.items) console.log('changed:', partition)
    cursor = changes.cursor
  } catch (error) {
    if (!(error instanceof ProblemError && error.problem.code === 'cursor_expired')) throw error
    console.log('starting over')
    cursor = (await bodyOf(client.GET('/v1/changes'))).cursor
  }
}
