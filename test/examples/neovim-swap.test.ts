import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, utimesSync, writeFileSync } from 'node:fs'
import t from 'tap'
import { signal, untilGone } from '../support/herdr/processes.js'
import { until } from '../support/until.js'
import { neovimProject, withNeovim } from './neovim.js'

/** A user who answers Neovim's question about a swap file with "read-only". From 0.10 on, Neovim answers some itself. */
const answerReadOnly = [
  'silent! autocmd! nvim_swapfile',
  'silent! autocmd! nvim.swapfile',
  "autocmd SwapExists * if v:swapchoice == '' | let v:swapchoice = 'o' | endif",
].flatMap((command) => ['-c', command])

/** Another Neovim has `notes` open. Its parent never collects it, so its pid stays taken once it is killed. */
async function createScene(t, ...commands) {
  const { start, file, retrace } = neovimProject(t)
  writeFileSync(file('notes'), 'text\n')
  const tell = `call writefile([json_encode([getpid(), swapname('%')])], '../other.json')`
  const args = ['--headless', '--clean', 'notes', ...[...commands, tell].flatMap((each) => ['-c', each])]
  const parent = spawn('sh', ['-c', 'nvim "$@" & exec sleep 600', 'sh', ...args], {
    cwd: file('.'),
    env: retrace.env,
    stdio: 'ignore',
    detached: true,
  })
  t.teardown(() => (signal(-parent.pid, 'SIGKILL'), once(parent, 'exit')))
  const [pid, swap] = await until(async () => JSON.parse(readFileSync(file('../other.json'), 'utf8')))

  async function asks() {
    const { look } = start(answerReadOnly)
    await look('edit notes')
    return (await look('echo &readonly')).printed.trim() === '1'
  }
  function kill() {
    signal(pid, 'SIGKILL')
    return untilGone([pid])
  }
  return { swap, asks, kill }
}

t.test(
  'the swap file of a Neovim that has only just been killed raises no question',
  withNeovim,
  async (t) => {
    const { asks, kill } = await createScene(t)
    await kill()
    t.equal(await asks(), false)
  },
)

t.test('nor does one from before the last boot, whose pid is in use again', withNeovim, async (t) => {
  const { asks, swap } = await createScene(t)
  utimesSync(swap, 1, 1)
  t.equal(await asks(), false)
})

t.test("a running Neovim's swap file does", withNeovim, async (t) => {
  const { asks } = await createScene(t)
  t.equal(await asks(), true)
})

t.test('and so does one with unsaved text that retrace does not have', withNeovim, async (t) => {
  const { asks, kill } = await createScene(t, 'normal! Aunsaved', 'preserve')
  await kill()
  t.equal(await asks(), true)
})
