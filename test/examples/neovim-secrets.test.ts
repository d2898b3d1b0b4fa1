import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import t from 'tap'
import { filesHolding } from '../../trials/usage.js'
import { until } from '../support/until.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { neovimProject, servedProject, withNeovim } from './neovim.js'

serveInProcess(t)

t.test("a buffer's draft leaves the disk with its swap file, and its place stays", withNeovim, async (t) => {
  const { start, stored, file, retrace } = await servedProject(t)
  writeFileSync(file('keys'), 'old\n')
  const first = start()
  first.type(':edit notes<CR>itext<Esc>:split keys<CR>Ahunter2<Esc>:new<CR>ihunter2<Esc>')
  await stored(['text', 'oldhunter2', 'hunter2'])
  // The second form changes the default too.
  first.type(':setlocal noswapfile<CR><C-W>j:set noswapfile<CR>')
  await stored(['text'])
  await until(
    () => filesHolding(retrace.locations.home, 'hunter2').length === 0,
    'the text to leave the disk',
  )
  await first.kill()
  await start().shows([['keys: old', 'notes: text']], 'the file comes back as it is on disk')
})

t.test('with swap files off everywhere, drafts are kept', withNeovim, async (t) => {
  for (const args of [['--cmd', 'set noswapfile'], ['-n']]) {
    const { start, stored, workspace } = await servedProject(t)
    start(args).type(':edit notes<CR>itext<Esc>')
    await stored(['text'])
    t.match((await workspace()).documents, [{ path: /notes$/, draft: 'text' }], args.join(' '))
  }
})

t.test('nothing is kept of the files that password managers and sudoedit open', withNeovim, async (t) => {
  const { start, stored, file, workspace } = await servedProject(t)
  const temporary = (name) => join(dirname(file('')), 'tmp', name)
  const secret = [
    temporary('pass.Kq3vXw9ZbT1aa/Ab3xQz-mail.txt'),
    temporary('passage.Kq3vXw9ZbT1aa/Ab3xQz-mail.txt'),
    temporary('gopass-edit2831177/secret'),
    temporary('3920187745/values.yaml'),
    temporary('4711.credentials.yml'),
    file('../.ansible/tmp/ansible-local-4711k2_x9a/tmpq1w2e3r4.yml'),
    file('bank.gpg'),
    '/var/tmp/hosts.h7Gq2LxP',
    '/var/tmp/nginxh7Gq2LxP.conf',
  ]
  const ordinary = [temporary('shoppinglist.txt'), file('gopass/main.go'), file('20240101/notes')]
  const paths = [...secret, ...ordinary]
  for (const path of paths) mkdirSync(dirname(path), { recursive: true })
  writeFileSync(temporary('4711.credentials.yml'), '', { mode: 0o600 })
  const { look } = start(['-n'])
  for (const path of paths) await look(`edit ${path.replaceAll(' ', '\\ ')} | normal! itext`)
  await stored(ordinary.map(() => 'text'))
  t.same((await workspace()).documents.map(({ path }) => path).sort(), ordinary.sort())
})

t.test('nothing is kept of the files in an ignored folder', withNeovim, async (t) => {
  const { start, stored, file, retrace } = neovimProject(t)
  retrace.configure('ignore_folders = ["**/tax"]')
  mkdirSync(file('tax'))
  writeFileSync(file('tax/linked'), '')
  symlinkSync(file('tax/linked'), file('narwhal-link'))
  const { look } = start()
  await look('edit tax/narwhal.txt | normal! inarwhal')
  await look('split narwhal-link | normal! inarwhal')
  await look('split notes | normal! itext')
  await stored(['text'])
  await look('cd tax | new | normal! inarwhal')
  await look('wincmd p | normal! A more')
  await stored(['text more'])
  t.same(filesHolding(retrace.locations.home, 'narwhal'), [])
})
