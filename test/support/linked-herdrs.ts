import { createRecoveryScene } from './recovery.js'
import { createMachine } from './ssh.js'
import { until } from './until.js'

/** A laptop that mirrors the host devbox, each with a herdr. `w2:p1` there, in "billing", is at its prompt. */
export async function createLinkedHerdrs(t, optionsThere = {}) {
  const there = await createRecoveryScene(t, ['first', 'billing'], optionsThere)
  const here = await createRecoveryScene(t, ['mine'], { serve: false })
  const [devbox, laptop] = [createMachine(t, there), createMachine(t, here)]
  await laptop.knows(devbox, 'devbox')
  await here.retrace.cli(['host', 'add', 'devbox'], { PATH: here.home.env.PATH })
  await laptop.sees('ssh:devbox', 'live')
  await until(async () => (await there.screenOf('w2:p1')).trim(), 'a prompt')
  return { there, here, devbox, laptop }
}
