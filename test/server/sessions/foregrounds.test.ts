import { existsSync, readFileSync } from 'node:fs'
import t from 'tap'
import { usesProc } from '../../../server/platform/proc.js'
import { Foregrounds } from '../../../server/sessions/recording/foregrounds.js'
import { createHome } from '../../support/home.js'
import { inTerminal, withoutTmux } from '../../support/tmux.js'
import { until } from '../../support/until.js'

const hasChildrenFile = usesProc && existsSync(`/proc/self/task/${process.pid}/children`)
const skip = withoutTmux || (!hasChildrenFile && 'it reads /proc')
const pane = { herdrId: 'w1:p1', terminalId: 'term_1' }

function watching(shellPid) {
  let questions = 0
  const foreground = async () => ({ shellPid, question: ++questions })
  const foregrounds = new Foregrounds({ foreground })
  const asks = async () => {
    const before = questions
    return (await foregrounds.readIfChanged(pane)).question > before
  }
  return { asks, rests: () => until(async () => !(await asks()), 'the pane to rest') }
}

t.test('herdr is asked again only when a shell or its program has stirred', { skip }, async (t) => {
  const terminal = await inTerminal(createHome(t), ['PS1=ready>', 'bash', '--norc'])
  await terminal.shows(/ready>/)
  const shellPid = Number(await terminal.format('pane_pid'))
  const { asks, rests } = watching(shellPid)
  const enter = async (line, program) => {
    await terminal.press(line, 'Enter')
    await until(async () => (await terminal.format('pane_current_command')) === program)
  }

  await rests()
  await enter("sh -c 'read line; exec cat'", 'sh')
  t.ok(await asks(), 'a program has started')
  await rests()
  await enter('go on', 'cat')
  t.ok(await asks(), 'it has become another')
  await rests()
  await enter('C-d', 'bash')
  t.ok(await asks(), 'it has ended')

  await enter("sh -c 'cat; :'", 'sh')
  const childrenOf = (pid) => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').trim()
  await until(() => childrenOf(childrenOf(shellPid)))
  t.strictSame([await asks(), await asks(), await asks()], [true, true, true], 'it has a child')
})

t.test('a slow read does not replace a later one', async (t) => {
  const answers = []
  const foregrounds = new Foregrounds({ foreground: () => new Promise((answer) => answers.push(answer)) })
  const [slow, later] = [foregrounds.read(pane), foregrounds.read(pane)]
  await until(() => answers.length === 2)
  answers[1]({ shell: 'bash' })
  await later
  answers[0]({ program: { name: 'deploy' } })
  await slow
  t.strictSame(foregrounds.lastOf(pane), { shell: 'bash' })
})

t.test("a pid that is not a pane's first process here proves nothing", async (t) => {
  for (const { asks } of [watching(process.pid), watching(5_000_000)])
    t.strictSame([await asks(), await asks(), await asks()], [true, true, true])
})
