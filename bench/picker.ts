import { randomUUID } from 'node:crypto'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { packageRoot } from '../common/release.js'
import { createScene, keysConfig } from '../test/support/scene.js'
import { createWithPlainCalls, largeSession } from './large-session.js'
import { delay, median, ms, ratioRow, seededPicker, withTeardown } from './support.js'
import { attachTerminal } from './terminal.js'

const opens = 20
const manyEntries = 5000
const words = 'api auth billing cache deploy docs editor index login search server tests vim web'.split(' ')
const queries = ['vim', 'server', 'api login', 'e', 'srvts', 'code/billing tests', 'zzz']

/** 100 panes with the plugin linked, and a previous workspace. */
async function largeScene(t, action, plugin?) {
  const key = `[[keys.command]]\nkey = "prefix+f"\ntype = "plugin_action"\ncommand = "${action}"`
  const scene = await createScene(t, [], { serve: false, config: `${keysConfig}\n${key}` })
  await createWithPlainCalls(scene.herdr, largeSession(scene.home))
  if (plugin) await scene.herdr.call('plugin.link', { path: plugin })
  else await scene.link().then(() => scene.retrace.cli(['endpoint']))
  await delay(3000)
  for (const workspace of ['w2', 'w1']) await scene.focus(workspace).then(() => delay(500))
  return scene
}

/** Stores copies of the session as other, stopped sessions, with varied names, paths and commands. */
async function fillStore({ home, retrace, summary }) {
  const { uid } = await summary()
  await retrace.stop()
  const folder = retrace.locations.partitions
  const pick = seededPicker()
  const word = () => words[pick(words.length)]
  for (let copy = 1; copy < manyEntries / 100; copy++) {
    const records = JSON.parse(readFileSync(join(folder, uid, 'records.json'), 'utf8'))
    Object.assign(records, {
      uid: randomUUID(),
      name: `local~old${copy}`,
      herdrSocket: undefined,
      checksum: undefined,
    })
    for (const workspace of records.workspaces) {
      workspace.label = `${word()}-${word()}`
      for (const pane of workspace.tabs.flatMap(({ panes }) => panes)) {
        pane.cwd = join(home.path, 'code', workspace.label, word(), word())
        pane.program = { name: 'vim', argv: [word(), `--${word()}`, `src/${word()}/${word()}.ts`] }
      }
    }
    mkdirSync(join(folder, records.uid))
    writeFileSync(join(folder, records.uid, 'records.json'), JSON.stringify(records))
  }
  await retrace.cli(['endpoint']).then(() => delay(3000))
  const { length } = (await retrace.get('/v1/places')).items
  if (length !== manyEntries) throw new Error(`The store has ${length} entries.`)
}

/** A terminal in which `p` starts the picker as herdr does, and `e` an empty Node. */
export async function starter({ home, herdr }) {
  writeFileSync(join(home.path, 'empty.js'), '')
  const loop = `echo ready; while read -r what; do
    if [ "$what" = p ]; then /bin/sh "$2" popup picker; stty sane; else "$1" empty.js; fi; echo ended; done`
  const launch = join(packageRoot, 'plugin/launch')
  const command = [`HERDR_SOCKET_PATH=${herdr.socket}`, '/bin/sh', '-c', loop, 'sh', process.execPath, launch]
  return attachTerminal(home, command, 'ready')
}

async function firstFrame(terminal, measure) {
  const times = { picker: [], empty: [] }
  for (let round = 0; round < opens; round++) {
    times.picker.push(await terminal.press('p Enter', 'tab filter'))
    await terminal.press('C-c', 'ended')
    times.empty.push(await terminal.press('e Enter', 'ended'))
  }
  return ratioRow(measure, median(times.picker), median(times.empty), 5)
}

/** Each query is typed into a fresh picker and erased again. A frame ends by placing the cursor. */
async function keystrokes(terminal) {
  const times = []
  for (const query of queries) {
    await terminal.press('p Enter', `/${manyEntries}`).then(() => delay(300))
    const typed = [...query].map((letter, index) => [letter === ' ' ? 'Space' : letter, index + 1])
    const erased = [...query].map((_, index) => ['BSpace', query.length - index - 1])
    for (const [key, length] of [...typed, ...erased]) {
      times.push(await terminal.press(key, `[1;${length + 3}H`))
      await delay(100)
    }
    await terminal.press('C-c', 'ended')
  }
  const slowest = Math.max(...times)
  return {
    measure: 'A keystroke over 5,000 entries, to its redraw',
    result: `${ms(median(times))}; the slowest of ${times.length} ${ms(slowest)}`,
    target: 'within 16 ms',
    met: slowest <= 16,
  }
}

/** Times from the key in herdr's client: to the list, and to the answer to a search typed on seeing the list. */
async function opener({ home }, listed, noMatch) {
  const terminal = await attachTerminal(home)
  const times = { list: [], search: [] }
  const open = async () => {
    terminal.send('C-b')
    await delay(200 + ((times.list.length * 37) % 100))
    times.list.push(await terminal.press('f', listed))
    times.search.push(times.list.at(-1) + (await terminal.press('qqq', noMatch)))
    terminal.send('C-c')
    await delay(400)
  }
  return { times, open }
}

/** Each plugin has a herdr to itself, and they take turns. */
const byKey = (scene) =>
  withTeardown(async (t) => {
    const plugin = process.env.SESH_PLUGIN
    const ours = await opener(scene, 'previous', 'matches.')
    const peer =
      plugin &&
      (await opener(await largeScene(t, 'fullerzz.sesh.open-picker', plugin), '[herdr]', 'matching'))
    for (let round = 0; round < opens; round++)
      for (const { open } of peer ? [ours, peer] : [ours]) await open()
    const measure = "Key to the picker's first frame in herdr, against herdr-plugin-sesh"
    if (!peer) {
      const result = `${ms(median(ours.times.list))}; set SESH_PLUGIN to compare`
      return [{ measure, result, target: 'at most 1.1×' }]
    }
    return [
      ratioRow(measure, median(ours.times.list), median(peer.times.list), 1.1),
      {
        measure: 'Key to the answer to a search typed at once, beside herdr-plugin-sesh',
        result: `${ms(median(ours.times.search))} against ${ms(median(peer.times.search))}`,
        target: '',
      },
    ]
  })

export const picker = () =>
  withTeardown(async (t) => {
    const scene = await largeScene(t, 'retrace.picker')
    const terminal = await starter(scene)
    const rows = [
      await firstFrame(terminal, "The picker's first frame with 100 panes, against an empty Node start"),
      ...(await byKey(scene)),
    ]
    await fillStore(scene)
    rows.push(await firstFrame(terminal, 'The first frame with 5,000 entries'))
    return [...rows, await keystrokes(terminal)]
  })
