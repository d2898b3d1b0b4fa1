import { execFileSync } from 'node:child_process'
import { symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { createShellScene, needs } from '../../../support/real-shells.js'
import { searchIn } from '../../../support/search.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { transcriptOf } from '../../../support/transcripts.js'
import { eventually, until } from '../../../support/until.js'
import { recordIn, toolsIn, withoutHerdr } from './scene.js'

serveInProcess(t)

const refusal = /^Error: .* is outside your (repository|folder)\. .*mcp_scope = "all"/

const gitIn = (home) => (folder, line) =>
  execFileSync(
    'git',
    `-c user.name=t -c user.email=t@example.com -c protocol.file.allow=always ${line}`.split(' '),
    {
      cwd: home.directory(folder),
      env: home.env,
      stdio: 'ignore',
    },
  )

t.test('searches and ids reach the same folders', needs('git'), async (t) => {
  const { home, retrace } = withoutHerdr(t)
  const git = gitIn(home)
  for (const folder of ['.', 'code/api', 'code/api2', 'code/api/vendor/clone']) git(folder, 'init')
  for (const folder of ['code/api', 'code/api2']) git(folder, 'commit --allow-empty -m first')
  git('code/api', 'worktree add ../../trees/fix')
  git('code/api', 'submodule add ../api2 module')
  symlinkSync('code/api', join(home.path, 'link'))
  const folders =
    '. code code/api code/api/src code/api/module code/api/vendor/clone code/api2 code/notes trees/fix'
  const talks = folders.split(' ').map((folder) => {
    const talk = transcriptOf(home, 'claude', { cwd: home.directory(folder) })
    talk.say(`walrus in [${folder}]`)
    return { folder, id: talk.id }
  })
  await retrace.serve()
  await until(async () => (await searchIn(retrace).search('walrus')).length === talks.length)

  async function reaches(from, wanted) {
    const call = toolsIn(retrace, join(home.path, from))
    const found = recordIn(await call('search', { query: 'walrus' }))
    const shown = await Promise.all(talks.map(({ id }) => call('show', { id })))
    const foldersWhere = (test) =>
      talks
        .filter(test)
        .map(({ folder }) => folder)
        .join(' ')
    t.equal(
      foldersWhere(({ folder }) => found.includes(`[${folder}]`)),
      wanted,
      `search from ${from}`,
    )
    t.equal(
      foldersWhere(({ folder }, at) => shown[at].includes(`[${folder}]`)),
      wanted,
      `show from ${from}`,
    )
    t.equal(
      foldersWhere((_, at) => !refusal.test(shown[at])),
      wanted,
      'and the others are refused',
    )
  }
  for (const from of ['code/api/src', 'trees/fix', 'link'])
    await reaches(from, 'code/api code/api/src code/api/module trees/fix')
  await reaches('code/api2', 'code/api2')
  await reaches('code', 'code code/notes')
  await reaches('.', '.')
  await reaches('..', '')

  retrace.configure('mcp_scope = "all"\nignore_folders = ["~/code/notes"]')
  // Its id is unknown once it has left the index.
  const gone = /^Error: .*(ignored folder|Nothing on this machine has the id)/
  await eventually(t, () => toolsIn(retrace, '/')('show', { id: talks[7].id }), gone)
  const all = recordIn(await toolsIn(retrace, home.directory('code/api2'))('search', { query: 'walrus' }))
  t.same(
    talks.filter(({ folder }) => !all.includes(`[${folder}]`)),
    [talks[7]],
  )
  t.match(all, `· ${home.path}/trees/fix\n`, 'each hit then names its folder')
  retrace.configure('search_transcripts = false')
  await eventually(
    t,
    () => toolsIn(retrace, home.path)('search', { query: 'walrus' }),
    /^The user has turned off/,
  )
})

t.test("a pane that moved between folders gives only the scope's lines", needs('bash', 'tmux'), async (t) => {
  const { home, retrace, herdr, enter, write, pane } = await createShellScene(t)
  write('bin/say', '#!/bin/sh\necho "said $1" | tr a-z A-Z\nexit 1\n', 0o755)
  for (const line of ['say narwhal', 'cd ../a', 'say walrus']) await enter('w2:p1', line)
  const { id } = await pane('w2:p1')
  const { found } = searchIn(retrace)
  await found('"said walrus"', 'output')
  await until(async () => (await searchIn(retrace).search('', { failed: 'true' })).length === 2)
  const narwhal = await found('narwhal', 'command')
  await until(async () => (await pane('w2:p1')).cwd === home.directory('a'), 'the new folder')
  await herdr.call('workspace.close', { workspace_id: 'w2' })
  const [inA, inB, inC] = ['a', 'b', 'c'].map((name) => toolsIn(retrace, home.directory(name)))

  await eventually(
    t,
    () => inA('search', { query: 'walrus', kind: 'output' }),
    /closed pane\n {2}SAID WALRUS/,
  )
  t.equal(await inA('search', { query: 'narwhal' }), 'Nothing matches in your folder.')
  t.match(await inB('search', { query: 'narwhal', kind: 'output' }), 'SAID NARWHAL')
  t.notMatch(await inB('search', { query: 'walrus' }), /walrus/i)
  t.same((await inA('search', { failed: 'true' })).match(/say \w+/g), ['say walrus'])

  t.match(await inA('show', { id }), /^(?![^]*narwhal)[^]*SAID WALRUS[^]*outside your folder is left out/i)
  t.match(await inB('show', { id }), /^(?![^]*walrus)[^]*SAID NARWHAL/i)
  t.match(await inC('show', { id }), refusal)
  t.match(await inA('show', { id: narwhal.id }), refusal)
  t.match(await inB('show', { id: narwhal.id }), /exit 1 · say narwhal .*\nSAID NARWHAL\n<\/record>$/)

  retrace.configure('mcp_scope = "all"\nignore_folders = ["~/b"]')
  await eventually(t, () => inC('show', { id: narwhal.id }), /^Error: .* is in an ignored folder/)
  t.match(await inC('show', { id }), /^(?![^]*narwhal)[^]*SAID WALRUS/i)
  t.match(await inC('search', { query: 'narwhal' }), /^Nothing matches/)
})

t.test('outside herdr, an agent is known by its session or by the file of its process', async (t) => {
  const { home, retrace, call } = withoutHerdr(t)
  const talks = ['claude', 'codex'].map((agent) => transcriptOf(home, agent))
  for (const talk of talks) talk.say('walrus')
  writeFileSync(
    join(home.directory('.claude/sessions'), `${process.pid}.json`),
    JSON.stringify({ sessionId: talks[0].id }),
  )
  await retrace.serve()
  const agentsFor = async (self) =>
    (await call('search', { query: 'walrus', ...self })).match(/claude|codex/g)?.sort()
  await eventually(t, agentsFor, ['claude', 'codex'])
  t.same(await agentsFor({ agentPid: process.pid }), ['codex'])
  t.same(await agentsFor({ sessionId: talks[1].id }), ['claude'])
  t.match(await call('show', { id: talks[1].id, sessionId: talks[1].id }), /^Error: .*your own conversation/)
})
