import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { packageRoot } from '../../../common/release.js'
import { decode } from '../../../server/store/format.js'
import { recordsFormat, savesFormat } from '../../../server/store/formats.js'
import { recordsInFormat1, savesInFormat1 } from '../../../server/store/to-format-1.js'

const folder = join(packageRoot, 'test/fixtures/stores/format-1/data/partitions')
const textsOf = (name) =>
  readdirSync(folder)
    .map((uid) => join(folder, uid, name))
    .filter(existsSync)
    .map((file) => readFileSync(file, 'utf8'))
const parsed = (text) => ({ ...JSON.parse(text), checksum: undefined })

t.test('what 0.2.0 wrote goes back to it as it was', async (t) => {
  for (const text of textsOf('records.json'))
    t.strictSame(parsed(recordsInFormat1(decode(recordsFormat, 'records', text).data)), parsed(text))
  for (const text of textsOf('saves.json'))
    t.strictSame(parsed(savesInFormat1(decode(savesFormat, 'saves', text).data)), parsed(text))
})

t.test(
  'arguments that may differ from those that ran are marked so that 0.2.0 does not run them',
  async (t) => {
    const all = textsOf('records.json').map((text) => decode(recordsFormat, 'records', text).data)
    const records = all.find(({ kind }) => kind === 'herdr')
    for (const flaw of ['inexact']) {
      const program = { name: 'less', argv: ['less', 'a'], [flaw]: true }
      Object.assign(records.workspaces[0].tabs[0].panes[0], { program, interrupted: { program } })
      t.has(parsed(recordsInFormat1(records)).workspaces[0].tabs[0].panes[0], {
        program: { partial: true },
        interrupted: { program: { partial: true } },
      })
    }
  },
)
