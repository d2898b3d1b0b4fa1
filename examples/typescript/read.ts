// Lists what is unread, and then prints a conversation from its start. Neither marks anything as read.
// Usage: npx tsx read.ts ID
import { bodyOf, connect } from 'herdr-retrace'

const client = connect()

for (const { state, id, label } of (await bodyOf(client.GET('/v1/unread'))).items)
  console.log('unread:', state, id, label)

const path = { partition: 'local', id: process.argv[2] ?? '' }
for (let from: string | undefined = '0'; from !== undefined;) {
  const query: { from: string } = { from }
  const page = await bodyOf(
    client.GET('/v1/partitions/{partition}/records/{id}/text', { params: { path, query } }),
  )
  for (const { speaker, text } of page.items) console.log(`${speaker}: ${text}`)
  // A pane or a name may go on to another conversation meanwhile.
  path.id = page.id
  from = page.later
}
