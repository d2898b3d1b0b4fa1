import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { widthOf } from '../../../common/width.js'
import { createRecoveryScene } from '../../support/recovery.js'
import { inTerminal, withoutTmux } from '../../support/tmux.js'
import { until } from '../../support/until.js'
import { noNode, pathWith } from '../launcher.js'
import { openPicker, pickerCommand } from './scene.js'

const options = { skip: withoutTmux }

t.test('it fits 80×24, keeps its columns with wide characters, and follows a resize', options, async (t) => {
  const names = ['api', '日本語のとても長いプロジェクトの名前です', 'café 🚀', ...'defghijklmnopq']
  const scene = await createRecoveryScene(t, names)
  await scene.split('w2:p1', 'right', 0.5)
  await scene.herdr.type('w2:p1', 'echo 漢字 done')
  await scene.visit('w3', 'w2', 'w1')
  const picker = await openPicker(scene)
  await picker.shows(/┬/, /│ 漢字 done$/m, /^── ~\/日本語.* ─+$/m)

  for (const [width, height] of [
    [80, 24],
    [45, 14],
    [120, 40],
  ]) {
    await picker.resize(width, height)
    const rows = await until(async () => {
      const rows = await picker.rows()
      return /^enter go.*esc close/.test(rows[height - 1]) && widthOf(rows[0]) === width && rows
    }, `a redraw at ${width}×${height}`)
    t.match(rows[1], width < 80 ? /^> 日本語.* ↩ \d+s$/ : /^> 日本語.* ↩ previous \d+s$/)
    t.same([rows[1], rows[2]].map(widthOf), [width, width], 'the ages end at the right edge')
    t.equal(...[rows[1], rows[2]].map((row) => widthOf(row.split('~')[0])), 'the folders begin in one column')
  }

  await picker.resize(80, 24)
  await picker.press('C-j', 'C-j', 'C-k')
  await picker.shows(/^> café/m)
  await picker.press('NPage', 'NPage')
  await picker.shows(/^> api › 1 .* here$/m, /18\/18$/)
  t.match(await picker.search('日本'), /^> 日本語/)
  t.equal(await picker.format('cursor_x'), '6')
  t.match(await picker.search('CAFE'), /^> café 🚀/)
  await picker.resize(10, 3)
  await picker.shows(/^> /m)
  await picker.press('Escape')
  await picker.ended()
})

t.test(
  'escape codes in a label, a folder, a command or pasted text are shown, not obeyed',
  options,
  async (t) => {
    const scene = await createRecoveryScene(t, ['api'])
    const { home, retrace } = scene
    const retitle = '\x1b]2;owned\x07'
    await scene.open('plain', { label: `a${retitle}`, cwd: home.directory(`b${retitle}`) })
    await retrace.send('PUT', '/v1/partitions/app:nvim')
    await retrace.post('/v1/partitions/app:nvim/workspaces', { key: 'k', label: 'c\x9b2J\u202e' })
    await scene.inStep()
    const picker = await openPicker(scene, { width: 120 })
    await picker.shows(/a\\x1b\]2;owned\\x07/, /c\\x9b2J\\u202e/)
    await picker.search('owned')
    await picker.shows(/── ~\/b\\x1b\]2;owned\\x07/)
    await picker.press('C-d')
    await picker.shows(/Forget the pane a\\x1b/)
    await picker.press('n', 'C-u')
    await picker.shows(/tab filter/)

    writeFileSync(join(home.path, 'clipboard'), 'api\n\x04y')
    await picker.tmux('load-buffer', join(home.path, 'clipboard'), ';', 'paste-buffer', '-p')
    await picker.shows(/^\/ api {2}y /)
    t.not(await picker.format('pane_title'), 'owned')
  },
)

t.test(
  'the list shows before Node has started, and keys typed then count and are not echoed',
  options,
  async (t) => {
    const scene = await createRecoveryScene(t, ['api', 'web', 'webhooks', 'docs'])
    await scene.link()
    await scene.visit('w3', 'w2', 'w1')
    const [began, go] = ['began', 'go'].map((name) => join(scene.home.path, name))
    const node = `: >'${began}'; until [ -e '${go}' ]; do sleep 0.05; done; exec '${process.execPath}' "$@"`
    const RETRACE_NODE = join(pathWith(scene.home, { node }), 'node')
    const env = { RETRACE_NODE, HERDR_SOCKET_PATH: scene.herdr.socket }
    // A server that is slow or still catching up draws nothing. That is settled by the time Node is run.
    const picker = await until(
      async () => {
        await scene.caughtUp()
        const terminal = await inTerminal(scene.home, pickerCommand, { env })
        await until(() => existsSync(began))
        rmSync(began)
        if ((await terminal.rows()).join('').trim()) return terminal
        await terminal.tmux('kill-server')
      },
      'a first frame',
      60_000,
    )
    await picker.shows(/^> web › 1 .*↩ previous/m, /tab filter.* 1\/4$/)
    const before = await picker.rows()
    await picker.press('x', 'BSpace', 'w', 'e', 'b', 'Down', 'Up', 'C-j')
    t.same(await picker.rows(), before)
    await picker.press('Enter')
    writeFileSync(go, '')
    await picker.shows(/^exit 0$/m)
    t.equal((await scene.focused()).pane_id, 'w3:p1')
  },
)

t.test('without Node, the first frame gives way to the reason', options, async (t) => {
  const scene = await createRecoveryScene(t, ['api', 'web'])
  await scene.caughtUp()
  const env = { ...noNode, HERDR_SOCKET_PATH: scene.herdr.socket }
  const picker = await inTerminal(scene.home, pickerCommand, { env })
  t.notMatch(await picker.shows(/^retrace needs Node/, /^Press any key/m), /web/)
})

t.test('it shows what is remembered while herdr stalls', options, async (t) => {
  const scene = await createRecoveryScene(t, ['api', 'web'], { simulated: true })
  await scene.visit('w2')
  scene.herdr.stall()
  const picker = await openPicker(scene)
  await picker.press('Enter')
  t.match(await picker.shows(/any key goes back/), /herdr .*did not answer/)
})

t.test('entries beyond those of the first frame are found too', options, async (t) => {
  const scene = await createRecoveryScene(t, ['api'], { simulated: true })
  for (let tab = 2; tab <= 210; tab++)
    await scene.herdr.call('tab.create', { workspace_id: 'w1', label: `tab${tab}` })
  await scene.inStep()
  t.equal((await scene.retrace.get('/v1/places?limit=3')).items.length, 3)
  const picker = await openPicker(scene)
  await picker.shows(/^> api › 1 .* here$/m, /210\/210$/)
  t.match(await picker.search('tab210'), /api › tab210/)
})

t.test('a long restore shows its progress', options, async (t) => {
  const scene = await createRecoveryScene(t, undefined, { simulated: true })
  await scene.wipe()
  await scene.open('new', { focus: true })
  let proceedAll
  const held = new Promise((resolve) => (proceedAll = resolve))
  scene.herdr.intercept('workspace.create', async ({ cwd }, proceed) =>
    cwd.endsWith('/c') ? held.then(() => proceed()) : proceed(),
  )
  const picker = await openPicker(scene)
  await picker.search('everything')
  await picker.press('Enter')
  await picker.shows(/Creating panes: 2 of 3/)
  proceedAll()
  await picker.ended()
  t.equal((await scene.herdr.call('workspace.list')).workspaces.length, 4)
})
