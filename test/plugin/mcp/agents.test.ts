// An agent among others in herdr, through the tools and through the skill.
import t from 'tap'
import { createUnreadDesk } from '../../../trials/agents/unread-desk.js'
import { connectAgent, mcpCommand } from '../../support/mcp.js'
import { needs } from '../../support/real-shells.js'
import { run } from '../../support/retrace.js'
import { serveInProcess } from '../../support/serve-in-process.js'
import { answerIn } from '../../support/transcripts.js'
import { eventually, until } from '../../support/until.js'
import { toolsIn } from '../../server/features/mcp/scene.js'

serveInProcess(t)

t.test(
  'an agent reads the others by name, never itself, and nothing becomes read',
  needs('bash', 'tmux'),
  async (t) => {
    const desk = await createUnreadDesk(t, { names: ['a', 'a', 'a', 'b'] })
    const { home, herdr, retrace, conversationIn } = desk
    const cwd = home.directory('a')
    const panes = { author: 'w2:p1', reviewer: 'w3:p1', stranger: 'w4:p1' }
    for (const [name, target] of Object.entries(panes)) {
      await desk.converse(target)
      answerIn(await conversationIn(target), `The walrus of the ${name}`)
      await herdr.call('agent.rename', { target, name })
      await until(async () => (await conversationIn(target)).herdrName)
      await retrace.cli(['mark', name])
    }
    const env = { HERDR_SOCKET_PATH: herdr.socket, HERDR_PANE_ID: panes.author }
    const { call } = await connectAgent(home, { cwd, env })
    const namesIn = async (answer) => [...new Set((await answer).match(/author|reviewer|stranger/g))].sort()

    await eventually(t, () => namesIn(toolsIn(retrace, cwd)('search', { query: 'walrus' })), [
      'author',
      'reviewer',
    ])
    t.same(await namesIn(call('search', { query: 'walrus' })), ['reviewer'])
    t.same(await namesIn(call('search', { query: 'author' })), [])
    t.match(await call('search', { agent: 'reviewer' }), 'reviewer (claude)')
    t.same(await namesIn(call('unread')), ['reviewer'])
    t.match(
      await call('show', { id: 'reviewer', last: 1 }),
      /\n\[reviewer, .*\]\nThe walrus of the reviewer\n/,
    )
    t.match(await call('show', { id: 'stranger' }), /^Error: .*mcp_scope/)
    for (const id of ['author', panes.author, 'w2'])
      t.match(await call('show', { id }), /^Error: .*your own conversation/)

    const { sessionId } = await conversationIn(panes.reviewer)
    t.same(
      await namesIn(call('search', { query: 'walrus' }, { threadId: sessionId })),
      ['author'],
      "a daemon's pane does not count",
    )
    const { pid } = (await herdr.call('pane.process_info', { pane_id: panes.reviewer })).process_info
      .foreground_processes[0]
    t.same(
      await namesIn(toolsIn(retrace, cwd, { agentPid: pid, herdrPaneId: 'w1:p1' })('unread')),
      ['author'],
      'nor does an old id',
    )

    t.same((await desk.unread()).map(({ name }) => name).sort(), Object.keys(panes))
    t.equal((await desk.focused()).workspace_id, 'w1')

    retrace.configure('mcp_scope = "all"\nignore_folders = ["~/b"]')
    for (const id of ['stranger', 'w4'])
      await eventually(t, () => call('show', { id }), /^Error: .* is in an ignored folder/)
    t.same(await namesIn(call('unread')), ['reviewer'])

    const skill = (await retrace.cli(['skill'])).stdout
    t.match(skill, /^---\nname: retrace\ndescription: [^:\n]{1,1024}\n---\n/)
    const lines = [...skill.matchAll(/^\|.*\| `retrace (.*)` \|$/gm)].map(([, line]) =>
      line.replace('ID', 'w1:p1'),
    )
    t.equal(lines.length, 6)
    for (const line of lines) {
      const { code } = await run(process.execPath, [mcpCommand[1], ...line.split(' ')], {
        cwd,
        env: retrace.env,
      })
      t.equal(code, 0, `the skill's retrace ${line}`)
    }
  },
)
