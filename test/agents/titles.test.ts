import t from 'tap'
import { createDesk } from '../../trials/agents/desk.js'
import { needs } from '../support/real-shells.js'
import { until } from '../support/until.js'

/** As oh-my-zsh does it. */
const lineInTitle = `preexec() { printf '\\e]2;%s\\a' "$1" }`
const leavingTitle = 'export CLAUDE_CODE_DISABLE_TERMINAL_TITLE=1'

t.test(
  "a typed line in the terminal's title is not stored, and an agent's topic is",
  needs('zsh'),
  async (t) => {
    const desk = await createDesk(t, 'claude', {
      shell: 'zsh',
      names: ['a', 'b', 'c'],
      profile: `${lineInTitle}; ${leavingTitle}; alias c=claude; topic() { printf '\\e]2;✳ %s\\a' "$TOPIC" }; TOPIC='Use TOKEN=PRIVATE'`,
    })
    const lines = {
      'w1:p1': `ANTHROPIC_API_KEY=PRIVATE claude 'PRIVATE words'`,
      'w2:p1': ' c PRIVATE words',
      'w3:p1': 'topic; claude',
    }
    for (const [pane_id, line] of Object.entries(lines)) {
      await desk.converse(pane_id, line)
      t.match((await desk.herdr.call('pane.get', { pane_id })).pane.terminal_title, /PRIVATE/)
    }
    await until(async () => (await desk.conversationIn('w3:p1')).title === 'Use TOKEN=<secret>', 'the topic')
    t.same(desk.filesWith('PRIVATE'), [])
  },
)
