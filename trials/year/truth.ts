import assert from 'node:assert/strict'
import { basename } from 'node:path'
import { until } from '../../test/support/until.js'

/** By loss id, the labels of the panes that retrace says it took or interrupted. */
export async function reportedLosses({ scene, labelsById }) {
  const losses = new Map((await scene.losses()).map(({ id }) => [id, new Set()]))
  for (const id of losses.keys()) {
    const { items } = await scene.restore({ lossId: id, dryRun: true })
    for (const pane of items) losses.get(id).add(labelsById.get(pane.id) ?? pane.id)
  }
  return losses
}

/** herdr must have each pane once, in its folder and with its program. Notes the ids that the panes have now. */
export async function checkRestored({ herdr }, panes, when) {
  const { panes: present } = await herdr.call('pane.list')
  for (const pane of panes) {
    const found = present.filter(({ label }) => label === pane.label)
    assert.deepEqual(
      found.map(({ cwd }) => cwd),
      [pane.cwd],
      `${when}: ${pane.label}`,
    )
    pane.herdrId = found[0].pane_id
    const line = async () => {
      const { process_info } = await herdr.call('pane.process_info', { pane_id: pane.herdrId })
      const [program, ...args] = process_info.foreground_processes[0].argv
      return [basename(program), ...args].join(' ')
    }
    await until(
      async () => (await line()) === (pane.line ?? 'bash'),
      `${when}: ${pane.line} in ${pane.label}`,
    )
  }
}
