import { isDeepStrictEqual } from 'node:util'
import fc from 'fast-check'
import t from 'tap'
import { printable } from '../../../common/text.js'
import { widthOf, wrapWords } from '../../../common/width.js'
import { frameOf } from '../../../common/picker/frame.js'
import { List } from '../../../common/picker/list.js'
import { Search } from '../../../plugin/picker/search.js'
import { sketch } from '../../../plugin/picker/sketch.js'

const pieces = [
  'a',
  'b ',
  '漢',
  '🚀',
  'é',
  'e\u0301',
  '\x1b[2J',
  '\x9b',
  '\n',
  '\t',
  '\u202e',
  '(',
  '[',
  '\\',
]
const text = fc
  .array(fc.constantFrom(...pieces), { maxLength: 40, size: 'max' })
  .map((parts) => parts.join(''))
const entry = fc.record(
  {
    section: fc.constantFrom('open', 'closed', 'lost'),
    label: text,
    detail: text,
    cwd: text,
    branch: text,
    elsewhere: text,
    contents: fc.array(text, { maxLength: 2 }),
  },
  { requiredKeys: ['section', 'label'] },
)
const size = fc.record({ width: fc.integer({ min: 8, max: 130 }), height: fc.integer({ min: 4, max: 40 }) })
// eslint-disable-next-line no-control-regex
const withoutStyle = (row) => row.replace(/\x1b\[\d+m/g, '')
const all = () => true

t.test(
  'whatever the text and size, a frame fits, shows the selection and holds no foreign code',
  async (t) => {
    const entries = fc.array(entry, { minLength: 1, maxLength: 30 })
    const fits = fc.property(
      entries,
      fc.oneof(fc.constant(''), text),
      fc.nat(),
      size,
      (matches, query, pick, size) => {
        const view = { matches, query, beforeCursor: query, filter: 'all', selected: pick % matches.length }
        const { rows, cursorColumn } = frameOf(view, new List(), { rows: () => [] }, size)
        const plain = rows.map(withoutStyle)
        return (
          plain.length === size.height &&
          cursorColumn < size.width &&
          plain.filter((row) => row.startsWith('> ')).length === 1 &&
          plain.every((row) => widthOf(row) <= size.width && !/[\p{Cc}\u202e]/u.test(row))
        )
      },
    )
    t.doesNotThrow(() => fc.assert(fits, { seed: 1, numRuns: 200 }))
  },
)

t.test("beside herdr's sidebar at 80 columns, a match still shows what it ran", async (t) => {
  const at = new Date().toISOString()
  const matches = [
    { section: 'closed', label: 'a-rather-long-project › 1', detail: 'python3 -m http.server', at },
  ]
  const view = { matches, query: 'http', beforeCursor: 'http', filter: 'all', selected: 0 }
  const { rows } = frameOf(view, new List(), { rows: () => [] }, { width: 51, height: 19 })
  t.match(withoutStyle(rows[1]), /python3 -m http.server +closed$/)
})

t.test('a name beats a command, which beats a path, which beats scattered letters', async (t) => {
  const crowd = Array.from({ length: 500 }, (_, index) => ({ label: `w${index}`, cwd: '/srv/vim' }))
  const entries = [
    { label: 'scattered', detail: 'view them' },
    { label: 'across', detail: 'vi', cwd: '/m' },
    ...crowd,
    { label: 'command', detail: 'vim a' },
    { label: 'neovim' },
    { label: 'my vim' },
  ]
  const found = Object.values(new Search(entries).find('vim', all))
    .flat()
    .map(({ label }) => label)
  t.same(found, ['my vim', 'neovim', 'command', ...crowd.map(({ label }) => label), 'scattered'])
})

t.test('a search finds the same whatever was searched for before it', async (t) => {
  const word = fc.string({ unit: fc.constantFrom(...'abé '), maxLength: 4 })
  const entries = fc.array(fc.record({ label: word, detail: word, agent: fc.boolean() }), { maxLength: 20 })
  const isSame = fc.property(entries, word, word, (entries, start, more) => {
    const search = new Search(entries)
    search.find(start, ({ agent }) => agent)
    return [start + more, start, more].every((query) =>
      isDeepStrictEqual(search.find(query, all), new Search(entries).find(query, all)),
    )
  })
  t.doesNotThrow(() => fc.assert(isSame, { seed: 1, numRuns: 300 }))
})

t.test('the letters that match are underlined, with or without accents', async (t) => {
  const rowFor = (label, query) => {
    const view = {
      matches: [{ section: 'open', label }],
      query,
      beforeCursor: '',
      filter: 'all',
      selected: 0,
    }
    const { rows } = frameOf(view, new List(), { rows: () => [] }, { width: 80, height: 5 })
    return withoutStyle(rows[1].replaceAll('\x1b[4m', '[').replaceAll('\x1b[24m', ']')).trim()
  }
  t.equal(rowFor('Web › api', 'pi wb'), '> [W]e[b] › a[p][i]')
  t.equal(rowFor('🚀 Cafe\u0301 é', 'fe'), '> 🚀 Ca[f][e\u0301] é')
  t.equal(rowFor('Straße Łódź', 'STRASSE lod'), '> [S][t][r][a][ß][e] [Ł][ó][d]ź')
})

t.test('a name is found however search would find it', async (t) => {
  const entries = ['Straße', 'Łódź', 'ＦＡＩＬ', 'ΟΔΟΣ'].map((label) => ({ label }))
  const found = (query) => new Search(entries).find(query, all).whole.map(({ label }) => label)
  t.same(['strasse', 'lodz', 'fail', 'οδος'].flatMap(found), ['Straße', 'Łódź', 'ＦＡＩＬ', 'ΟΔΟΣ'])
})

t.test('a layout is drawn with its ratios', async (t) => {
  const second = { direction: 'down', ratio: 0.5, first: { paneId: 'b' }, second: { paneId: 'c' } }
  const layout = { direction: 'right', ratio: 0.3, first: { paneId: 'a' }, second }
  const panes = Object.entries({ a: 'vim', b: '漢字漢字漢字', c: 'top' }).map(([id, label]) => ({
    id,
    label,
  }))
  t.same(sketch({ layout, panes, paneId: 'a' }, { width: 17, height: 5 }), [
    '┌────┬──────────┐',
    '│*vim│漢字漢字… │',
    '│    ├──────────┤',
    '│    │top       │',
    '└────┴──────────┘',
  ])
})

t.test('a message wraps at spaces, and an indented line stays under its heading', async (t) => {
  t.same(wrapWords('Add the command /home/me/bin now', 28), ['Add the command /home/me/bin', 'now'])
  t.same(wrapWords('  fix: retrace restore --cwd DIR', 24), ['  fix: retrace restore', '    --cwd DIR'])
  const keepsAll = fc.property(text, size, (line, { width }) => {
    const shown = `  ${printable(line)}`
    const rows = wrapWords(shown, width)
    return (
      rows.every((row) => widthOf(row) <= width) &&
      rows.join('').replaceAll(' ', '') === shown.replaceAll(' ', '')
    )
  })
  t.doesNotThrow(() => fc.assert(keepsAll, { seed: 1 }))
})
