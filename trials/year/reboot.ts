import { until } from '../../test/support/until.js'

const hangUp = (desk, panes) => desk.herdr.hangUp(panes.map(({ herdrId }) => herdrId))

/** The ways in which a machine goes down. After each, `project` is gone from herdr. */
export const shutdowns = {
  async 'a logout that ends programs, then some shells, then herdr, then retrace'(desk, project) {
    desk.herdr.terminateJobs(desk.panes.map(({ herdrId }) => herdrId))
    await desk.look()
    desk.pass({ seconds: 3 })
    await hangUp(desk, [...project.panes, desk.panes.at(-1)])
    await desk.look()
    desk.pass({ seconds: 10 })
    await desk.herdr.stop()
    await until(async () => (await desk.scene.summary()).status === 'offline')
    await desk.kill('SIGTERM')
  },

  async 'a shutdown that kills retrace between the shells and herdr'(desk, project) {
    await hangUp(desk, project.panes)
    await desk.look()
    await desk.kill('SIGKILL')
    desk.pass({ seconds: 5 })
    await desk.herdr.stop()
  },

  async 'a power cut'(desk) {
    await desk.kill('SIGKILL')
    await desk.herdr.crash()
  },

  async 'an orderly stop, after which herdr has no session'(desk) {
    await desk.kill('SIGTERM')
    await desk.herdr.stop()
    desk.herdr.forgetSession()
  },
}

let projects = 0

/** Returns the project that the reboot took whole, and the labels of all panes that it took something from. */
export async function reboot(desk, kind) {
  const { herdr } = desk
  await herdr.saved()
  const project = await desk.addWorkspace(`project-${++projects}`)
  const [agentPane, ...others] = desk.panes
  const viewers = [...others.filter((_pane, index) => index % 2 === 0), ...project.panes.slice(1)]
  for (const pane of [...desk.panes, ...project.panes]) pane.line = undefined
  for (const pane of [agentPane, project.panes[0]]) await desk.startAgent(pane)
  for (const pane of viewers) await desk.run(pane, `tail -f ${pane.label}.log`)
  await desk.look()
  desk.pass({ minutes: 10 })
  await desk.look()
  for (const { id, label } of await desk.unmetered(desk.scene.panes)) desk.labelsById.set(id, label)

  await shutdowns[kind](desk, project)
  desk.pass({ minutes: 2 })
  await herdr.start()
  // herdr resumes an agent by itself if it still has its conversation.
  const { panes: back } = await herdr.call('pane.list')
  const resumed = back.filter(({ agent_session }) => agent_session)
  for (const { pane_id } of resumed)
    await until(
      async () =>
        (await herdr.call('pane.process_info', { pane_id })).process_info.foreground_processes?.length,
    )
  await desk.serve()

  const isIn = (list, pane) => list.some(({ label }) => label === pane.label)
  const lacksSomething = (pane) => !isIn(back, pane) || (pane.line && !isIn(resumed, pane))
  const taken = [...desk.panes, ...project.panes].filter(lacksSomething)
  return { project, taken: new Set(taken.map(({ label }) => label)) }
}
