// One round: a home with one set-up, in which work and cuts take turns. Its seed alone replays it.
import { cpSync, existsSync } from 'node:fs'
import { packageRoot } from '../../common/release.js'
import { createShellScene } from '../../test/support/real-shells.js'
import { keysConfig } from '../../test/support/scene.js'
import { closeAndReopen, letServerWatch, outliveProbation, reboot } from './cuts.js'
import { keepEvidence } from './evidence.js'
import { Pane } from './pane.js'
import { startServer } from './server.js'
import { diceOf, setUpOf } from './set-up.js'
import { installStandIns } from './stand-ins.js'
import { work } from './steps.js'

const paneCount = 5
/** `RETRACE_ROOT` names another build to try, such as a release. */
const root = process.env.RETRACE_ROOT ?? packageRoot

/** Replaces the panes that were given up, and closes those that a crash of herdr brought back from its last save. */
async function tidy({ scene, panes }) {
  for (const pane of panes) if (!pane.id || pane.isSpoilt) await pane.open()
  for (const pane_id of await scene.paneIds())
    if (!panes.some(({ herdrId }) => herdrId === pane_id)) await scene.herdr.call('pane.close', { pane_id })
  await scene.inStep()
}

async function playTurn(round) {
  const { server, panes, dice } = round
  const workInAll = (most) => Promise.all(panes.map((pane) => work(pane, most)))
  await tidy(round)
  await workInAll(dice.oneOf([1, 4, 6, 8]))
  if (dice.below(5) < 2) {
    await Promise.all([letServerWatch(round), outliveProbation(round)])
    await server.begin(dice.oneOf(server.troubles))
    round.counts.steps += 1
    await workInAll(dice.below(4))
  }
  await (dice.oneIn(3) ? closeAndReopen(round) : reboot(round))
}

export async function playRound(t, { size, seed, setUpFolder, counts: totals, violations }) {
  const setUp = setUpOf(seed, root, setUpFolder)
  const scene = await createShellScene(t, {
    shell: setUp.program ?? setUp.shell,
    ...(setUp.isLogin && { config: `${keysConfig}\n[terminal]\nshell_mode = "login"` }),
    hook: false,
    profile: setUp.profile,
    names: [],
  })
  if (existsSync(setUp.home ?? '')) cpSync(setUp.home, scene.home.path, { recursive: true })
  scene.home.directory('elsewhere')
  const server = await startServer(scene, root, setUp)
  let [tags, labels] = [0, 0]
  const round = {
    setUp,
    scene,
    violations,
    log: installStandIns(scene),
    server,
    dice: diceOf(seed * 100),
    counts: Object.fromEntries(Object.keys(totals).map((name) => [name, 0])),
    cuts: 0,
    evidence: keepEvidence(scene, server, seed),
    newTag: () => `job${++tags}x`,
    newLabel: () => `pane${++labels}`,
    search: async (tag) =>
      (await scene.retrace.get(`/v1/search?q=${tag}`)).items.filter(({ kind }) => kind === 'command'),
    panes: [],
  }
  round.panes = Array.from(
    { length: paneCount },
    (_, index) => new Pane(round, diceOf(seed * 100 + index + 1)),
  )

  try {
    while (round.counts.steps < size) await playTurn(round)
  } catch (error) {
    await round.panes[0].report({ kind: 'a round did not get through', detail: error.stack })
  }
  for (const [name, count] of Object.entries(round.counts)) totals[name] += count
}
