import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs'
import { truncateSync, utimesSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { brotliCompressSync, constants, gunzipSync } from 'node:zlib'
import fc from 'fast-check'
import t from 'tap'
import { seededPicker } from '../../../bench/support.js'
import { openCopy } from '../../../server/agents/reading/copies.js'
import { TranscriptReader } from '../../../server/agents/reading/reader.js'
import { CopyRound } from '../../../server/copies/round.js'
import { transcriptIdOf } from '../../../server/search/transcripts/ids.js'
import { createHome } from '../../support/home.js'
import { formats, jsonLines, transcriptOf } from '../../support/transcripts.js'

const pick = seededPicker()
const words = Array.from({ length: 300 }, () => pick(1e9).toString(36))
const prose = (count) => Array.from({ length: count }, () => words[pick(words.length)]).join(' ')
const noise = (bytes) => Array.from({ length: bytes / 4 }, () => pick(2 ** 31).toString(36)).join('')
/** Quick to compress, and still different everywhere. */
const megabytes = (count) => Array.from({ length: count * 100 }, () => `${prose(1).padEnd(9999)}\n`).join('')

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())
const sizesIn = (folder) => new Map(filesIn(folder).map((path) => [path, statSync(path).size]))
const spaceIn = (folder) => [...sizesIn(folder).values()].reduce((sum, size) => sum + size, 0)

function createStore(t) {
  const home = createHome(t)
  const folder = home.directory('copies')
  const accountOf = (agent) => join(home.path, formats[agent].account)
  const begin = (agent = 'claude', options?) => {
    const talk = transcriptOf(home, agent, options)
    const sessionId = agent === 'pi' ? talk.path : talk.id
    const id = transcriptIdOf({ agent, sessionId })
    talk.say('Begin here')
    const whereabouts = { agent, account: accountOf(agent), sessionId, path: talk.path }
    return { ...talk, chosen: { id, whereabouts }, copy: join(folder, id) }
  }
  const roundOf = (talks, more = {}) =>
    new CopyRound(folder, {
      chosen: talks.map(({ chosen }) => chosen),
      copies: 'chosen',
      spares: 'chosen',
      capBytes: 1e9,
      accounts: Object.keys(formats).map((agent) => ({ agent, account: accountOf(agent) })),
      silent: [],
      forgotten: [],
      ...more,
    })
  const keep = (talks, more?, hidden = []) => {
    const round = roundOf(talks, more)
    Array.from(round.run(hidden))
    return round.report
  }
  const have = (...talks) => talks.map(({ chosen }) => readdirSync(folder).includes(chosen.id))
  return { home, folder, begin, roundOf, keep, have }
}

const partsIn = ({ copy }) =>
  openCopy(copy).parts.map(({ name, size, read }) => ({ name, content: read(Buffer.alloc(size), 0) }))
const isExact = (talk, wanted = readFileSync(talk.path)) => partsIn(talk)[0].content.equals(wanted)
const saidIn = ({ copy }) => {
  const reader = new TranscriptReader()
  const page = reader.page(reader.findIn(copy), { limit: 50 })
  return page.problem ?? page.messages.map(({ text }) => text)
}
const all = { copies: 'all', spares: 'all' }

t.test('a copy is exact however its original grows, and takes the space that is reported', async (t) => {
  const { folder, begin, keep } = createStore(t)
  const growth = fc.oneof(
    { weight: 4, arbitrary: fc.integer({ min: 1, max: 900 }).map(prose) },
    fc.integer({ min: 1, max: 5 }).map(megabytes),
  )
  let checks = 0
  const property = fc.property(fc.array(growth, { minLength: 3, maxLength: 6 }), (pieces) => {
    const talk = begin()
    return pieces.every((piece) => {
      appendFileSync(talk.path, piece)
      checks++
      return keep([talk]).bytes === spaceIn(folder) && isExact(talk)
    })
  })
  fc.assert(property, { seed: 29, numRuns: 6 })
  t.ok(checks >= 18)
})

t.test('a turn adds little to a long copy, and one made turn by turn stays small', async (t) => {
  const { begin, keep } = createStore(t)
  const [long, short] = [begin(), begin()]
  appendFileSync(long.path, megabytes(9))
  keep([long])
  const before = sizesIn(long.copy)
  long.say(prose(50))
  keep([long])
  const added = [...sizesIn(long.copy)].map(([path, size]) => size - (before.get(path) ?? 0))
  t.ok(Math.max(...added) < 500 && Math.min(...added) >= 0, `no file is written anew: ${added}`)

  for (let turn = 0; turn < 60; turn++) {
    short.say(prose(100))
    keep([short])
  }
  const params = { [constants.BROTLI_PARAM_QUALITY]: 5 }
  t.ok(spaceIn(short.copy) <= 1.3 * brotliCompressSync(readFileSync(short.path), { params }).length)
  t.ok(isExact(short))
})

t.test('a shorter original replaces nothing, and its copy outlasts its reason', async (t) => {
  const { begin, keep, have } = createStore(t)
  const talk = begin()
  talk.say(prose(100))
  const whole = readFileSync(talk.path)
  keep([talk])
  for (const shorter of [whole.subarray(0, 300), 'something else\n', '']) {
    writeFileSync(talk.path, shorter)
    t.same(keep([talk]).shorter, [talk.path])
    keep([])
    t.ok(isExact(talk, whole))
  }
  writeFileSync(talk.path, whole)
  keep([])
  t.same(have(talk), [false], 'it goes once the original has all of it again')
})

t.test('a shorter original that has gone on differently is followed once it is parked', async (t) => {
  const { begin, keep, have } = createStore(t)
  const talk = begin()
  const start = readFileSync(talk.path)
  talk.say(prose(100))
  const whole = readFileSync(talk.path)
  const park = () => keep([talk], { only: { id: talk.chosen.id, isThorough: true } })
  park()
  writeFileSync(talk.path, start)
  park()
  t.ok(isExact(talk, whole), 'a mere start has nothing new')
  talk.say('Another way')
  t.same([park().shorter, saidIn(talk)], [[], ['Begin here', 'Another way']])
  keep([])
  t.same(have(talk), [true], 'it is the last to have the other messages')
  t.same(gunzipSync(readFileSync(filesIn(talk.copy).find((path) => path.endsWith('.gz')))), whole)
})

t.test('a copy goes once its original is in another account', async (t) => {
  const { home, begin, keep, have } = createStore(t)
  const talk = begin()
  const account = join(home.path, 'work')
  keep([talk])
  renameSync(join(home.path, '.claude'), account)
  keep([])
  t.same(have(talk), [true])
  keep([], { accounts: [{ agent: 'claude', account }] })
  t.same(have(talk), [false])
})

t.test('what a rewritten original has lost is set aside, wherever the change is', async (t) => {
  const { begin, keep } = createStore(t)
  const talk = begin()
  appendFileSync(talk.path, megabytes(13))
  keep([talk])
  const earlier = () => filesIn(talk.copy).filter((path) => basename(path).startsWith('earlier-'))
  const first = readFileSync(talk.path)
  writeFileSync(talk.path, Buffer.from(first).fill('#', 6e6, 6e6 + 1))
  keep([talk])
  t.ok(isExact(talk))
  t.same(
    earlier().map((path) => gunzipSync(readFileSync(path)).equals(first)),
    [true],
  )

  // An original that grows is compared only at its ends, until it is parked.
  writeFileSync(talk.path, Buffer.concat([first, Buffer.from('more\n')]))
  keep([talk], { only: { id: talk.chosen.id, isThorough: true } })
  t.same([isExact(talk), earlier().length], [true, 2])
})

t.test('a kill at any step leaves the copy as it was, and the next round clears up', async (t) => {
  const { home, folder, begin, roundOf, keep } = createStore(t)
  const talk = begin()
  for (const hasCopy of [false, true]) {
    const before = readFileSync(talk.path)
    appendFileSync(talk.path, megabytes(9))
    const kills = []
    const steps = roundOf([talk]).run([])
    while (!steps.next().done) {
      kills.push(join(home.path, `kill${hasCopy}${kills.length}`))
      cpSync(folder, kills.at(-1), { recursive: true })
    }
    t.ok(kills.length >= 3)
    for (const left of kills) {
      rmSync(folder, { recursive: true })
      renameSync(left, folder)
      const { bytes } = keep([talk], { copies: 'none' })
      t.equal(spaceIn(folder), bytes)
      t.ok(hasCopy ? isExact(talk, before) : bytes === 0)
    }
    keep([talk])
    t.ok(isExact(talk))
  }
})

t.test('any damage is noticed, and parking mends it', async (t) => {
  const { begin, keep } = createStore(t)
  const talk = begin()
  talk.say(prose(200))
  const flip = (share) => (path) => {
    const content = readFileSync(path)
    content[Math.floor(share * content.length)] ^= 1
    writeFileSync(path, content)
  }
  const damages = [flip(0), flip(0.005), flip(0.01), flip(0.5), (path) => truncateSync(path, 30), rmSync]
  keep([talk])
  for (const isManifest of [false, true])
    for (const damage of isManifest ? damages.slice(3) : damages) {
      damage(filesIn(talk.copy).find((path) => path.endsWith('copy.json') === isManifest))
      t.throws(() => openCopy(talk.copy), /damaged|ENOENT/)
      const { problems } = keep([talk], { only: { id: talk.chosen.id, isThorough: true } })
      t.same([problems, isExact(talk)], [{}, true])
    }
  const unread = begin()
  keep([unread])
  flip(0.5)(filesIn(unread.copy).find((path) => !path.endsWith('copy.json')))
  t.match(saidIn(unread), /The kept copy is damaged/)
})

t.test('parking mends damage at the end of a copy, whatever has become of the original', async (t) => {
  const { begin, keep } = createStore(t)
  const changes = [(whole) => whole.subarray(0, 300), (whole) => whole.fill('#', 0, 1), () => 'other\n']
  for (const change of changes) {
    const talk = begin()
    for (const count of [3000, 1]) {
      talk.say(prose(count))
      keep([talk])
    }
    const frames = filesIn(talk.copy).find((path) => !path.endsWith('copy.json'))
    writeFileSync(frames, readFileSync(frames).fill(0, statSync(frames).size - 9))
    writeFileSync(talk.path, change(readFileSync(talk.path)))
    const { problems } = keep([talk], { only: { id: talk.chosen.id, isThorough: true } })
    t.same([problems, isExact(talk)], [{}, true])
  }
})

t.test('side files are kept, and follow a move to another folder', async (t) => {
  const { begin, keep } = createStore(t)
  const talk = begin()
  const side = join(dirname(talk.path), talk.id, 'subagents/agent-1.jsonl')
  mkdirSync(dirname(side), { recursive: true })
  writeFileSync(side, 'aside\n')
  keep([talk])
  renameSync(dirname(talk.path), join(talk.path, '../../-moved'))
  keep([talk], { only: { id: talk.chosen.id, isThorough: false } })
  t.same(
    partsIn(talk).map(({ name }) => name),
    [`projects/-moved/${talk.id}.jsonl`, `projects/-moved/${talk.id}/subagents/agent-1.jsonl`],
  )
  t.equal(String(partsIn(talk)[1].content), 'aside\n')
})

t.test("a fork's copy has its parent, and is the last once that has gone", async (t) => {
  const { begin, keep } = createStore(t)
  const [parent, fork] = [begin('codex'), begin('codex')]
  const history_base = { thread_id: parent.id, end_byte_offset: statSync(parent.path).size }
  writeFileSync(fork.path, jsonLines([{ type: 'session_meta', payload: { id: fork.id, history_base } }]))
  parent.say('Only the parent goes on')
  fork.say('The fork goes on')
  keep([fork])
  rmSync(parent.path)
  fork.say('And on')
  keep([fork])
  keep([])
  rmSync(fork.path)
  t.same(saidIn(fork), ['Begin here', 'The fork goes on', 'And on'])
})

t.test(
  'the cap takes copies that have originals, the least needed first, and never a last one',
  async (t) => {
    const { folder, begin, keep, have } = createStore(t)
    const [codex, newer, older, last, parked] = ['codex', 'claude', 'claude', 'claude', 'claude'].map(
      (agent) => begin(agent),
    )
    for (const talk of [codex, newer, older, last, parked]) talk.tool(noise(10_000))
    utimesSync(older.path, 1e9, 1e9)
    const each = keep([last]).bytes
    rmSync(last.path)
    const within = (count) => ({ ...all, capBytes: (count + 0.5) * each, forgotten: [parked.chosen.id] })

    t.has(keep([], within(3)), { leftOut: 1 })
    t.same(have(codex, newer, older, last), [false, true, true, true])
    keep([parked], within(3))
    t.same(have(newer, older, last, parked), [false, true, true, true])
    t.has(keep([parked], within(3)), { hasChanged: false, leftOut: 2 }, 'nothing is made only to be dropped')
    t.has(keep([parked], within(0)), { bytes: spaceIn(folder) })
    t.same(have(older, last, parked), [false, true, false])
  },
)

t.test('an ignored folder gets no copy, and a silent account keeps its copies', async (t) => {
  const { home, begin, keep, have } = createStore(t)
  const [open, hidden] = [begin(), begin('pi', { cwd: '/private' })]
  keep([], all)
  t.same(have(open, hidden), [true, true])
  keep([hidden], all, ['/private'])
  t.same(have(open, hidden), [true, false])
  keep([], { silent: [join(home.path, '.claude')] })
  t.same(have(open), [true])
})
