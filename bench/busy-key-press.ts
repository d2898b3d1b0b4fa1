import { once } from 'node:events'
import { get } from 'node:http'
import { contender } from './key-press.js'
import { addPast } from './past.js'
import { median, ms, ratioRow, withTeardown } from './support.js'

const closed = 5000
const presses = 30

/** Asks for the list again and again, and throws it away unread. Returns what stops that. */
function keepListing({ retrace }, path) {
  let isWanted = true
  const listing = (async () => {
    while (isWanted) {
      const [response] = await once(get({ socketPath: retrace.locations.socket, path }), 'response')
      if (response.statusCode !== 200) throw new Error(`${path} answered ${response.statusCode}.`)
      await once(response.resume(), 'end')
    }
  })()
  return () => {
    isWanted = false
    return listing
  }
}

/** Quiet presses take turns with presses during each list. */
export const busyKeyPress = () =>
  withTeardown(async (t) => {
    const { scene, times, press } = await contender(t, 'BSpace')
    await addPast(scene, { closed })
    const lists = { "the picker's places": '/v1/places', 'the closed list': `${scene.base}/closed` }
    const turns = [undefined, ...Object.values(lists)]
    for (let count = 0; count < presses; count++) {
      for (const path of turns) {
        const stop = path && keepListing(scene, path)
        await press().finally(stop)
      }
    }
    const [quiet, ...busy] = turns.map((_, turn) => times.filter((_, index) => index % turns.length === turn))
    return Object.keys(lists).map((name, index) => {
      const measure = `Key press to redraw while ${name} of ${closed} is served, against a quiet one`
      const row = ratioRow(measure, median(busy[index]), median(quiet), 2)
      return { ...row, result: `${row.result}; the slowest ${ms(Math.max(...busy[index]))}` }
    })
  })
