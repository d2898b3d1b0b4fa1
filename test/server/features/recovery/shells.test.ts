import { existsSync, writeFileSync } from 'node:fs'
import t from 'tap'
import { isReal } from '../../../support/herdr/index.js'
import { createRecoveryScene } from '../../../support/recovery.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

const needs = (shell) => ({
  skip: !(isReal && existsSync(shell)) && `needs ${shell} in real herdr: set HERDR_BIN`,
})

async function editingScene(t, shell, startupFiles = {}) {
  const scene = await createRecoveryScene(t, [], { env: { SHELL: shell } })
  const setUp = (files) =>
    Object.entries(files).forEach(([name, text]) => writeFileSync(`${scene.home.path}/${name}`, text))
  setUp({ '.zshrc': '', ...startupFiles })
  for (const name of ['a', 'b']) await scene.open(name)
  await scene.launch('w2:p1', `${scene.standIn('vim')} notes`)
  await until(() => scene.runs().length === 1)
  return { ...scene, setUp }
}

for (const [shell, unfinished, key, startupFiles] of [
  ['/bin/bash', 'touch RAN \\', 'Enter'],
  ['/usr/bin/zsh', 'touch RAN ', 'esc', { '.zshrc': 'bindkey -v' }],
  ['/usr/bin/fish', 'touch RAN', 'alt+enter'],
  ['/bin/dash', 'touch RAN \\', 'Enter'],
]) {
  t.test(`${shell}: what the user left unfinished at the prompt never runs`, needs(shell), async (t) => {
    const { herdr, home, restart, restore, runs, screenOf } = await editingScene(t, shell, startupFiles)
    await restart()
    await until(async () => /[#$%>] *$/.test((await screenOf('w2:p1')).trimEnd()))
    await herdr.call('pane.send_input', { pane_id: 'w2:p1', text: unfinished, keys: [key] })
    await until(async () => (await screenOf('w2:p1')).includes('touch RAN'))
    await restore()
    t.same(await until(() => runs()[1]), runs()[0])
    t.notOk(existsSync(`${home.path}/b/RAN`))
  })
}

t.test(
  "a startup file's question is not answered with the command, nor does it hold up other panes",
  needs('/bin/bash'),
  async (t) => {
    const { herdr, home, setUp, reopen, runs, paneIds } = await editingScene(t, '/bin/bash')
    setUp({ '.bashrc': 'read -t 3 -p "Update? " answer && echo "$answer" >~/answered' })
    for (const workspace_id of ['w1', 'w2']) await herdr.call('workspace.close', { workspace_id })
    const both = Promise.all([reopen(), reopen()])
    await until(async () => (await paneIds()).length === 2)
    t.equal(runs().length, 1, 'both are back while the first still waits')
    await both
    t.same(await until(() => runs()[1]), runs()[0])
    t.notOk(existsSync(`${home.path}/answered`))
  },
)

t.test('a shell whose startup file changes directory is taken back', needs('/bin/bash'), async (t) => {
  const { herdr, home, setUp, reopen, screenOf } = await editingScene(t, '/bin/bash')
  setUp({ '.bashrc': 'sleep 0.3; cd ~' })
  await herdr.call('workspace.close', { workspace_id: 'w1' })
  const [{ herdrId }] = (await reopen()).items
  await until(async () => (await screenOf(herdrId)).includes(`cd ${home.path}/a`))
  t.ok(
    await until(
      async () => (await herdr.call('pane.get', { pane_id: herdrId })).pane.cwd === `${home.path}/a`,
    ),
  )
})
