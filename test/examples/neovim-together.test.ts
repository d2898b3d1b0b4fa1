import t from 'tap'
import { until } from '../support/until.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { neovimProject, servedProject, withNeovim } from './neovim.js'

serveInProcess(t)

t.test("two Neovims on one file keep each other's text", withNeovim, async (t) => {
  const { start, stored } = await servedProject(t)
  const one = start(['-n'])
  one.type(':edit notes<CR>ione<Esc>')
  await stored(['one'], ['notes'])
  const two = start(['-n'])
  two.type(':edit notes<CR>itwo<Esc>')
  await stored(['one', 'two'], ['notes', 'notes'])
  await two.shows([['notes: two']], 'the second takes nothing from the first, which is alive')
  one.type('A!<Esc>')
  two.type('A?<Esc>')
  await stored(['one!', 'two?'])
  await Promise.all([one.kill(), two.kill()])

  await start().shows([['notes: one!'], [': two?']], 'both texts are back')
})

t.test("one that writes and quits leaves the other's draft", withNeovim, async (t) => {
  const { start, stored } = await servedProject(t)
  const [one, two] = [start(['-n']), start(['-n', 'notes'])]
  one.type(':edit notes<CR>ione<Esc>')
  two.type('itwo<Esc>')
  await stored(['one', 'two'])
  two.type(':wq<CR>')
  await Promise.all([two.exited, one.kill()])

  await start().shows([[': one']], 'beside the file, not over it')
})

t.test('of two that start at once, one inherits', withNeovim, async (t) => {
  const { start, stored, retrace } = neovimProject(t)
  const first = start()
  first.type('iorphan<Esc>')
  await stored(['orphan'], ['[No Name]'])
  await first.kill()
  // Both then wait for the same new server.
  await retrace.stop()

  const heirs = [start(), start()]
  heirs.forEach((heir, index) => heir.type(`:new<CR>i${index}<Esc>`))
  await stored(['orphan', '0', '1'])
  const unsaved = async () =>
    (await Promise.all(heirs.map(({ look }) => look()))).flatMap((seen) => seen.unsaved)
  await until(async () => (await unsaved()).includes(': orphan'))
  t.same((await unsaved()).sort(), [': 0', ': 1', ': orphan'])
})

t.test('a Neovim whose entry was taken stores its text anew', withNeovim, async (t) => {
  const { start, stored, workspace, edit } = await servedProject(t)
  const neovim = start()
  neovim.type('imine')
  await stored(['mine'])
  const [{ key }] = (await workspace()).documents
  await edit({ documents: [{ key, draft: 'theirs', data: { owner: '/another' } }] })

  // The answer to an unrelated edit has a revision that covers the other's change.
  neovim.type('<Esc>:tabedit other<CR>')
  await until(async () => (await workspace()).tabs.length === 2)
  neovim.type('gtA still')
  await stored(['theirs', 'mine still'])

  const mine = (await workspace()).documents.find(({ draft }) => draft === 'mine still')
  await edit({ documents: [{ key: mine.key, draft: 'theirs too', data: { owner: '/another' } }] })
  neovim.type('!')
  await stored(['theirs', 'theirs too', 'mine still!'])
  t.equal((await workspace()).documents.find(({ key }) => key === mine.key).draft, 'theirs too')
})
