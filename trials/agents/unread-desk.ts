import { createDesk } from './desk.js'
import { keysConfig } from '../../test/support/scene.js'
import { until } from '../../test/support/until.js'

/** Agents to talk to, and what is unread of them. The first workspace has the focus. */
export async function createUnreadDesk(t, { herdrResumes = false, ...options } = {}, agent = 'claude') {
  const config = `${keysConfig}\n[session]\nresume_agents_on_restore = ${herdrResumes}\n[ui.toast]\ndelivery = "herdr"`
  const desk = await createDesk(t, agent, { config, ...options })
  const unread = async () => (await desk.retrace.get('/v1/unread')).items
  const states = async () => (await unread()).map(({ label, state }) => `${label.split(' ')[0]} ${state}`)
  return {
    ...desk,
    unread,
    states,
    listed: (...expected) =>
      until(async () => String(await states()) === String(expected)).catch(async () => {
        throw new Error(`Unread is [${await states()}], and not [${expected}].`)
      }),
    /** Begins a turn, and returns what ends it. */
    async work(paneId) {
      let release
      await desk.say(paneId, { until: new Promise((resolve) => (release = resolve)) })
      t.teardown(() => release())
      await desk.reaches(paneId, /working/)
      return () => (release(), desk.reaches(paneId, /idle|done/))
    },
    ask: (paneId, command) => desk.say(paneId, { command }).then(() => desk.reaches(paneId, /blocked/)),
    async lasts(ms) {
      const from = Date.now()
      await until(() => Date.now() - from > ms, `${ms} ms to pass`)
    },
  }
}
