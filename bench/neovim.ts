import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { packageRoot } from '../common/release.js'
import { lines, neovimProject } from '../test/examples/neovim.js'
import { createHome } from '../test/support/home.js'
import { retraceIn } from '../test/support/retrace.js'
import { until } from '../test/support/until.js'
import { delay, median, ms, ratioRow, withTeardown } from './support.js'

const rounds = 30
const plugin = [
  '--cmd',
  `lua vim.opt.runtimepath:append('${packageRoot}/examples/neovim') require('retrace').setup()`,
]

function moreRow(measure, ours, theirs) {
  const result = `${ms(ours - theirs)} more (${ms(ours)} against ${ms(theirs)})`
  return { measure, result, target: 'at most 5 ms more', met: ours - theirs <= 5 }
}

/** From the start of a headless Neovim until a Lua condition holds in its main loop. */
async function timeUntil({ retrace, file }, args, condition) {
  const check = `lua local t = vim.loop.new_timer() t:start(0, 1, vim.schedule_wrap(function() if ${condition} then io.stdout:write('x') io.stdout:flush() t:stop() end end))`
  const startedAt = performance.now()
  const child = spawn('nvim', ['--headless', '--clean', '-n', ...args, '--cmd', check], {
    cwd: file(''),
    env: retrace.env,
  })
  await once(child.stdout, 'data')
  const time = performance.now() - startedAt
  await delay(100)
  child.kill('SIGKILL')
  await once(child, 'exit')
  return time
}

/** By Neovim's own clock, up to its first screen. */
async function startupTime(project, args) {
  const log = project.file('../startup.log')
  rmSync(log, { force: true })
  await timeUntil(project, [...args, '--startuptime', log], 'vim.v.vim_did_enter == 1')
  return Number(/^([\d.]+) .*NVIM STARTED/m.exec(readFileSync(log, 'utf8'))[1])
}

async function inTurns(ours, theirs) {
  const times = [[], []]
  for (let round = 0; round < rounds; round++)
    for (const [side, run] of [ours, theirs].entries()) times[side].push(await run())
  return times.map(median)
}

async function startRows(t) {
  const project = neovimProject(t)
  const { retrace, start, file, holds } = project
  await retrace.serve()
  const entered = 'vim.v.vim_did_enter == 1'
  const drawn = await inTurns(
    () => startupTime(project, plugin),
    () => startupTime(project, []),
  )
  const bare = await inTurns(
    () => timeUntil(project, plugin, `package.loaded['retrace.keeper']`),
    () => timeUntil(project, [], entered),
  )

  for (let index = 1; index <= 20; index++) writeFileSync(file(`f${index}.js`), lines('const line =', 400))
  const first = start(['-n'])
  for (let index = 1; index <= 20; index++)
    first.type(`:${index > 15 ? (index % 2 ? 'split' : 'vsplit') : 'edit'} f${index}.js<CR>${10 * index}G`)
  first.type(':mksession ../session.vim<CR>')
  await holds(/"lnum":200/)
  await first.kill()
  const isBack = `${entered} and vim.fn.winnr('$') == 6 and #vim.fn.getbufinfo({ buflisted = 1 }) >= 20`
  const restored = await inTurns(
    () => timeUntil(project, plugin, isBack),
    () => timeUntil(project, ['-S', '../session.vim'], isBack),
  )
  return [
    moreRow("Neovim's start with nothing to restore, against no plugin", ...drawn),
    moreRow('The same from outside, until the rest of the plugin has loaded', ...bare),
    ratioRow('Restoring 20 buffers in 6 windows, against nvim -S', ...restored, 1.5),
  ]
}

/** Types in bursts, with pauses in which the plugin sends the text, and times each key until Neovim has taken it in. */
async function slowestKey({ retrace, file }, args) {
  const echo = `lua local c = vim.fn.stdioopen({ on_stdin = function() vim.api.nvim_input('x') end })
    vim.api.nvim_create_autocmd('InsertCharPre', { callback = function() vim.fn.chansend(c, 'x') end })`
  const child = spawn(
    'nvim',
    ['--headless', '--clean', '-n', ...args, '--cmd', echo.replace('\n', ''), '+startinsert', 'large.txt'],
    { cwd: file(''), env: retrace.env },
  )
  await delay(1000)
  const times = []
  for (let key = 0; key < 200; key++) {
    // The pauses sweep the moments at which a draft is encoded.
    await delay(key % 2 ? 300 + 3 * key : 5)
    const startedAt = performance.now()
    child.stdin.write('x')
    await once(child.stdout, 'data')
    times.push(performance.now() - startedAt)
  }
  child.kill('SIGKILL')
  return Math.max(...times.slice(1))
}

async function keystrokeRow(t) {
  const project = neovimProject(t)
  await project.retrace.serve()
  writeFileSync(
    project.file('large.txt'),
    lines('a line of some text, as a file of source code has, number', 16_500),
  )
  const ours = await slowestKey(project, plugin)
  await project.holds(/"draft":"x{100}/)
  return moreRow(
    'The slowest of 200 keystrokes in a 1 MB buffer, against no plugin',
    ours,
    await slowestKey(project, []),
  )
}

async function followerRow(t) {
  const home = createHome(t)
  const retrace = retraceIn(home)
  await retrace.serve()
  await retrace.send('PUT', '/v1/partitions/app:editor')
  let workspace = await retrace.post('/v1/partitions/app:editor/workspaces', { key: 'k', label: 'k' })
  const cwd = join(packageRoot, 'examples/python')
  execFileSync('./generate', { cwd })
  const child = spawn('.venv/bin/python', ['follow.py', retrace.locations.socket, 'never'], { cwd })
  home.onTeardown(() => child.kill())
  const heard = []
  createInterface(child.stdout).on('line', (line) => heard.push({ line, at: performance.now() }))
  const times = []
  for (let edit = 0; edit < 50; edit++) {
    await until(() => heard.at(-1)?.line === 'waiting')
    await delay(50)
    heard.length = 0
    const startedAt = performance.now()
    const body = { baseRevision: workspace.revision, documents: [{ key: 'd', draft: `text ${edit}` }] }
    workspace = (await retrace.send('PATCH', `/v1/partitions/app:editor/workspaces/${workspace.id}`, body))
      .body
    times.push((await until(() => heard[0])).at - startedAt)
  }
  const worst = Math.max(...times)
  const result = `median ${ms(median(times))}; ${ms(worst)} at worst of 50`
  return {
    measure: 'From sending an edit to a waiting generated Python client',
    result,
    target: 'within 50 ms',
    met: worst <= 50,
  }
}

export const neovim = async () => [...(await withTeardown(startRows)), await withTeardown(keystrokeRow)]
export const changes = async () => [await withTeardown(followerRow)]
