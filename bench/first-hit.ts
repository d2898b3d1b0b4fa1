import { createShellScene } from '../test/support/real-shells.js'
import { searchIn, workersIn } from '../test/support/search.js'
import { transcriptOf } from '../test/support/transcripts.js'
import { until } from '../test/support/until.js'
import { starter } from './picker.js'
import { delay, median, ratioRow, withTeardown } from './support.js'

const rounds = 5
const word = 'walrus'
const [beforeTypingMs, betweenKeysMs] = [300, 150]

/** The picker's first hit with no worker running, against one right after another search. */
export const firstHit = () =>
  withTeardown(async (t) => {
    const scene = await createShellScene(t, { settings: 'keep_last_lines = "disk"' })
    const { home, retrace } = scene
    for (let count = 0; count < 200; count++)
      transcriptOf(home, 'claude').say(`Talk ${count} of other things`)
    transcriptOf(home, 'claude').say(`A ${word} tusks`)
    await scene.enter('w2:p1', 'echo something')
    await searchIn(retrace).found(word, 'conversation')
    const terminal = await starter(scene)

    /** Each time runs to the frame that shows the hit: from the first key, and from the last. */
    const search = async () => {
      await terminal.press('p Enter', 'tab filter').then(() => delay(beforeTypingMs))
      const typing = (async () => {
        for (const letter of word.slice(1, -1)) await delay(betweenKeysMs).then(() => terminal.send(letter))
        await delay(betweenKeysMs)
      })()
      const fromFirst = terminal.press(word[0], 'tusks')
      await Promise.all([typing, fromFirst])
      const fromLast = await terminal.press(word.at(-1), 'tusks')
      await terminal.press('C-c', 'ended')
      return [await fromFirst, fromLast]
    }

    const [asleep, awake] = [[], []]
    for (let round = 0; round < rounds; round++) {
      await until(
        () => delay(1000).then(async () => (await workersIn(home)).length === 0),
        'the workers to end',
        120_000,
      )
      asleep.push(await search())
      awake.push(await search())
    }
    const rowFor = (measure, index) =>
      ratioRow(measure, ...[asleep, awake].map((times) => median(times.map((each) => each[index]))), 1.5)
    return [
      rowFor("The picker's first hit with the workers asleep, against awake, from the first key", 0),
      rowFor("The same, from the word's last key to its hit", 1),
    ]
  })
