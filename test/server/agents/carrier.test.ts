import fs, { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { mkdtempSync, rmSync, symlinkSync, truncateSync, utimesSync, writeFileSync } from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { basename, dirname, join, relative } from 'node:path'
import t from 'tap'
import { Carrier } from '../../../server/agents/carrying/carrier.js'
import { createHome } from '../../support/home.js'
import { formats, jsonLines, transcriptOf } from '../../support/transcripts.js'

const carrier = new Carrier()
const textOf = (path) => readFileSync(path, 'utf8')
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name)).isFile())
    .sort()

const saying = (agent, text) => jsonLines(formats[agent].said({}, 'user', text))

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text)
}

function scene(t, agent) {
  const home = createHome(t)
  const [first, second, drafts] = [formats[agent].account, 'second', 'drafts'].map(home.directory)
  const talk = transcriptOf(home, agent)
  talk.say('hello')
  const originAt = (account, path, id = talk.id) => ({
    transcript: { agent, account, path, sessionId: agent === 'pi' ? path : id },
  })
  const put = (origin, to = {}) => carrier.put(drafts, origin, { account: second, cwd: talk.cwd, ...to })
  /** As another host would send these parts. */
  const parcelOf = (parts, sessionId = talk.id) => {
    const list = parts.map(([name, role, text = '{}\n']) => ({ name, role, size: text.length }))
    const parcel = join(drafts, 'parcel')
    writeFileSync(parcel, jsonLines([{ parts: list }]) + parts.map(([, , text = '{}\n']) => text).join(''))
    return { parcel, agent, sessionId }
  }
  return { home, first, second, drafts, talk, put, originAt, parcelOf, origin: originAt(first, talk.path) }
}

for (const agent of ['claude', 'codex', 'pi']) {
  t.test(`${agent}: a file is created, lengthened or left alone, and never overwritten`, async (t) => {
    const { first, second, talk, put, origin, originAt } = scene(t, agent)
    write(join(first, 'auth.json'), 'a login')
    utimesSync(talk.path, 1, 1)
    const path = put(origin)
    t.same(filesIn(second), [relative(first, talk.path)], 'and nothing else of the account')
    t.equal(textOf(path), textOf(talk.path))
    t.ok(statSync(path).mtimeMs > statSync(talk.path).mtimeMs + 1e9, 'it has a fresh time')
    t.equal(statSync(path).mode & 0o777, 0o600)

    const short = textOf(path)
    talk.say('and more')
    const long = textOf(talk.path)
    t.equal(put(originAt(second, path), { account: first }), talk.path)
    t.equal(textOf(talk.path), long, 'a shorter one replaces nothing')
    t.equal(put(origin), path)
    t.equal(textOf(path), long)

    const opened = `${short}{"type":"a note"}\n`
    writeFileSync(path, opened)
    t.throws(() => put(origin), { message: `no message is lost if you first run: mv ${path} ${path}.old` })
    t.equal(put(originAt(second, path), { account: first }), talk.path, 'a note is nothing to carry')
    t.same([textOf(path), textOf(talk.path)], [opened, long])

    writeFileSync(path, opened + saying(agent, 'elsewhere'))
    t.throws(() => put(origin), { message: `It has gone on differently in ${path}` })
    t.match(textOf(path), 'elsewhere')
  })
}

t.test("Claude Code's side files go with it to another folder, but no link does", async (t) => {
  const { home, second, talk, put, origin } = scene(t, 'claude')
  const side = talk.path.replace('.jsonl', '')
  write(join(side, 'subagents/agent-1.jsonl'), '{}\n')
  write(join(side, 'subagents/agent-1.meta.json'), 'old')
  write(join(home.path, 'secret'), 'a key')
  symlinkSync(join(home.path, 'secret'), join(side, 'link'))
  const to = { cwd: '/srv/my.app', isNewFolder: true }
  const path = put(origin, to)
  const endings = ['.jsonl', '/subagents/agent-1.jsonl', '/subagents/agent-1.meta.json']
  t.same(
    filesIn(second),
    endings.map((ending) => `projects/-srv-my-app/${talk.id}${ending}`),
  )

  write(join(side, 'subagents/agent-1.meta.json'), 'rewritten')
  talk.say('more')
  t.equal(put(origin, { ...to, cwd: '/srv/other' }), path, 'one that is there already gets no twin')
  t.equal(textOf(path), textOf(talk.path))
})

t.test("pi's header names its new folder, and it can still be carried back", async (t) => {
  const { first, second, talk, put, origin, originAt } = scene(t, 'pi')
  const before = textOf(talk.path)
  const path = put(origin, { cwd: '/srv/é', isNewFolder: true })
  t.equal(path, join(second, 'sessions/--srv-é--', basename(talk.path)))
  t.equal(textOf(path), before.replace(talk.cwd, '/srv/é'))
  appendFileSync(path, '{"later":1}\n')
  const back = put(originAt(second, path), { account: first, isNewFolder: true })
  t.equal(back, talk.path)
  t.equal(textOf(back), `${before}{"later":1}\n`)

  appendFileSync(path, saying('pi', 'latest'))
  const moved = put(origin, { cwd: '/srv/next', isNewFolder: true })
  t.equal(textOf(moved), textOf(path).replace('/srv/é', '/srv/next'), 'a third folder gets the longest')
  appendFileSync(back, saying('pi', 'other'))
  t.throws(() => put(originAt(first, back), { cwd: '/srv/last', isNewFolder: true }), /gone on differently/)
})

t.test("a fork of Codex brings its parent's file, and leaves one that has gone on alone", async (t) => {
  const { home, first, second, talk: parent, put, originAt } = scene(t, 'codex')
  const fork = transcriptOf(home, 'codex')
  const shared = textOf(parent.path)
  const history_base = { thread_id: parent.id, end_byte_offset: shared.length }
  writeFileSync(fork.path, jsonLines([{ type: 'session_meta', payload: { id: fork.id, history_base } }]))
  parent.say('after the fork')
  const [origin, there] = [originAt(first, fork.path, fork.id), join(second, relative(first, parent.path))]
  put(origin)
  t.equal(textOf(there), textOf(parent.path))

  writeFileSync(there, `${shared}{"other":1}\n`)
  fork.say('more')
  t.equal(textOf(put(origin)), textOf(fork.path))
  t.equal(textOf(there), `${shared}{"other":1}\n`)
  writeFileSync(there, '{"another":"start"}\n')
  t.throws(() => put(origin), /gone on differently/)
})

t.test('what another host sends stays among the transcripts of that conversation', async (t) => {
  const { home, second, talk, put, parcelOf } = scene(t, 'claude')
  const own = [`projects/a/${talk.id}.jsonl`, 'transcript']
  const strays = [
    [[`../${talk.id}.jsonl`, 'transcript']],
    [[`projects/../${talk.id}.jsonl`, 'transcript']],
    [[`${home.path}/${talk.id}.jsonl`, 'transcript']],
    [[`projects/a/../../../${talk.id}.jsonl`, 'transcript']],
    [['projects/a/another.jsonl', 'transcript']],
    [own, ['settings.json', 'side']],
    [own, [`projects/a/${talk.id}/../../../settings.json`, 'side']],
    [own, ['projects/a/memory/MEMORY.md', 'side']],
    [own, ['projects/a/another.jsonl', 'transcript']],
    [own, ['projects/a/another.jsonl', 'base']],
  ]
  const from = { isFromElsewhere: true }
  for (const parts of strays)
    t.throws(() => put(parcelOf(parts), from), /is no file of this|does not go on from/, parts.at(-1)[0])
  const memory = [
    ['projects/a/memory.jsonl', 'transcript'],
    ['projects/a/memory/MEMORY.md', 'side'],
  ]
  t.throws(() => put(parcelOf(memory, 'memory'), from), /is no file of this/)

  const cut = parcelOf([own])
  truncateSync(cut.parcel, statSync(cut.parcel).size - 1)
  t.throws(() => put(cut, from), /did not come whole/)
  t.same(readdirSync(second), [])

  symlinkSync(home.directory('outside'), join(home.directory('second/projects'), 'a'))
  t.throws(() => put(parcelOf([own]), from), /A link leads/)
  t.same(readdirSync(join(home.path, 'outside')), [])
  t.equal(textOf(put(parcelOf([[`projects/b/${talk.id}.jsonl`, 'transcript']]), from)), '{}\n')
})

t.test('a parcel has every part', async (t) => {
  const { first, second, drafts, talk, put, origin } = scene(t, 'claude')
  talk.say('long '.repeat(500_000))
  write(talk.path.replace('.jsonl', '/tool-results/empty.txt'), '')
  write(talk.path.replace('.jsonl', '/tool-results/last.txt'), 'é')
  put({ parcel: carrier.pack(drafts, origin), agent: 'claude', sessionId: talk.id })
  const contentOf = (account) => filesIn(account).map((name) => [name, textOf(join(account, name))])
  t.ok(String(contentOf(second)) === String(contentOf(first)))
})

/** Calls `before` ahead of each step that changes the disk, while `work` runs. */
function atEachWrite(before, work) {
  const names = ['writeFileSync', 'fsyncSync', 'mkdirSync', 'linkSync', 'renameSync']
  const real = Object.fromEntries(names.map((name) => [name, fs[name]]))
  for (const name of names) fs[name] = (...args) => (before(), real[name](...args))
  syncBuiltinESMExports()
  try {
    work()
  } finally {
    Object.assign(fs, real)
    syncBuiltinESMExports()
  }
}

t.test('a kill or a full disk at any step leaves only whole files, and the next try ends it', async (t) => {
  const { first, second, talk, put, origin } = scene(t, 'claude')
  const short = textOf(talk.path)
  talk.say('long '.repeat(500_000))
  write(talk.path.replace('.jsonl', '/tool-results/one.txt'), 'a result')
  const there = join(second, relative(first, talk.path))
  const unlike = () =>
    filesIn(second).filter((name) => textOf(join(second, name)) !== textOf(join(first, name)))
  const halves = new Set()
  const look = () => unlike().forEach((name) => textOf(join(second, name)) === short || halves.add(name))
  let failures = 0
  for (const isStartThere of [false, true])
    for (let failing = 1, steps = Infinity; failing <= steps; failing++) {
      rmSync(join(second, 'projects'), { recursive: true, force: true })
      if (isStartThere) write(there, short)
      steps = 0
      const step = () => {
        look()
        if (++steps === failing) throw Object.assign(new Error('full'), { code: 'ENOSPC' })
      }
      try {
        atEachWrite(step, () => put(origin))
      } catch (error) {
        if (error.code !== 'ENOSPC') throw error
        failures++
        steps++
        look()
      }
      put(origin)
      if (unlike().length > 0 || filesIn(second).length !== 2) halves.add(`after step ${failing}`)
    }
  t.same([...halves], [])
  t.ok(failures > 16, `${failures} steps failed in turn`)
})

const hasOtherDisk = existsSync('/dev/shm') && statSync('/dev/shm').dev !== statSync('/tmp').dev

t.test(
  'an account on another disk gets no draft to keep',
  { skip: !hasOtherDisk && 'there is one disk' },
  async (t) => {
    const { first, second, talk, origin } = scene(t, 'claude')
    const drafts = mkdtempSync('/dev/shm/rt-')
    t.teardown(() => rmSync(drafts, { recursive: true }))
    for (const text of ['created', 'lengthened']) {
      talk.say(text)
      t.equal(textOf(carrier.put(drafts, origin, { account: second, cwd: talk.cwd })), textOf(talk.path))
      t.same(filesIn(second), filesIn(first))
    }
  },
)
