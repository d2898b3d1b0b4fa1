import t from 'tap'
import { adapters } from '../../../server/agents/adapters.js'
import { Agents } from '../../../server/agents/agents.js'
import { ownProcesses, taskOf } from '../../../server/agents/tasks.js'
import { processesIn, ProcessTree } from '../../../server/platform/process-tree.js'

const rule = '─'.repeat(30)
const inputIn = (agent, ...rows) => adapters.get(agent).inputIn(rows.join('\n'))

t.test('an input box gives what is typed, and not its placeholder', async (t) => {
  t.equal(inputIn('claude', rule, '❯ \x1b[7mT\x1b[0m\x1b[2mry "fix it"\x1b[0m', rule, '? for shortcuts'), '')
  t.equal(inputIn('claude', rule, '❯ \x1b[38;2;2;2;2mtwo', 'lines\x1b[0m', rule), 'two\nlines')
  t.equal(inputIn('codex', rule, '› \x1b[2mAsk Codex to do anything\x1b[0m', rule), '')
  t.equal(inputIn('claude', rule, 'Do you want to proceed?', '❯ 1. Yes', rule), undefined)
  t.equal(inputIn('pi', rule, '', rule, ...Array(6).fill('$ ls')), undefined, 'a box far up is an old one')
  t.equal(inputIn('opencode', '  ┃', '  ┃ hello     sidebar', '  ┃ Build', `  ╹${'▀'.repeat(9)}`), 'hello')
})

t.test("an agent's servers are no tasks, and a shell, a detached child or a late one is", async (t) => {
  const taskAmong = async (child) => {
    // The columns are pid, parent, group, state, terminal, kilobytes, age and arguments, as `ps` prints them.
    const listing = ['10 1 10 S+ ttys001 160000 1-02:03:04 claude', child].join('\n')
    const tree = new ProcessTree(processesIn(listing, 0))
    return (await taskOf(tree, ownProcesses(tree, new Agents(), 'claude', 10), 'claude', 's1'))?.pid
  }
  t.equal(await taskAmong('11 10 10 S+ ttys001 9 1-02:03:02 node /opt/tools/index.js'), undefined)
  t.equal(await taskAmong('11 10 10 S+ ttys001 9 05:00 typescript-language-server --stdio'), undefined)
  t.equal(await taskAmong('11 10 10 Z+ ttys001 0 05:00 (git)'), undefined)
  t.equal(await taskAmong('11 10 10 S+ ttys001 9 1-02:03:02 /bin/zsh -c npm test'), 11)
  t.equal(await taskAmong('11 10 11 Ss ?? 9 1-02:03:02 npm test'), 11)
  t.equal(await taskAmong('11 10 10 S+ ttys001 9 05:00 npm test'), 11)
})

t.test('Gemini, Amp, Kiro and Muse resume as their documentation says', async (t) => {
  t.same(
    ['gemini', 'amp', 'kiro', 'muse'].map((agent) => new Agents().resumeCommand(agent, 'ID').join(' ')),
    ['gemini --resume ID', 'amp threads continue ID', 'kiro-cli chat --resume-id ID', 'muse resume ID'],
  )
})
