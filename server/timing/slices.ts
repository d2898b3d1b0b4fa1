import { setImmediate as nextTurn } from 'node:timers/promises'

/** A key press takes a dozen turns of the event loop, and may wait for one slice in each. */
const sliceMs = 0.5

/** Maps a long list a little at a time, so that the server answers keys meanwhile. */
export async function mapInSlices<Item, Mapped>(
  items: Iterable<Item>,
  map: (item: Item) => Mapped,
): Promise<Mapped[]> {
  const mapped: Mapped[] = []
  let pauseAt = performance.now() + sliceMs
  for (const item of items) {
    mapped.push(map(item))
    if (performance.now() < pauseAt) continue
    await nextTurn()
    pauseAt = performance.now() + sliceMs
  }
  return mapped
}
