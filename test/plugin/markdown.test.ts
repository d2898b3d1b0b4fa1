import fc from 'fast-check'
import t from 'tap'
import { widthOf } from '../../common/width.js'
import { markdownRows } from '../../plugin/present/text/markdown.js'
import { marked, painted, plainRows, textOf } from '../../plugin/present/text/rows.js'

const shown = (text, width) => markdownRows(text, width).map((row) => textOf(row).trimEnd())

t.test('lists hang, code keeps its spaces, and a link keeps its target', async (t) => {
  const text =
    '## Plan\n\n1. Read **the** `a<b>` & [docs](https://x.org) first\n   - [x] done\n\n```js\nif (a)\n\treturn "a long line of code"\n```'
  t.same(shown(text, 26), [
    'Plan',
    '',
    '1. Read the `a<b>` & docs',
    '   (https://x.org) first',
    '   • [x] done',
    '',
    '│ if (a)',
    '│     return "a long line',
    '┊ of code"',
  ])
})

t.test('a table keeps its columns, wraps its cells, and then becomes fields', async (t) => {
  const table = '| Name | Count |\n| --- | --: |\n| 漢字 and more words | 7 |'
  t.same(shown(table, 40), [
    'Name                │ Count',
    '────────────────────┼──────',
    '漢字 and more words │     7',
  ])
  t.same(shown(table, 18).slice(2), ['漢字 and   │     7', 'more words │'])
  t.same(shown(table, 14), ['Name: 漢字 and', 'more words', 'Count: 7'])
})

t.test('no character is lost that may be meant', async (t) => {
  const texts = [
    '2*3*4',
    '5*x + 3*y',
    '2**3**4',
    'src/**/*.ts and lib/**/*.js',
    '**/a/**',
    '__init__',
    'list[0](x)',
    'a\\.b',
    '7. a\n3. b',
  ]
  for (const text of [...texts, '| a |\n| - |\n| b | c |']) t.equal(shown(text, 80).join('\n'), text)
})

t.test('a match is marked across styles', async (t) => {
  const [row] = markdownRows('re **try** it', 80)
  t.same(
    marked(row, /e tr/g, 'inverse')
      .filter(({ styles }) => styles.includes('inverse'))
      .map(({ text }) => text),
    ['e ', 'tr'],
  )
})

const marks = [
  '**',
  '_',
  '`',
  '```\n',
  '\n',
  '\n\n',
  '- ',
  '1. ',
  '> ',
  '# ',
  '| a | b |\n|-|-|\n',
  '|',
  '[a](',
  ')',
  '<b>',
  '    ',
]
const hostile = ['\x1b[2J', '\x9b', '\r', '\t', '\u202e', '&#27;', '\\']
const text = fc
  .array(fc.constantFrom(...marks, ...hostile, 'word ', 'a'.repeat(30), '漢', '🚀', 'e\u0301'), {
    maxLength: 60,
    size: 'max',
  })
  .map((parts) => parts.join(''))

t.test('whatever the text, its rows fit and hold no foreign code', async (t) => {
  const fits = fc.property(text, fc.integer({ min: 4, max: 120 }), (text, width) =>
    [...markdownRows(text, width), ...plainRows(text, width, 'at the edge')]
      // eslint-disable-next-line no-control-regex
      .map((row) => painted(row).replace(/\x1b\[\d+m/g, ''))
      .every((row) => widthOf(row) <= width && !/[\p{Cc}\u202e]/u.test(row)),
  )
  t.doesNotThrow(() => fc.assert(fits, { seed: 1, numRuns: 500 }))
})

t.test('text that is built to knot the parser is shown as it is', async (t) => {
  for (const knot of ['> '.repeat(5000), '*a '.repeat(20_000), '['.repeat(20_000), '- '.repeat(5000)])
    t.match(shown(`${knot}end`, 80).slice(-3).join(''), /end$/)
})
