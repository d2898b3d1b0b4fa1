import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Libsql from 'libsql'
import t from 'tap'
import { packageRoot } from '../../../common/release.js'
import { openApprovals } from '../../../server/store/approvals.js'
import { Catalog } from '../../../server/store/catalog.js'
import { withSecretsMasked } from '../../../server/store/format.js'
import { recordsFormat } from '../../../server/store/formats.js'
import { masking } from '../../../server/store/old-secrets.js'
import { inPage, inRecords } from '../../../server/store/walkers.js'
import { withFailingDisk } from '../../../trials/failing-disk.js'
import { filesHolding } from '../../../trials/usage.js'
import { createHome } from '../../support/home.js'
import { openInProcess } from '../../support/in-process.js'
import { until } from '../../support/until.js'

const fixture = join(packageRoot, 'test/fixtures/stores/format-2-used/data')
const [uid] = readdirSync(join(fixture, 'partitions'))
const read = (...path) => readFileSync(join(...path), 'utf8')
const withoutChecksum = (text) => ({ ...JSON.parse(text), checksum: undefined })

function copyTo(folder) {
  rmSync(folder, { recursive: true })
  cpSync(fixture, folder, { recursive: true })
  return folder
}

async function openFiles(folder) {
  const catalog = await Catalog.open(join(folder, 'partitions'))
  const { approvals, warnings } = await openApprovals(join(folder, 'approvals.json'))
  const { records, saves } = catalog.find(uid)
  const data = [{ ...records.data, writers: undefined }, saves.data, approvals.data]
  return { data: JSON.parse(JSON.stringify(data)), warnings: [...catalog.warnings, ...warnings] }
}

const jsonFilesIn = (folder) => readdirSync(folder, { recursive: true }).filter((name) => /\.json/.test(name))

t.test('a start masks the secrets of 0.3.0 in every file, with no search made', async (t) => {
  const folder = copyTo(createHome(t).directory('data'))
  const index = new Libsql(join(folder, 'search/transcripts.db'))
  index.exec("CREATE TABLE words (text); INSERT INTO words VALUES ('hunter2said'); PRAGMA user_version = 2")
  index.close()
  t.match(
    filesHolding(folder, 'hunter2').join(),
    /approvals.json.*commands.db.*output.db.*transcripts.db.*records.json.bak/,
  )

  const { get, close } = await openInProcess(folder, { keep_last_lines: 'disk' })
  t.teardown(close)
  await until(() => filesHolding(folder, 'hunter2').length === 0).catch(() => undefined)
  t.same(filesHolding(folder, 'hunter2'), [])
  // A word index stores only what a word does not share with the one before it, so it is asked too.
  t.same((await get('/v1/search?q=hunter2')).items, [])
  for (const name of ['commands', 'output']) {
    const database = new Libsql(join(folder, `search/${name}.db`))
    database.exec('CREATE VIRTUAL TABLE temp.terms USING fts5vocab (main, words1, row)')
    const terms = database.prepare('SELECT term FROM temp.terms').pluck().all()
    t.same([terms.includes('zebra'), terms.filter((term) => term.includes('hunter'))], [true, []], name)
    database.close()
  }
  const { items } = await get('/v1/partitions/local/offers')
  t.has(
    items.find(({ command }) => command.includes('zebra')),
    { command: 'PASS=<secret> true zebra', runnable: false },
  )
})

t.test('the copies that a migration leaves differ from the old files only in their secrets', async (t) => {
  const folder = copyTo(createHome(t).directory('data'))
  await openFiles(folder)
  const copies = jsonFilesIn(folder).filter((name) => name.includes('.format-'))
  t.match(copies.join(), /^approvals.*records.*saves.*ended/)
  for (const name of copies) {
    const original = read(fixture, name.replace(/\.format-\d/, '')).replace(/hunter2\w*/g, '<secret>')
    t.same(
      withoutChecksum(read(folder, name).replaceAll(',"flaw":"masked"', '')),
      withoutChecksum(original),
      name,
    )
  }
})

t.test('the copy that an earlier migration left is masked, and stays in its format', async (t) => {
  const folder = copyTo(createHome(t).directory('data'))
  const partitions = join(packageRoot, 'test/fixtures/stores/format-1/data/partitions')
  const [old] = readdirSync(partitions)
    .map((each) => withoutChecksum(read(partitions, each, 'records.json')))
    .filter(({ name }) => name === 'local')
  const program = { name: 'mysql', argv: ['mysql', '--password=hunter2old'] }
  old.workspaces[0].tabs[0].panes[0].program = program
  const tab = { id: 't', layout: { paneId: 'p' }, panes: [{ id: 'p', cwd: '/', lacks: { program } }] }
  const copy = join(folder, 'partitions', uid, 'records.json.format-1')
  writeFileSync(copy, JSON.stringify({ ...old, revival: [{ id: 'w', tabs: [tab] }] }))
  await openFiles(folder)
  t.same(
    [read(copy).match(/--password=[^"]*/g), JSON.parse(read(copy)).formatVersion],
    [['--password=<secret>', '--password=<secret>'], 1],
  )
  t.equal(withSecretsMasked(recordsFormat, read(copy)), read(copy), 'masking it again changes nothing')
})

t.test("an agent's flag or a variable with a secret is left out, and its launch says so", async (t) => {
  const env = { AWS_PROFILE: 'dev', DB_PASSWORD: 'hunter2env' }
  const flags = ['--model', 'opus', '--api-key', 'hunter2flag', '--verbose']
  t.same(masking.conversation({ flags, env }), {
    flags: ['--model', 'opus', '--verbose'],
    uncarried: ['--api-key'],
    env: { AWS_PROFILE: 'dev' },
  })
  t.same(masking.launch({ line: 'make', env }), { line: 'make', env: { AWS_PROFILE: 'dev' }, flaw: 'masked' })
})

t.test('a migration reaches each pane and conversation once, wherever it is stored', async (t) => {
  const seen = []
  const note = (item) => (seen.push(item.id), item)
  const changes = { pane: note, conversation: note, launch: note }
  const holding = (id) => ({ tabs: [{ panes: [{ id }] }] })
  const pending = { restores: [holding('restoring')], departures: [{ workspace: holding('moving') }] }
  inRecords({ workspaces: [holding('open')], conversations: [{ id: 'apart' }], pending }, changes)
  inPage(
    { items: ['panes', 'conversations', 'losses'].map((list) => ({ list, value: { id: list } })) },
    changes,
  )
  t.same(seen, ['apart', 'open', 'restoring', 'moving', 'panes', 'conversations'])
})

t.test('a migration from 0.3.0 that is killed at any step loses nothing, and leaves no secret', async (t) => {
  const folder = copyTo(createHome(t).directory('data'))
  const expected = { ...(await openFiles(folder)), files: jsonFilesIn(folder), secrets: [] }
  t.same(expected.warnings, [])
  let step = 0
  for (let isKilled = true; isKilled; step++) {
    const { failed } = await withFailingDisk(copyTo(folder), { step, killed: true }, () => openFiles(folder))
    isKilled = failed !== undefined
    const opened = await openFiles(folder)
    const secrets = filesHolding(folder, 'hunter2').filter((name) => !name.startsWith('search'))
    t.same(
      { ...opened, files: jsonFilesIn(folder), secrets },
      expected,
      `step ${step}: ${failed ?? 'no kill'}`,
    )
  }
  t.ok(step > 20, 'there were steps to kill')
})

t.test('a page of a newer format is refused, and not set aside', async (t) => {
  const folder = copyTo(createHome(t).directory('data'))
  await openFiles(folder)
  const ended = join(folder, 'partitions', uid, 'ended')
  for (const page of filesHolding(ended, '"items"')) writeFileSync(join(ended, page), '{"formatVersion":99}')
  const before = jsonFilesIn(folder)
  await t.rejects(openFiles(folder), /ended\/\w+.json has format 99.*Upgrade retrace/)
  t.same(jsonFilesIn(folder), before)
})
