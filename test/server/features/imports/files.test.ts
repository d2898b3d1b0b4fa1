import { execFileSync } from 'node:child_process'
import { readFileSync, rmSync, symlinkSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { api, createOrcaScene, layout, orcaData, skipsOf, tabs, terminal, write } from './scene.js'

serveInProcess(t)

const { home, send, again, shown, list, partitions, conversations, reset } = await createOrcaScene(t)
t.beforeEach(async () => {
  for (const name of ['.config/orca', 'Library', '.orca'])
    rmSync(join(home.path, name), { recursive: true, force: true })
  await reset()
})

const status = {
  version: 2,
  entries: { 't1:l': { payload: { agentType: 'claude' }, providerSession: { id: 's1' } } },
}
const refusal = async (path) => {
  const { status, body } = await send({ path })
  return `${status} ${body.code} ${body.detail?.replace(path, 'PATH')}`
}

t.test('a byte-order mark, CRLF, a link and other scripts read like a plain file', async (t) => {
  const json = JSON.stringify(
    orcaData({ tabsByWorktree: { 'r::/srv/проект 昨日': [terminal('t1')] } }),
    null,
    2,
  )
  const path = join(home.path, 'ссылка.json')
  symlinkSync(write(home, '資料/my data.json', `\ufeff${json.replaceAll('\n', '\r\n')}\r\n`), path)
  await again({ path })
  t.has(await list(), [{ label: 'проект 昨日', tabs: [{ key: 't1' }] }])
})

t.test('a file that does not parse is named with the position, and left as it is', async (t) => {
  const decoy = '{"note": "0123456789, x, 0123456789",\r\n"list": [0,\r\n10123456789, x, 10123456789]}'
  for (const [text, fault] of [
    ['{\n  "a": [1, 2,]\n}', 'Unexpected "]" at line 2, column 14'],
    [
      `{\n  "secret": "${'s'.repeat(50)}",\n  "b": nope\n${' '.repeat(50)}}`,
      'Unexpected "o" at line 3, column 9',
    ],
    [decoy, 'Unexpected "x" at line 3, column 14'],
    ['😀', 'at line 1, column 1'],
    ['undefined', 'at line 1, column 1'],
    ['{\n  "a": 1,\n}', 'at line 3, column 1'],
    ['{"a": 1}\n{', 'at line 2, column 1'],
    ['{\n  "a": "cut sho', 'at line 2, column 16'],
    ['{\n  "a": ', 'Unexpected end at line 2, column 8'],
    ['', 'Unexpected end at line 1, column 1'],
  ]) {
    const path = write(home, 'bad.json', text)
    const said = await refusal(path)
    t.ok(said.startsWith('400 invalid_json PATH is not JSON: ') && said.endsWith(`${fault}.`), said)
    t.equal(readFileSync(path, 'utf8'), text)
  }
})

t.test('what is not a small regular file of that tool is refused at once', async (t) => {
  const pipe = join(home.path, 'pipe')
  execFileSync('mkfifo', [pipe])
  const large = write(home, 'large.json', '{}')
  truncateSync(large, 64 * 1024 * 1024 + 1)
  for (const [path, fault] of [
    [pipe, 'PATH is not a regular file'],
    ['/dev/null', 'PATH is not a regular file'],
    [home.path, 'PATH is a directory'],
    [join(home.path, 'missing'), 'PATH does not exist'],
    [large, 'PATH is larger than 64 MiB'],
    [write(home, 'deep.json', '['.repeat(100_000)), 'PATH is nested deeper than 64 levels'],
    [write(home, 'latin.json', Buffer.from('{"é": 1}', 'latin1')), 'PATH is not UTF-8'],
    [write(home, 'list.json', []), 'PATH does not hold a JSON object'],
    [write(home, 'sesh.json', { workspaces: [] }), "PATH holds neither Orca's sessions"],
    [write(home, 'newer.json', { ...status, version: 3 }), 'PATH has version 3'],
    ['relative.json', 'invalid_request'],
  ]) {
    t.match(await refusal(path), new RegExp(`^400 .*${fault}`))
  }
  t.match(await refusal(undefined), /^400 .*\.config\/orca\/orca-data\.json or .*Application Support/)
  t.same(await partitions(), [])
})

t.test("the active profile is found in macOS's folder, and another is named but left", async (t) => {
  const root = 'Library/Application Support/orca'
  write(home, `${root}/orca-profile-index.json`, { activeProfileId: 'work' })
  write(home, `${root}/orca-data.json`, orcaData(tabs('before profiles')))
  const other = write(home, `${root}/profiles/home/orca-data.json`, orcaData(tabs('t2')))
  const files = [
    write(home, `${root}/profiles/work/orca-data.json`, orcaData(tabs('t1'))),
    write(home, `${root}/agent-hooks/last-status.json`, status),
  ]
  for (const path of [undefined, ...files]) {
    const result = await again({ path })
    t.same([result.files.toSorted(), await shown()], [files.toSorted(), ['t1']])
    t.has(await conversations(), [{ sessionId: 's1', current: true }])
    if (!path) t.same(skipsOf(result), [`file ${other} other_session`])
    await reset()
  }
})

t.test('a status file by itself binds to the panes of an earlier import', async (t) => {
  await again({
    path: write(home, 'one.json', orcaData({ ...tabs('t1'), terminalLayoutsByTabId: { t1: layout('l') } })),
  })
  await again({ path: write(home, 'two.json', status) })
  t.has(await conversations(), [{ paneId: (await list())[0].tabs[0].panes[0].id }])
})

t.test('a damaged status file does not keep the sessions out, and can follow later', async (t) => {
  write(home, '.config/orca/orca-data.json', orcaData(tabs('t1')))
  const name = write(home, '.config/orca/agent-hooks/last-status.json', '{"version":')
  t.match(await again(), { outcome: 'incomplete', items: [{ name, reason: 'line 1, column 12' }] })
  t.same(await shown(), ['t1'])
  write(home, '.config/orca/agent-hooks/last-status.json', status)
  await again()
  t.has(await conversations(), [{ sessionId: 's1', current: true }])
})

t.test("Orca's database is never passed over in silence", async (t) => {
  const database = write(home, '.config/orca/profile-state.db', 'SQLite format 3')
  t.match(await refusal(undefined), /^400 .*rollback --latest-json/)
  write(home, '.config/orca/orca-data.json', orcaData(tabs('t1')))
  t.same([skipsOf(await again()), await shown()], [[`file ${database} unsupported`], ['t1']])
})

t.test('on an SSH host, the sessions that a desktop keeps there are found', async (t) => {
  const session = {
    tabsByWorktreePath: { '/srv/api': tabs('t1').tabsByWorktree[api] },
    terminalLayoutsByTabId: { t1: layout('l') },
    lastVisitedAtByWorktreePath: { '/srv/api': 1000 },
  }
  write(home, '.orca/sessions/desktop.json', { namespace: 'desktop', revision: 3, schemaVersion: 1, session })
  t.same(skipsOf(await again()), [])
  t.has(await list(), [{ label: 'api', cwd: '/srv/api', tabs: [{ panes: [{ key: 't1:l' }] }] }])
})
