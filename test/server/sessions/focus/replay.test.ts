import fc from 'fast-check'
import t from 'tap'
import { newsInReplay } from '../../../../server/sessions/focus/replay.js'
import { lettersOf, visitsTo, visitTo } from './visits.js'

const news = (replayed, seen, lastKnown?) =>
  lettersOf(newsInReplay(visitsTo(replayed), visitsTo(seen), lastKnown))

t.test('the news begins after the latest visit to the last known pane', async (t) => {
  t.equal(news('xayabc', 'c', 'a'), 'bc')
  t.equal(news('xa', '', 'a'), '')
})

t.test('a replay that never reaches the last known pane is all news', async (t) => {
  t.equal(news('xyz', 'z', 'a'), 'xyz')
  t.equal(news('xyz', 'z'), 'xyz')
})

t.test('hops between and after the sightings are filled in', async (t) => {
  t.equal(news('abxcy', 'bc', 'a'), 'bxcy')
})

t.test('a return to the last known pane after a sighting is news', async (t) => {
  t.equal(news('abac', 'bc', 'a'), 'bac')
})

t.test('repeated events are one visit', async (t) => {
  t.equal(news('abbcc', 'c', 'a'), 'bc')
})

t.test('a sighting that the replay lacks is kept', async (t) => {
  t.equal(news('', 'bc', 'a'), 'bc')
  t.equal(news('cd', 'bcd', 'a'), 'bcd')
})

t.test('a hop is no later than the next sighting, and a second older than the first look', async (t) => {
  const seen = [visitTo('c', 5000, 'attach'), visitTo('e', 5500, 'last')]
  t.same(newsInReplay(visitsTo('abcdef', 9000), seen, 'a'), [
    visitTo('b', 4000),
    seen[0],
    visitTo('d', 5500),
    seen[1],
    visitTo('f', 9000),
  ])
})

t.test('whatever the replay, every sighting is kept, in order', async (t) => {
  const paneIds = fc.array(fc.constantFrom(...'abcd'))
  const keepsSightings = fc.property(paneIds, paneIds, (replayed, sighted) => {
    const seen = visitsTo(sighted)
    const kept = newsInReplay(visitsTo(replayed), seen, 'a').filter((visit) => seen.includes(visit))
    return kept.length === seen.length && kept.every((visit, index) => visit === seen[index])
  })
  t.doesNotThrow(() => fc.assert(keepsSightings, { seed: 1, numRuns: 500 }))
})
