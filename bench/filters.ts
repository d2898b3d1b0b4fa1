import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { CommandsTable } from '../server/search/tables/commands.js'
import { createHome } from '../test/support/home.js'
import { retraceIn } from '../test/support/retrace.js'
import { searchIn } from '../test/support/search.js'
import { median, ratioRow, seededPicker, timed, withTeardown } from './support.js'

const rounds = 100
const minuteMs = 60_000

/** One command a minute up to now, in 40 projects of 8 folders. One in 20 fails, and the oldest ran where no other did. */
function fill(path, home, count) {
  const [table, pick, now] = [new CommandsTable(path), seededPicker(), Date.now()]
  const commandAt = (index) => ({
    id: (now - (count - index) * minuteMs) * 1000,
    launch: {
      line: `make target${pick(500)} N=${pick(20)}`,
      cwd: join(home.path, index < 5 ? 'rare' : `p${pick(40)}/d${pick(8)}`),
    },
    ...{ uid: 'u', paneId: `pane_${index >> 7}`, status: +(pick(20) === 0), isNew: true },
  })
  for (let from = 0; from < count; from += 5000)
    table.put(Array.from({ length: 5000 }, (_, index) => commandAt(from + index)))
}

/** Two servers take turns. */
export const filters = () =>
  withTeardown(async (t) => {
    const contenders = []
    for (const count of [200_000, 20_000]) {
      const home = createHome(t)
      const retrace = retraceIn(home)
      mkdirSync(retrace.locations.search, { recursive: true, mode: 0o700 })
      fill(join(retrace.locations.search, 'commands.db'), home, count)
      await retrace.serve()
      contenders.push(searchIn(retrace))
    }
    const asked = {
      'no filter': {},
      'a project': { in: '~/p7' },
      'a folder that was used only long ago': { in: '~/rare' },
      failures: { failed: 'true' },
      "yesterday's failures in a project": { failed: 'true', in: '~/p7', since: '2d', until: '1d' },
    }
    const rows = []
    for (const [name, filter] of Object.entries(asked)) {
      const times = contenders.map(() => [])
      for (let round = 0; round < rounds; round++)
        for (const [index, { search }] of contenders.entries())
          times[index].push(await timed(() => search('', filter)))
      rows.push(
        ratioRow(`No words and ${name}, over 200,000 commands against 20,000`, ...times.map(median), 2),
      )
    }
    return rows
  })
