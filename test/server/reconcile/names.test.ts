import t from 'tap'
import { World } from './world.js'

/** An agent that herdr calls reviewer. Returns the name that its conversation has after herdr shows these facts. */
function nameAfter(facts) {
  const world = new World()
  world.add({ session: 'own', program: { name: 'claude', agent: 'claude', pid: 7 } })
  for (const shown of [{ agentName: 'reviewer' }, { agentName: '', ...facts }, { agentName: '', ...facts }]) {
    const { workspaces } = world.observation()
    Object.assign(workspaces[0].tabs[0].panes[0], shown)
    world.look({ workspaces })
  }
  return world.records.workspaces[0].tabs[0].panes[0].conversations.map(({ herdrName }) => herdrName)
}

t.test(
  "a conversation loses its name by the user's hand, and not by a daemon's report of another",
  async (t) => {
    t.strictSame(nameAfter({}), [undefined])
    const agentSession = { agent: 'claude', sessionId: 'another', sessionKind: 'id' }
    t.strictSame(nameAfter({ agentSession, mayHoldAnothers: true }), ['reviewer'])
  },
)
