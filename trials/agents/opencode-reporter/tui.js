// A plugin of opencode 2 that tells herdr which session its terminal shows. herdr 0.8's own knows only opencode 1.
import { execFile } from 'node:child_process'
import { env } from 'node:process'
import { clearInterval, setInterval } from 'node:timers'

function setup({ ui }) {
  let reported
  const timer = setInterval(() => {
    const { sessionID } = ui.router.current()
    if (!sessionID || sessionID === reported) return
    reported = sessionID
    const report = `pane report-agent-session ${env.HERDR_PANE_ID} --source herdr:opencode --agent opencode`
    const session = ['--agent-session-id', sessionID, '--session-start-source', 'select']
    execFile(env.HERDR_BIN_PATH, [...report.split(' '), ...session], () => {})
  }, 100)
  return () => clearInterval(timer)
}

export default { id: 'retrace.trial.reporter', setup }
