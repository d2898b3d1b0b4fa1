import { messageOf } from '../../common/errors.js'
import { locate } from '../../common/locations.js'
import { callInternal } from '../client/internal.js'
import { reachServer } from '../client/server.js'
import { remoteAdvice } from '../doctor/remote.js'
import { offeredResumeStep, resumePitch } from '../setup/agent-resume.js'
import { applyPlan, planLines } from '../setup/apply.js'
import { updateJournal } from '../setup/journal.js'
import { offeredOutputStep, outputPitch } from '../setup/output-on-disk.js'
import { planSetup } from '../setup/plan.js'
import { hookPitch, offeredHookStep } from '../setup/shell-hook.js'
import { ask, draw } from './screen.js'

const locations = locate()
const { RETRACE_OFFER: isOffer, HERDR_SOCKET_PATH: herdrSocket = '' } = process.env

/** An offer that nobody asked for gives way to a loss, and to an answer given in another session. */
async function leaveIfUnwelcome(): Promise<void> {
  const { mayStay } = await callInternal(reachServer(locations), 'setupOffer', { herdrSocket })
  if (!mayStay) process.exit()
}

async function answerTo(lines: string[], footer: string, keys?: string[]): Promise<string> {
  const watching = isOffer
    ? setInterval(() => void leaveIfUnwelcome().catch(() => undefined), 1000)
    : undefined
  const answer = await ask(lines, footer, { keys, isUnasked: Boolean(isOffer) })
  clearInterval(watching)
  return answer
}

export async function setUp(): Promise<void> {
  await converse()
  updateJournal(locations)
}

async function converse(): Promise<void> {
  const plan = await planSetup(locations).catch(messageOf)
  if (typeof plan === 'string')
    return void (await answerTo(
      ['retrace cannot set up its keys, and has changed nothing.', '', plan],
      'Esc closes',
    ))
  if (plan.steps.length === 0) return endWithOffers(planLines(plan))

  const lines = ['retrace would make these changes, with a backup:', '', ...planLines(plan)]
  const footer = 'y makes them. Esc leaves them for: herdr plugin action invoke retrace.setup'
  // Not Enter, which may have been meant for the shell that the offer has just covered.
  if ((await answerTo(lines, footer, ['y'])) !== 'y') return

  draw(['Setting up…'], '')
  const { done, failures } = await applyPlan(locations, plan)
  const ending =
    failures.length > 0
      ? failures
      : ['Done. prefix+? lists the keys, and "retrace setup --undo" takes it back.']
  await endWithOffers([...done, ...ending, ...(process.env.SSH_CONNECTION ? ['', remoteAdvice] : [])])
}

/** The hook, the resuming of agents and output on disk change more than keys, so each takes a key of its own. */
async function endWithOffers(lines: string[]): Promise<void> {
  const [hook, resume] = [offeredHookStep(locations), offeredResumeStep(locations)]
  const output = offeredOutputStep(locations)
  const offers = [
    ...(hook ? [{ key: 's', does: 'adds the hook', step: hook, pitch: hookPitch }] : []),
    ...(resume ? [{ key: 'r', does: 'lets retrace resume', step: resume, pitch: resumePitch }] : []),
    ...(output ? [{ key: 'o', does: 'keeps output', step: output, pitch: outputPitch }] : []),
  ]
  const answer = await ask(
    [...lines, ...offers.flatMap(({ step, pitch }) => ['', `${step.summary}?`, pitch])],
    [...offers.map(({ key, does }) => `${key} ${does}`), 'Esc closes'].join(', '),
    { keys: [...offers.map(({ key }) => key), 'enter'] },
  )
  const { step } = offers.find(({ key }) => key === answer) ?? {}
  if (!step) return
  const { done, failures } = await applyPlan(locations, { steps: [step] })
  await endWithOffers([...done, ...failures])
}
