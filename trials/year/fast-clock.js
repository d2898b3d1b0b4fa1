// Loaded into a server with `--import`, this puts its clocks ahead by the milliseconds in the file CLOCK_OFFSET_FILE.
import { openSync, readSync } from 'node:fs'

const file = openSync(process.env.CLOCK_OFFSET_FILE, 'r')
const offset = new Float64Array(1)

for (const clock of [Date, performance]) {
  const realNow = clock.now.bind(clock)
  clock.now = () => {
    readSync(file, offset, 0, offset.byteLength, 0)
    return realNow() + offset[0]
  }
}
