// A user types a line at a random moment while a pane comes back. Their line must arrive whole: in the shell, or in
// the editor if that had started first. Nothing else may run.
import { equal, ok } from 'node:assert'
import { delay, seededPicker, withTeardown } from '../bench/support.js'
import { createShellScene } from '../test/support/real-shells.js'
import { until } from '../test/support/until.js'

const questions = {
  bash: `read -n1 -p 'Update? '`,
  zsh: `read -k1 '?Update? '`,
  fish: `read -n1 -P 'Update? ' answer`,
}
const latestTypingMs = 500

async function tryRound(scene, pick, shell, round) {
  const {
    herdr,
    start,
    setProfile,
    restart,
    restore,
    reopen,
    paneIds,
    press,
    shows,
    read,
    write,
    open,
    inStep,
    screenOf,
  } = scene
  const program = ['vim', 'deploy'][pick(2)]
  const startup = ['quick', 'slow', 'question'][pick(3)]
  const isInPlace = pick(2) === 0
  const line = `echo whole-${round} >>~/typed`
  for (const file of ['runs', 'typed', 'editor']) write(file, '')

  setProfile()
  const workspace_id = await open('b')
  await start(`${workspace_id}:p1`, `${program} notes`)
  await until(() => read('runs') === `${program}\n`)
  setProfile({ quick: '', slow: `sleep 0.${1 + pick(4)}`, question: questions[shell] }[startup])
  await (isInPlace ? restart() : herdr.call('workspace.close', { workspace_id }))

  const comingBack = isInPlace ? restore() : reopen()
  const pane = await until(async () => (await paneIds())[1])
  if (startup === 'question')
    await shows(pane, /Update\?/)
      .then(() => delay(pick(latestTypingMs)))
      .then(() => press(pane, 'n'))
  await delay(pick(latestTypingMs))
  for (const keys of `${line}\r`.match(/[^]{1,4}/g)) await press(pane, keys).then(() => delay(pick(30)))
  const [{ action }] = (await comingBack).items

  const arrival = () =>
    read('typed') === `whole-${round}\n` ? 'shell' : read('editor').trim() === line && 'editor'
  const where = await until(arrival, 'the line to arrive', 5000).catch(() => undefined)
  const what = `${program}, ${startup}, ${isInPlace ? 'in place' : 'a new pane'}:\n${(await screenOf(pane)).trimEnd()}\n[${read('editor')}]`
  const hasRun = program === 'vim' && action === 'run'
  if (hasRun) await until(() => read('runs') === 'vim\nvim\n', what)
  equal(read('runs'), `${program}\n`.repeat(hasRun ? 2 : 1), what)
  await herdr.call('workspace.close', { workspace_id: pane.split(':')[0] }).then(inStep)
  return { where, what, isTypedFor: isInPlace && program === 'vim' }
}

export async function typing(_t, { size, seed }) {
  const pick = seededPicker(seed)
  const counts = { shell: 0, editor: 0, raced: 0 }
  for (const shell of Object.keys(questions)) {
    for (const hook of [true, false]) {
      await withTeardown(async (t) => {
        const scene = await createShellScene(t, { shell, hook, names: ['a'] })
        for (const name of ['vim', 'deploy'])
          scene.write(`bin/${name}`, `#!/bin/sh\necho ${name} >>~/runs\ncat >>~/editor\n`, 0o755)
        for (let round = 0; round < size / 6; round++) {
          const { where, what, isTypedFor } = await tryRound(scene, pick, shell, round)
          // Without the hook, a key can fall between retrace's read of the screen and its one write.
          ok(where || (!hook && isTypedFor), `${shell} ${hook ? 'with' : 'without'} the hook, ${what}`)
          counts[where ?? 'raced'] += 1
        }
      })
    }
  }
  const { shell, editor, raced } = counts
  return {
    ...counts,
    summary: `${shell} lines ran whole in the shell, ${editor} went whole to the editor, and ${raced} raced with a shell that has no hook.`,
  }
}
