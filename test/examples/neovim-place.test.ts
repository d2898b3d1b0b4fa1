import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import t from 'tap'
import { until } from '../support/until.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { lines, servedProject, withNeovim } from './neovim.js'

serveInProcess(t)

/** Two tab pages, uneven splits, scrolled views, a hidden buffer and local directories. */
async function workedIn(t) {
  const project = await servedProject(t)
  const { start, file, holds } = project
  mkdirSync(file('lib'))
  for (const name of ['a', 'b', 'c', 'd', 'hidden']) writeFileSync(file(name), lines(name, 200))
  const first = start()
  first.type(':edit hidden<CR>77G:edit a<CR>120Gzt3j4l:vsplit b<CR>:vertical resize 25<CR>60Gzb')
  first.type(':split c<CR>:resize 5<CR>:lcd lib<CR>9G:wincmd l<CR>:tabedit d<CR>:tcd lib<CR>150GgT')
  await until(async () => (await first.look()).place.tabs.length === 2 && (await first.look()).current === 1)
  const { place } = await first.look()
  await holds(/"lnum":150/)
  return { ...project, first, place }
}

t.test('sizes, cursors, scrolling, hidden buffers and directories come back', withNeovim, async (t) => {
  const { start, first, place } = await workedIn(t)
  t.match(place.tabs[0].windows, [
    { name: 'c', width: 25, height: 5, cwd: /lib$/ },
    { name: 'b' },
    { name: 'a', cursor: [123, 4], topline: 120 },
  ])
  await first.kill()
  const second = start()
  await second.hasPlace(place, 'after a kill')
  t.equal((await second.look()).messages, '')
  second.type(':qall<CR>')
  await second.exited
  const third = start()
  await third.hasPlace(place, 'after quitting')
  third.type(':buffer hidden<CR>')
  await until(async () => (await third.look()).place.tabs[0].windows[2].cursor[0] === 77)
})

t.test(
  'a smaller screen and files that have gone or changed give what is left, and one message',
  withNeovim,
  async (t) => {
    const { start, first, file } = await workedIn(t)
    await first.kill()
    rmSync(file('d'))
    writeFileSync(file('a'), 'short\n')
    const second = start(['--cmd', 'set columns=60 lines=8 winheight=3 winminheight=3'])
    await until(async () => (await second.look()).said.length > 0)
    const { place, said } = await second.look()
    t.same(said, ['gone: d; changed since: a; no room for 1 window'])
    t.match(place.tabs, {
      length: 1,
      0: {
        windows: [
          { name: 'c', width: 19 },
          { name: 'a', cursor: [1, 4] },
        ],
      },
    })
    t.same(place.listed, ['a', 'b', 'c', 'hidden'])
    t.notOk(existsSync(file('d')))
  },
)

t.test('sizes follow a screen that grows after the start', withNeovim, async (t) => {
  const { start, first, place } = await workedIn(t)
  await first.kill()
  const second = start(['--cmd', 'set columns=50 lines=14'])
  await until(async () => (await second.look()).place.tabs.length === 2)
  second.type(':set columns=80 lines=24<CR>')
  await until(async () => (await second.look()).place.tabs[0].windows[0].width === 25)
  t.same((await second.look()).place.tabs[0], place.tabs[0])
})

t.test("terminals, plugins' windows and commit messages are left out", withNeovim, async (t) => {
  const { start, stored, file, workspace } = await servedProject(t)
  mkdirSync(file('.git'))
  const first = start()
  first.type(':edit .git/COMMIT_EDITMSG<CR>imessage<Esc>:vnew<CR>:setlocal buftype=nofile<CR>itree<Esc>')
  first.type(':split<CR>:terminal<CR>:help<CR>:topleft split notes<CR>itext<Esc>')
  await stored(['text'], ['notes'])
  t.same(
    (await workspace()).documents.map(({ path }) => path),
    [file('notes')],
  )
  await first.kill()
  await start().shows([['notes: text']], 'only the file')
})

t.test("an older plugin's tabs and drafts come back, with one message", withNeovim, async (t) => {
  const { start, retrace, file, edit, stored } = await servedProject(t)
  await retrace.send('PUT', '/v1/partitions/app:nvim')
  await retrace.post('/v1/partitions/app:nvim/workspaces', { key: file(''), label: 'old' })
  writeFileSync(file('a'), 'saved\n')
  const owner = '/tmp/none/0'
  const layout = { split: 'row', children: [{ pane: 't/0' }, { pane: 't/1' }] }
  await edit({
    tabs: [{ key: 't', data: { owner, layout, current: true } }],
    panes: [{ path: file('a') }, { document: 'd' }].map((data, index) => ({
      key: `t/${index}`,
      parentKey: 't',
      data,
    })),
    documents: [{ key: 'd', draft: 'unsaved', data: { owner, version: 'absent' } }],
  })
  const neovim = start()
  await neovim.shows([['a: saved', ': unsaved']], 'its layout and its text')
  t.same((await neovim.look()).said, ['an older plugin kept no cursors or sizes'])
  await stored(['unsaved'], ['a'])
})

t.test('a draft whose file has gone is kept, and makes no file', withNeovim, async (t) => {
  const { start, stored, file } = await servedProject(t)
  writeFileSync(file('notes'), 'saved\n')
  const first = start()
  first.type(':edit notes<CR>A more<Esc>')
  await stored(['saved more'], ['notes'])
  await first.kill()
  rmSync(file('notes'))
  const second = start()
  await second.shows([[': saved more']], 'in a buffer of its own')
  t.match((await second.look()).said, [/^notes has gone, so its draft is in buffer \d$/])
  t.notOk(existsSync(file('notes')))
})

t.test('a session is not doubled, and a draft that it wipes is put back', withNeovim, async (t) => {
  const { start, stored, file } = await servedProject(t)
  for (const name of ['a', 'b']) writeFileSync(file(name), `${name}\n`)
  const first = start()
  first.type(':edit a<CR>:tabedit b<CR>:mksession ../session.vim<CR>A!<Esc>:preserve<CR>')
  await stored(['b!'], ['a', 'b'])
  await first.kill()

  const second = start(['--cmd', 'autocmd VimEnter * ++nested source ../session.vim'])
  await second.shows([['a: a'], ['b: b!']], 'the session, and the draft in it')
  await stored(['b!'], ['a', 'b'])
  second.type(':silent %bwipeout! | source ../session.vim | let g:mark = 1<CR>')
  await until(async () => (await second.look()).mark === 1)
  await second.shows([['a: a'], ['b: b!']], 'also after a later load')
  await stored(['b!'], ['a', 'b'])
})

t.test(':Retrace, :checkhealth and :help', withNeovim, async (t) => {
  const { start, stored, workspace } = await servedProject(t)
  const first = start(['-n'])
  first.type(':edit one<CR>i1<Esc>')
  await stored(['1'], ['one'])
  await first.kill()

  const visitor = start(['-n', 'other'])
  await stored(['1'], ['one', 'other'])
  visitor.type(':Retrace restore<CR>')
  await visitor.shows([['other: '], ['one: 1']], 'restore takes what a start with a file has left')
  const printed = async (command) => (await visitor.look(command)).printed
  await until(async () =>
    /Keeping 2 tab pages, 2 files and 1 draft for ~\/my prøject, in no herdr pane/.test(
      await printed('Retrace'),
    ),
  )

  await printed('checkhealth retrace')
  await until(async () =>
    /OK.*retrace \d\S+ answers on[^]*OK.*Keeping/.test(String((await visitor.look()).tabs)),
  )
  await printed('help :Retrace-stop')
  t.match(String((await visitor.look()).tabs), 'retrace.txt: *retrace.txt*')
  t.match(await printed('Retrace stop'), 'Nothing more is kept')
  visitor.type(':new<CR>isecret<Esc>:qall!<CR>')
  await visitor.exited
  t.same(
    (await workspace()).documents.flatMap(({ draft }) => draft ?? []),
    ['1'],
  )
})
