import t from 'tap'
import { createAccount } from '../../../support/reader.js'

const name = 'sessions/--work--/2026-01-01T09-00-00-000Z_s1.jsonl'
const header = { type: 'session', version: 3, id: 's1', cwd: '/work' }
const said = (id, parentId, role, content) => ({ type: 'message', id, parentId, message: { role, content } })

t.test('all branches are read in the order of speaking, without summaries or results', async (t) => {
  const { write, readAll, find } = createAccount(t, 'pi')
  const path = write(name, [
    { ...header, parentSession: '/old.jsonl' },
    said('0', null, 'system', 'You are an expert.'),
    said('1', '0', 'user', '<skill name="review" location="/s">\nLong text\n</skill>\n\nthe parser'),
    said('2', '1', 'assistant', [{ type: 'toolCall', name: 'edit', arguments: { path: 'a.ts' } }]),
    said('3', '2', 'toolResult', 'Edited.'),
    { type: 'branch_summary', id: '4', parentId: '1', summary: 'It was edited.' },
    {
      type: 'message',
      id: '5',
      parentId: '4',
      message: { role: 'bashExecution', command: 'ls', output: 'a.ts' },
    },
    said('6', '5', 'user', [{ type: 'text', text: 'another way' }]),
    { type: 'compaction', id: '7', parentId: '6', summary: 'So far.' },
  ])
  t.same(readAll()[0].said, [
    'user: /skill:review the parser',
    'agent: [edit > a.ts]',
    'user: [shell $ ls]',
    'user: another way',
  ])
  t.has(find(path), { sessionId: path, title: '/skill:review the parser', parentSessionId: '/old.jsonl' })
})

t.test('a name that was given far from both ends is the title', async (t) => {
  const { write, find } = createAccount(t, 'pi')
  const filler = Array(40).fill(said('1', null, 'assistant', 'words '.repeat(3000)))
  const named = (name) => ({ type: 'session_info', name })
  const path = write(name, [header, named('Early'), ...filler, named('Later'), ...filler])
  t.equal(find(path).title, 'Later')
})
