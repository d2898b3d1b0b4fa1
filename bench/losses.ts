import { createRecoveryScene } from '../test/support/recovery.js'
import { addPast } from './past.js'
import { median, ratioRow, timed, withTeardown } from './support.js'

const [few, many] = [50, 500]
const rounds = 7

async function contender(t, losses) {
  const scene = await createRecoveryScene(t, ['a'])
  await addPast(scene, { losses })
  const oldestFirst = (await scene.losses()).reverse()
  const restore = async (expected, request) => {
    const { outcome, items } = await scene.restore({ relaunch: 'none', ...request })
    if (outcome !== expected || items.length !== 10) throw new Error(`${items.length} panes were ${outcome}.`)
  }
  return {
    'Listing the losses': scene.losses,
    "Listing the picker's places": () => scene.retrace.get('/v1/places'),
    'Planning to restore the oldest loss': () =>
      restore('planned', { lossId: oldestFirst[0].id, dryRun: true }),
    'Restoring the oldest loss': () => restore('done', { lossId: oldestFirst.shift().id }),
  }
}

/** Each loss has ten panes. The two stores take turns. */
export const losses = () =>
  withTeardown(async (t) => {
    const contenders = [await contender(t, many), await contender(t, few)]
    const rows = []
    for (const what of Object.keys(contenders[0])) {
      const times = [[], []]
      for (let round = 0; round < rounds; round++)
        for (const [index, actions] of contenders.entries()) times[index].push(await timed(actions[what]))
      rows.push(ratioRow(`${what}, with ${many} losses against ${few}`, ...times.map(median), 12))
    }
    return rows
  })
