import fc from 'fast-check'
import t from 'tap'
import { gapMark, reopenMark } from '../../../../common/output-marks.js'
import { Scrollback } from '../../../../server/features/output/scrollback.js'

const screenRows = 10
const numbered = (name, count, from = 1) =>
  Array.from({ length: count }, (_, index) => `${name} ${from + index}`)

/** Reads a terminal's lines as the reader does, and gives the output so far. */
function follow(stored = []) {
  const scrollback = new Scrollback(stored)
  const output = [...stored]
  let scrolled
  return (terminal, { isAtPrompt = false, counts = true } = {}) => {
    const now = counts ? Math.max(0, terminal.length - screenRows) : scrolled
    const newRows = Math.max(0, now - (scrolled ?? 0))
    const readOf = (rows) => {
      const isCut = terminal.length > rows
      const oldRows = scrolled === undefined ? Infinity : rows - newRows
      return { lines: terminal.slice(-rows).slice(+isCut), isCut, screenRows, oldRows, isAtPrompt }
    }
    const first = readOf(Math.min(1000, newRows + screenRows + 20))
    const { dropped, lines } = scrollback.take(scrollback.fits(first) ? first : readOf(1000))
    scrolled = now
    output.splice(output.length - dropped, dropped, ...lines)
    return [...output]
  }
}

const atPrompt = { isAtPrompt: true }

t.test(
  'whatever is printed or redrawn on screen between reads, the output equals the terminal',
  async (t) => {
    const line = fc.constantFrom('', 'ok', 'ok', 'FAIL', 'a', 'b')
    const step = fc.record({
      erased: fc.nat(screenRows - 1),
      printed: fc.array(line, { maxLength: 120 }),
      repeats: fc.nat(3),
    })
    const follows = (steps) => {
      const read = follow()
      const terminal = ['$ run']
      let highest = 0
      return steps.every(({ erased, printed, repeats }) => {
        // A cursor cannot go back above the screen.
        terminal.length = Math.max(1, terminal.length - erased, highest - screenRows)
        for (let round = 0; round <= repeats; round++) terminal.push(...printed)
        while (terminal.length < highest) terminal.push('filler')
        terminal.push('status')
        highest = terminal.length
        return String(read(terminal)) === String(terminal)
      })
    }
    t.doesNotThrow(() =>
      fc.assert(fc.property(fc.array(step, { maxLength: 12 }), follows), { seed: 17, numRuns: 300 }),
    )
  },
)

t.test('a gap is marked where output outran the reader, also once the scrollback is full', async (t) => {
  for (const counts of [true, false]) {
    const read = follow()
    read(numbered('line', 50))
    t.same(read(numbered('line', 600), { counts }), numbered('line', 600))
    t.same(read(numbered('line', 3000), { counts }), [
      ...numbered('line', 600),
      gapMark,
      ...numbered('line', 999, 2002),
    ])
  }
})

t.test('a prompt that comes again is no sign that nothing is new', async (t) => {
  const read = follow()
  read(['$'], atPrompt)
  // herdr's count can be older than the read.
  const terminal = ['$ seq', ...numbered('line', 300), '$']
  t.same(read(terminal, { isAtPrompt: true, counts: false }), terminal)
})

t.test('a full-screen program leaves its last frame while it runs, and nothing afterwards', async (t) => {
  for (const earlier of [3, 300]) {
    const read = follow()
    const shell = numbered('out', earlier)
    read([...shell, '$'], atPrompt)
    for (let top = 1; top < 40; top += 2) read(numbered('page', screenRows, top))
    t.same(read(numbered('page', screenRows, 35)), [...shell, ...numbered('page', screenRows, 35)])
    t.same(read([...shell, '$ less', '$'], atPrompt), [...shell, '$ less', '$'])
  }
})

t.test('a full-screen program that is slow to start takes none of the output before it', async (t) => {
  for (const earlier of [1, 300]) {
    const read = follow()
    const [shell, frame] = [['$ test', ...numbered('out', earlier)], numbered('frame', screenRows)]
    read([...shell, '$'], atPrompt)
    read([...shell, '$ claude'])
    read(numbered('first frame', screenRows))
    t.same(read(frame), [...shell, ...frame])
    t.same(read([...shell, '$ claude', '$'], atPrompt), [...shell, '$ claude', '$'])
  }
})

t.test('what was on a screen that the user clears is kept', async (t) => {
  const read = follow()
  const failed = ['$ test', 'FAIL a', 'FAIL b', 'FAIL c', 'FAIL d']
  read([...failed, '$'], atPrompt)
  t.same(read(['$'], atPrompt), [...failed, '$'])
  t.same(read(['$ test', 'ok', '$'], atPrompt), [...failed, '$ test', 'ok', '$'])
})

t.test('an agent that draws its whole history again adds only what has changed', async (t) => {
  const read = follow()
  const history = numbered('said', 200)
  read([...history, 'box'])
  const redrawn = history.with(0, 'new banner').with(150, 'expanded')
  const output = read([...redrawn.with(185, 'folded'), 'box'])
  t.same(
    output.filter((line, index) => output.indexOf(line) !== index),
    [],
  )
  t.ok(output.includes('expanded') && output.includes('folded'))
  t.same(output.slice(-2), ['said 200', 'box'])
})

t.test('a reopened pane does not add the output that it is shown again', async (t) => {
  for (const count of [2, 3000]) {
    const old = [...numbered('out', count), '$']
    for (const shown of [old, old.map((line) => `${line} wrapped`)]) {
      const read = follow(old.slice(-1100))
      read([...shown, reopenMark, '$'], atPrompt)
      t.same(read([...shown, reopenMark, '$ ls', 'a', '$'], atPrompt), [
        ...old.slice(-1100),
        reopenMark,
        '$ ls',
        'a',
        '$',
      ])
    }
  }
})

t.test('a new server goes on from what is stored', async (t) => {
  const read = follow(numbered('out', 40, 61))
  t.same(read(numbered('out', 130), atPrompt), numbered('out', 70, 61))
})
