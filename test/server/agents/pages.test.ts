import { appendFileSync, rmSync } from 'node:fs'
import fc from 'fast-check'
import t from 'tap'
import { adapters } from '../../../server/agents/adapters.js'
import { bytesOfFile } from '../../../server/agents/reading/bytes.js'
import { formOf, OpenTranscript } from '../../../server/agents/reading/open.js'
import { pageOf } from '../../../server/agents/reading/pages.js'
import { recordsOfLines } from '../../../server/agents/reading/records.js'
import { brief, createAccount, packed } from '../../support/reader.js'
import { formats, jsonLines } from '../../support/transcripts.js'

const session = { id: 's1', cwd: '/work' }
const name = 'projects/-work/s1.jsonl'
const said = (text, role = 'user') => formats.claude.said(session, role, text, '2026-01-01T09:00:00Z')
const textsOf = ({ messages }) => messages.map(({ text }) => text)

t.test('pages in either direction, and around any message, give every message once', async (t) => {
  const { write, find, reader } = createAccount(t, 'claude')
  // These sizes put the ends of lines on both sides of the ends of reads.
  const size = fc.oneof(fc.nat(50), fc.integer({ min: 16_000, max: 16_400 }), fc.constant(90_000))
  const lines = fc.array(fc.record({ size, isResult: fc.boolean() }), { maxLength: 12 })
  const holds = (lines, limit, hasLastFeed) => {
    const content = jsonLines(
      lines.flatMap(({ size, isResult }, index) =>
        isResult
          ? formats.claude.tool(session, 'x'.repeat(size))
          : { ...said(`é ${index}`)[0], padding: 'x'.repeat(size) },
      ),
    )
    write(name, hasLastFeed ? content : content.trimEnd())
    const expected = lines.flatMap(({ isResult }, index) => (isResult ? [] : `é ${index}`))
    const transcript = find('s1')
    const page = (request) => reader.page(transcript, { limit, ...request })
    const above = (before) => (before === undefined ? [] : whole(page({ before }), above, () => []))
    const below = (from) => (from === undefined ? [] : whole(page({ from }), () => [], below))
    const whole = (page, above, below) => [...above(page.earlier), ...textsOf(page), ...below(page.later)]
    const around = page({ limit: 99 }).messages.map(({ position, text }) => [
      page({ around: position }),
      text,
    ])
    return (
      around.every(([page, text]) => textsOf(page).includes(text) && page.messages.length <= limit) &&
      [page({}), page({ from: 0 }), ...around.map(([page]) => page)].every(
        (page) => whole(page, above, below).join() === expected.join(),
      )
    )
  }
  t.doesNotThrow(() =>
    fc.assert(fc.property(lines, fc.integer({ min: 1, max: 4 }), fc.boolean(), holds), {
      seed: 1,
      numRuns: 40,
    }),
  )
})

t.test('a cursor holds as the file grows, and half a line waits for its rest', async (t) => {
  const { write, find, reader } = createAccount(t, 'claude')
  const path = write(
    name,
    ['one', 'two', 'three'].flatMap((text) => said(text)),
  )
  const transcript = find('s1')
  const { earlier } = reader.page(transcript, { limit: 1 })
  const next = jsonLines(said('four'))
  appendFileSync(path, next.slice(0, 100))
  t.same(textsOf(reader.page(transcript, { limit: 1 })), ['three'])
  appendFileSync(path, next.slice(100))
  t.same(textsOf(reader.page(transcript, { limit: 9, before: earlier })), ['one', 'two'])
  t.same(textsOf(reader.page(transcript, { limit: 9, from: earlier })), ['three', 'four'])
  rmSync(path)
  t.has(reader.page(transcript, { limit: 1 }), { isMissing: true })
})

t.test('the last page of a long file reads as many bytes as that of a short one', async (t) => {
  const { write, find } = createAccount(t, 'claude')
  const bytesReadOf = (count) => {
    const path = write(name, jsonLines(said('words '.repeat(200))).repeat(count))
    const [file, opened] = [bytesOfFile(path), new OpenTranscript(find('s1'))]
    let total = 0
    const read = (into, position) => ((total += into.length), file.read(into, position))
    opened.records = recordsOfLines(formOf('claude', path), { ...file, read })
    t.equal(pageOf(opened, { limit: 5 }).messages.length, 5)
    return total
  }
  t.equal(bytesReadOf(5000), bytesReadOf(200))
})

t.test('a compressed file is read from anywhere, though it is too large to hold', async (t) => {
  const { write, reader, folder } = createAccount(t, 'pi')
  const lines = Array.from({ length: 30 }, (_, index) => [
    ...formats.pi.said(session, 'user', `at ${index}`),
    ...formats.pi.tool(session, 'x'.repeat(1_000_000)),
  ])
  const path = write('a.jsonl.zst', packed(jsonLines(lines.flat())))
  const page = (request) =>
    textsOf(reader.page({ agent: 'pi', account: folder, path, sessionId: path }, { limit: 2, ...request }))
  t.same(
    [page({}), page({ from: 2_500_000 }), page({ before: 9_500_000 })],
    [
      ['at 28', 'at 29'],
      ['at 3', 'at 4'],
      ['at 8', 'at 9'],
    ],
  )
})

t.test("text, titles and tools come masked, and without a terminal's codes", async (t) => {
  const { write, find, reader } = createAccount(t, 'claude')
  const key = `sk-ant-${'x9'.repeat(20)}`
  const split = `${key.slice(0, 12)}\x1b[0m${key.slice(12)}`
  const call = (name, input) => ({
    type: 'assistant',
    message: { content: [{ type: 'tool_use', name, input }] },
  })
  write(name, [
    ...said(`use ${split}\x1b]52;c;aGk=\x07 and\r\n\x9b2J\ttabs`),
    call('Bash', { command: 'mysql --password=hunter2hunter2\nls' }),
    call('WebFetch', { url: `https://a.test/?token=${key}` }),
  ])
  const transcript = find('s1')
  const { messages } = reader.page(transcript, { limit: 9, withTools: true })
  t.notMatch(JSON.stringify([transcript, messages]), /x9x9|hunter2|\\u00|\\r|\x9b|aGk/)
  t.match(messages.map(brief), [/^user: use \S+ and\n\ttabs$/, /mysql --password=\S+\nls/, /WebFetch https/])
  t.match(messages[1].tools[0].input, /^mysql \S+ ⏎ ls$/)
})

t.test(
  "a fingerprint changes with what was read and with the adapter's version, and not with growth",
  async (t) => {
    const { write, list } = createAccount(t, 'claude')
    const lines = (word) => ['x'.repeat(9000), word, 'x'.repeat(9000)].flatMap((text) => said(text))
    const { length } = jsonLines(lines('aardvark'))
    const stateOf = (content) => {
      if (content) write(name, content)
      const [listed] = list()
      return { stamp: listed.stamp, fingerprint: new OpenTranscript(listed).fingerprint(length) }
    }
    const { fingerprint } = stateOf(lines('aardvark'))
    t.not(stateOf([...lines('antelope'), ...said('more')]).fingerprint, fingerprint)
    const grown = stateOf([...lines('aardvark'), ...said('more')])
    t.equal(grown.fingerprint, fingerprint)
    adapters.get('claude').transcripts.version += 1
    const raised = stateOf(undefined)
    t.same([raised.stamp === grown.stamp, raised.fingerprint === fingerprint], [false, false])
  },
)

t.test('no record of any shape makes a reading throw', async (t) => {
  const words =
    'type message content payload item text role source input name arguments command attachment prompt timestamp cwd'
  const kinds =
    'user assistant message session_meta event_msg response_item item_completed function_call tool_use toolCall text'
  const [key, kind] = [words, kinds].map((all) => fc.constantFrom(...all.split(' ')))
  const { record } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      kind,
      fc.jsonValue({ maxDepth: 1 }),
      tie('record'),
      fc.array(tie('record'), { maxLength: 2 }),
    ),
    record: fc
      .tuple(kind, kind, fc.dictionary(key, tie('value'), { maxKeys: 5 }))
      .map(([type, role, more]) => ({ type, role, ...more })),
  }))
  const records = fc.sample(record, { seed: 1, numRuns: 1000 })
  for (const [agent, { transcripts }] of adapters)
    for (const { kind, files } of transcripts?.forms ?? []) {
      if (kind !== 'lines') continue
      const { write, folder } = createAccount(t, agent)
      const path = write(files[0].replaceAll('*', 'a'), records)
      const read = () => [
        ...new OpenTranscript({ agent, account: folder, path, sessionId: 'a' }).entries(0, {}),
      ]
      t.doesNotThrow(read, agent)
    }
})
