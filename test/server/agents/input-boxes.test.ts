import t from 'tap'
import { reopenMark } from '../../../common/output-marks.js'
import { adapters } from '../../../server/agents/adapters.js'

const rule = '─'.repeat(30)
const inputIn = (agent, ...rows) => adapters.get(agent).inputIn(rows.join('\n'))
const gemini = (row) => [rule, '▄'.repeat(30), row, '▀'.repeat(30), ' workspace']
const grey = '\x1b[38;5;103m'
const qwen = (row) => [rule, row, rule, `Auto mode${grey} (shift + tab to cycle)`]

t.test("Gemini CLI's box gives what is typed, and is none in shell mode", async (t) => {
  t.equal(inputIn('gemini', ...gemini(' >   Type your message or @path/to/file')), '')
  t.equal(inputIn('gemini', ...gemini(' * two\n   lines')), 'two\n   lines')
  t.equal(inputIn('gemini', ...gemini(' !   Type your shell command')), undefined)
})

t.test("a message that Qwen Code suggests is not the user's, and a draft in another colour is", async (t) => {
  t.equal(inputIn('qwen', ...qwen(`> \x1b[4mR\x1b[0m${grey}un the tests`)), '')
  t.equal(inputIn('qwen', ...qwen('> \x1b[4mR\x1b[0m\x1b[38;5;254mun the tests')), 'Run the tests')
  t.equal(inputIn('qwen', ...qwen('> x\x1b[4m \u200b')), 'x')
})

t.test("omp's box counts once it has its status line, and until a prompt follows", async (t) => {
  t.equal(inputIn('omp', ' π > model', '╰─ two', '   lines'), 'two\n   lines')
  t.equal(inputIn('omp', ' π > model', '╰─', ''), '')
  t.equal(inputIn('omp', 'Tip', '', '╰─'), undefined)
  t.equal(inputIn('omp', ' π > model', '╰─', '$ '), undefined)
})

t.test("the box in a reopened pane's earlier output is not the new agent's", async (t) => {
  const boxes = { claude: [rule, '❯ ', rule], opencode: ['┃', '┃', '┃ Build', '╹▀▀▀▀'], qwen: qwen('> ') }
  for (const [agent, box] of Object.entries(boxes)) {
    t.equal(inputIn(agent, ...box, `\x1b[2m${reopenMark}\x1b[0m`, `$ ${agent}`), undefined)
    t.equal(inputIn(agent, reopenMark, ...box), '')
  }
})

t.test('Copilot CLI is at work by its last row, and not by what it has said', async (t) => {
  const isWorking = (said, last) =>
    adapters.get('copilot').whileWorking.test([said, rule, '❯', rule, last, ''].join('\r\n'))
  t.ok(isWorking('❯ a question', ' ◉ Working esc esc edit prompt      a-model'))
  t.notOk(isWorking('● Working with esc is easy', ' ← open sidebar · Interactive · / commands'))
})
