import Database from 'libsql'
import t from 'tap'
import { createAccount } from '../../../support/reader.js'

const text = (text, more = {}) => ({ type: 'text', text, ...more })
const output = { input: { command: 'npm test' }, output: '1 failed' }
const turns = (words) => [
  [{ role: 'user' }, [text(words), text('A file', { synthetic: true })]],
  [
    { role: 'assistant' },
    [{ type: 'reasoning', text: 'hm' }, text('Testing.'), { type: 'tool', tool: 'bash', state: output }],
  ],
  [{ role: 'assistant', summary: true }, [text('So far.')]],
]
const saidAfter = (words) => [`user: ${words}`, 'agent: Testing. [bash $ npm test]']

function createDatabase({ write }, name = 'opencode.db') {
  const database = new Database(write(`opencode/${name}`, ''))
  const insert = (table, row) => {
    const [columns, values] = [Object.keys(row), Object.values(row)]
    database.exec(`PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS ${table} (${columns})`)
    database.prepare(`INSERT INTO ${table} VALUES (${columns.map(() => '?')})`).run(values)
  }
  const session = (id, time_updated) => ({
    id,
    parent_id: null,
    directory: '/work',
    title: 'New session - 2026-01-01T09:00',
    time_updated,
  })
  return {
    insert,
    /** The last message first, as the move from JSON may leave them. */
    addOld(id, words, at = 1) {
      insert('session', session(id, at))
      for (const [index, [message, parts]] of [...turns(words).entries()].reverse()) {
        insert('message', {
          id: id + index,
          session_id: id,
          time_created: index,
          data: JSON.stringify(message),
        })
        for (const [place, part] of parts.entries())
          insert('part', { id: id + index + place, message_id: id + index, data: JSON.stringify(part) })
      }
    },
    addNew(id, words, at = 1, fork_session_id = null) {
      insert('session_v2', { ...session(id, at), fork_session_id })
      const content = [text('Testing.'), { type: 'tool', name: 'bash', state: output }]
      const rows = {
        user: { text: words },
        assistant: { content },
        compaction: { text: 'So far.' },
        idle: {},
      }
      for (const [seq, [type, data]] of Object.entries(rows).entries())
        insert('session_message', {
          id: id + seq,
          session_id: id,
          type,
          seq,
          time_updated: at,
          data: JSON.stringify(data),
        })
    },
  }
}

const saidBySession = ({ readAll }) =>
  Object.fromEntries(readAll().map(({ sessionId, said }) => [sessionId, said]))

t.test('each version of the database is read, in each channel', async (t) => {
  const account = createAccount(t, 'opencode')
  createDatabase(account).addOld('s1', 'one')
  const beta = createDatabase(account, 'opencode-beta.db')
  beta.addNew('s2', 'two', 1, 's1')
  beta.addNew('s3', 'three')
  beta.insert('session_part', { message_id: 's31', ordinal: 0, data: JSON.stringify(text('Apart.')) })
  t.same(saidBySession(account), {
    s1: saidAfter('one'),
    s2: saidAfter('two'),
    s3: ['user: three', 'agent: Apart.'],
  })
  t.has(account.find('s2'), { cwd: '/work', title: 'two', parentSessionId: 's1' })
  t.equal(account.find('s4'), 'missing')
})

t.test('after an upgrade the old tables count only where version 1 has been used since', async (t) => {
  const account = createAccount(t, 'opencode')
  const { addOld, addNew } = createDatabase(account)
  addOld('deleted', 'gone', 1)
  addOld('copied', 'frozen', 2)
  addNew('copied', 'continued', 5)
  addNew('new', 'in version 2', 6)
  addOld('old', 'in version 1', 4)
  t.same(saidBySession(account), {
    copied: saidAfter('continued'),
    new: saidAfter('in version 2'),
    old: saidAfter('in version 1'),
  })
})

t.test('both older folders of JSON are read, unless the database has the session', async (t) => {
  const account = createAccount(t, 'opencode')
  const add = (storage, info, id, partsIn) => {
    account.write(`${storage}/${info}/${id}.json`, { id, title: `Of ${id}` })
    for (const [index, [message, parts]] of turns(id).entries()) {
      account.write(`${storage}/message/${id}/m${index}.json`, {
        id: id + index,
        path: { cwd: '/work' },
        ...message,
      })
      for (const [place, part] of parts.entries())
        account.write(`${storage}/${partsIn}/${id + index}/p${place}.json`, part)
    }
  }
  add('opencode/storage', 'session/project', 's1', 'part')
  add('opencode/project/work/storage/session', 'info', 's2', 'part/s2')
  add('opencode/storage', 'session/project', 's3', 'part')
  createDatabase(account).addOld('s3', 'moved')
  t.same(saidBySession(account), { s1: saidAfter('s1'), s2: saidAfter('s2'), s3: saidAfter('moved') })
  t.has(account.find('s2'), { cwd: '/work', title: 'Of s2' })
})

t.test('a database of an unknown form costs only itself, and makes no session missing', async (t) => {
  const account = createAccount(t, 'opencode')
  createDatabase(account).addOld('s1', 'one')
  createDatabase(account, 'opencode-next.db').insert('talk', { id: 's2' })
  t.has([account.find('s1'), account.find('s2')], [{ title: 'one' }, 'unknown'])
})

t.test('an active schedule and a running job are live tasks', async (t) => {
  const account = createAccount(t, 'opencode')
  const { addNew, insert } = createDatabase(account)
  for (const id of ['s1', 's2', 's3']) addNew(id, 'one')
  insert('schedule', { session_id: 's1', status: 'active' })
  insert('job', { session_id: 's2', status: 'running' })
  insert('job', { session_id: 's3', status: 'completed' })
  t.same(
    ['s1', 's2', 's3'].map((id) => account.reader.liveTask(account.find(id), 0)),
    ['scheduled', 'background', 'none'],
  )
})
