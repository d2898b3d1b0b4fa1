import t from 'tap'
import { Agents } from '../../../../server/agents/agents.js'
import { TypedLines } from '../../../../server/features/output/typed-lines.js'

t.test('without the hook, a hidden line that is read twice takes no later line with it', async (t) => {
  const typed = new TypedLines({ agents: new Agents(), ignoring: { hidesLine: () => false } })
  const judge = (dropped, lines) =>
    typed.judge({ dropped, lines }, { starts: [], shell: 'unknown', lines, unmasked: lines }).lines
  t.same(judge(0, ['$  echo nar']), ['$ …'])
  const lines = ['$  echo narwhal', 'narwhal', '$ make', 'built', '$']
  t.same(judge(1, lines), ['$ …', '$ make', 'built', '$'])
})
