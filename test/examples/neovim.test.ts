import { readFileSync, writeFileSync } from 'node:fs'
import t from 'tap'
import { until } from '../support/until.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { neovimProject, servedProject, withNeovim } from './neovim.js'

serveInProcess(t)

t.test('text, tabs and splits are back after kill -9, time and again', withNeovim, async (t) => {
  const { start, stored, file } = neovimProject(t)
  writeFileSync(file('notes.txt'), 'saved\n')
  writeFileSync(file('a | b %.txt'), 'clean\n')
  const first = start()
  first.type(':edit notes.txt<CR>A and typed<Esc>:tabedit a\\ \\|\\ b\\ \\%.txt<CR>:vnew<CR>')
  first.type('inaïve 日本語 🙂<CR>"\\<C-V>000<CR>')
  const unnamed = 'naïve 日本語 🙂\n"\\\0\n'
  await stored(['saved and typed', unnamed], ['notes.txt', '[No Name]'])
  await first.kill()

  const second = start()
  await second.shows([['notes.txt: saved and typed'], [`: ${unnamed}`, 'a | b %.txt: clean']], 'all is back')
  t.has(await second.look(), { current: 2, split: 'row' })
  t.equal((await second.look()).unsaved.length, 2, 'and still unsaved')
  t.equal(readFileSync(file('notes.txt'), 'utf8'), 'saved\n', 'the file is untouched')
  second.type('gtA twice<Esc>')
  await stored(['saved and typed twice', unnamed], ['notes.txt', '[No Name]'])
  await second.kill()

  await start().shows(
    [['notes.txt: saved and typed twice'], [`: ${unnamed}`, 'a | b %.txt: clean']],
    'once each',
  )
})

t.test('a closed tab stays closed, and a written buffer has no draft', withNeovim, async (t) => {
  const { start, stored, file, retrace } = await servedProject(t)
  const first = start()
  first.type(':edit kept<CR>itext<Esc>:tabedit closed<CR>')
  await stored(['text'], ['kept', 'closed'])
  first.type(':tabclose<CR>:write<CR>')
  await stored([], ['kept'])
  await first.kill()
  writeFileSync(file('kept'), 'newer\n')

  const second = start()
  await second.shows([['kept: newer']], 'only the open tab, with the file as it is')
  t.same((await second.look()).unsaved, [])
  t.has(await retrace.get('/v1/partitions/app:nvim/closed'), { items: [{ kind: 'tab', label: 'closed' }] })
})

t.test(
  'quitting keeps the tabs and drops what was discarded; a signal drops nothing',
  withNeovim,
  async (t) => {
    const { start, stored, workspace } = await servedProject(t)
    const first = start()
    // As with a plugin that takes its time to exit, timers still fire after the signal.
    first.type(':autocmd VimLeave * lua vim.wait(700)<CR>')
    first.type(':edit one<CR>iunsaved<Esc>:qall<CR><CR>')
    await stored(['unsaved'], ['one'])
    await first.kill('SIGTERM')

    const second = start()
    await second.shows([['one: unsaved']], 'a refused quit and a signal discard nothing')
    second.type(':tabedit two<CR>:qall!<CR>')
    await second.exited
    t.same((await workspace()).documents, [])
    await start().shows([['one: '], ['two: ']], 'even the tab of the last moment')
  },
)

t.test('a Neovim started on a file takes only its draft, and leaves no tab', withNeovim, async (t) => {
  const { start, stored } = await servedProject(t)
  const first = start(['-n'])
  first.type(':edit one<CR>i1<Esc>:tabedit two<CR>i2<Esc>')
  await stored(['1', '2'], ['one', 'two'])
  await first.kill()

  const visitor = start(['two'])
  await visitor.shows([['two: 2']], 'its draft, and no other tab')
  await stored(['1', '2'], ['one', 'two', 'two'])
  visitor.type(':wq<CR>')
  await visitor.exited
  await start().shows([['one: 1'], ['two: 2']], 'the rest has waited')
})

t.test('a draft does not cover a file that has changed since', withNeovim, async (t) => {
  const { start, stored, file } = await servedProject(t)
  const first = start()
  first.type(':edit notes<CR>idraft')
  await stored(['draft'], ['notes'])
  await first.kill()
  writeFileSync(file('notes'), 'newer\n')

  const second = start()
  await second.shows([[': draft']], 'it has a buffer of its own')
  t.match((await second.look()).messages, /notes has changed, so its draft is in buffer \d/)
})

t.test('typing goes on while the server is frozen, killed or missing', withNeovim, async (t) => {
  const { start, stored, retrace } = neovimProject(t)
  const neovim = start()
  neovim.type('ia')
  await stored(['a'])
  const server = await retrace.pid()
  process.kill(server, 'SIGSTOP')
  try {
    // Keys keep coming for longer than the plugin takes to send a write, which then hangs.
    for (let text = 'ab'; text.length <= 60; text += 'b') {
      neovim.type('b')
      await new Promise((resolve) => setTimeout(resolve, 15))
      await until(async () => (await neovim.look()).unsaved[0] === `: ${text}`)
    }
  } finally {
    process.kill(server, 'SIGKILL')
  }
  await stored(['a'.padEnd(60, 'b')])

  const alone = start([], 'no-such-program', { RETRACE_HOME: '/nonexistent' })
  await until(async () => /not saving: no-such-program is not a command/.test((await alone.look()).messages))
  alone.type('itext')
  await alone.shows([[': text']], 'the warning takes no key')
})

t.test('a buffer that is too large is reported, and holds up no other', withNeovim, async (t) => {
  const { start, stored } = await servedProject(t)
  const neovim = start(['-n'])
  const fill = (count) => `:call setline(1, repeat([repeat('x', 1023)], ${count}))<CR>`
  neovim.type(`${fill(10_241)}:new<CR>${fill(1000)}:new<CR>ismall<Esc>`)
  await stored(['small', Array(1000).fill('x'.repeat(1023)).join('\n')])
  t.match((await neovim.look()).messages, 'buffer 1 is too large to keep')
})
