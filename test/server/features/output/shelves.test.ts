import { statSync } from 'node:fs'
import fc from 'fast-check'
import t from 'tap'
import { DiskShelf } from '../../../../server/features/output/disk-shelf.js'
import { MemoryShelf } from '../../../../server/features/output/memory-shelf.js'
import { searchFilesIn } from '../../../../server/search/search-file.js'
import { createHome } from '../../../support/home.js'
import { queryOf } from '../../../support/search.js'

const paneOf = (paneId) => ({ uid: 'u', paneId })
const numbered = (name, count) => Array.from({ length: count }, (_, index) => `${name} ${index}`)

const shelves = {
  memory: (_t, mostBytes?) => ({ shelf: new MemoryShelf(() => mostBytes ?? Infinity) }),
  disk(t, mostBytes?) {
    const home = createHome(t)
    const file = searchFilesIn(home.path).output
    const shelf = new DiskShelf(file, () => mostBytes ?? Infinity)
    home.onTeardown(() => shelf.close().then(() => file.close()))
    return { shelf, file }
  },
}

for (const [name, open] of Object.entries(shelves)) {
  t.test(`${name}: a pane has the last 5,000 lines of its changes`, async (t) => {
    const { shelf } = open(t)
    const change = fc.record({
      dropped: fc.nat(60),
      count: fc.constantFrom(0, 1, 30, 450),
      isWritten: fc.boolean(),
    })
    let panes = 0
    const holds = async (changes) => {
      const [pane, expected] = [paneOf(`p${panes++}`), []]
      for (const [at, { dropped, count, isWritten }] of changes.entries()) {
        const lines = numbered(`change${at}`, count)
        shelf.change(pane, { dropped, lines, at })
        expected.splice(Math.max(0, expected.length - dropped), dropped, ...lines)
        if (isWritten) await shelf.write?.()
      }
      return String((await shelf.lines(pane, 5000)).map(({ text }) => text)) === String(expected)
    }
    await fc.assert(fc.asyncProperty(fc.array(change, { maxLength: 8 }), holds), { seed: 17, numRuns: 25 })
    for (const at of [1000, 2000]) {
      shelf.change(paneOf('long'), { dropped: 0, lines: numbered(`part${at / 1000}`, 3000), at })
      await shelf.write?.()
    }
    const lines = await shelf.lines(paneOf('long'), 9000)
    t.same([lines.length, lines[0].text, lines.at(-1).text], [5000, 'part1 1000', 'part2 2999'])
    t.same([lines[0].at < 2000, lines.at(-1).at >= 2000], [true, true])
  })

  t.test(`${name}: hits are lines, newest first, a few of each pane, with the lines around`, async (t) => {
    const { shelf } = open(t)
    shelf.change(paneOf('old'), { dropped: 0, lines: ['one', 'FAIL login'], at: 10 })
    shelf.change(paneOf('old'), { dropped: 0, lines: ['logout', 'two', 'three'], at: 20 })
    shelf.change(paneOf('noisy'), { dropped: 0, lines: [...numbered('FAIL', 300), 'FAIL 299'], at: 30 })
    const search = (q, more?) => shelf.search(queryOf(q, more))
    t.same(
      (await search('fail')).map(({ snippet }) => snippet),
      ['FAIL 299', 'FAIL 298', 'FAIL 297', 'FAIL 296', 'FAIL 295', 'FAIL login'],
    )
    t.match(await search('fail', { until: 29, context: 2 }), [
      { paneId: 'old', at: 10, context: ['one', 'FAIL login', 'logout', 'two'], contextIndex: 1 },
    ])
    t.same(await search('login', { since: 11 }), [])
    t.same(await search('fail logout'), [], 'all words are in one line')
  })

  t.test(`${name}: beyond its size, the panes that changed longest ago go first`, async (t) => {
    const { shelf, file } = open(t, 1_000_000)
    for (let at = 0; at < 12; at++) {
      shelf.change(paneOf(`p${at}`), { dropped: 0, lines: numbered(`${at} ${'text '.repeat(25)}`, 1000), at })
      await shelf.write?.()
    }
    const counts = await Promise.all(
      [0, 3, 11].map(async (at) => (await shelf.lines(paneOf(`p${at}`), 5000)).length),
    )
    t.same(counts, [0, 0, 1000])
    await shelf.keepOnly(() => true, true)
    if (file) t.ok(statSync(file.path).size <= 1_000_000)
  })
}
