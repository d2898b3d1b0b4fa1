import { until } from '../support/until.js'

/** Waits until a stand-in's `sleep` is in the pane's foreground. A script cannot be suspended while it starts a child. */
export const untilAsleep = (herdr, pane_id) =>
  until(async () => {
    const { process_info } = await herdr.call('pane.process_info', { pane_id })
    return process_info.foreground_processes.some(({ name }) => name === 'sleep')
  }, `sleep to run in ${pane_id}`)
