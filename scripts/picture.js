// Draws the README's pictures: the built picker, in a terminal, over sessions that have been worked in. It needs tmux.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { withTeardown } from '../bench/support.js'
import { packageRoot } from '../common/release.js'
import { openPicker } from '../test/plugin/picker/scene.js'
import { createShellScene } from '../test/support/real-shells.js'
import { searchIn } from '../test/support/search.js'
import { formats, jsonLines, transcriptOf } from '../test/support/transcripts.js'
import { createUnreadDesk } from '../trials/agents/unread-desk.js'
import { screensAsSvg } from './screens-as-svg.js'

const capture = (terminal) => terminal.tmux('capture-pane', '-p', '-e', '-N')

const testRun = `PASS test/cart.test.js
PASS test/prices.test.js
FAIL test/login.test.js
  keeps the session after a redirect
    expected 200, got 401
Tests: 1 failed, 41 passed`

async function searchScreens(t, size) {
  const scene = await createShellScene(t, { names: ['api', 'login-page', 'shop'] })
  const { home, herdr, write, enter, retrace } = scene
  write('bin/npm', `#!/bin/sh\necho '${testRun}'\nexit 1\n`, 0o755)
  scene.repository('api')
  const talk = transcriptOf(home, 'claude', { cwd: home.directory('api') })
  talk.say('Why does login drop the cookie after a redirect?', { at: Date.now() - 3 * 86_400_000 })
  await enter('w1:p1', 'git switch -c fix-login')
  await enter('w3:p1', 'npm test')
  await searchIn(retrace).found('prices', 'output')
  await herdr.call('workspace.close', { workspace_id: 'w3' })
  await scene.inStep()

  const picker = await openPicker(scene, size)
  await picker.type('login')
  await picker.shows(/FAIL test/, /Why does/)
  const rows = (await picker.rows()).filter((row) => row !== 'TEXT')
  await picker.press(...Array(rows.findIndex((row) => row.includes('FAIL test')) - 1).fill('Down'))
  await picker.shows(/expected 200/)
  return [await capture(picker)]
}

const talks = {
  api: ['Why does the login test fail?', 'The cookie had expired. I will build again from nothing.'],
  web: [
    'Add a dark mode',
    `Dark mode is in, and **all 12 tests pass**.

- The toggle is in \`src/Header.tsx\`, and follows the system until it is used.
- The colours are now variables in \`src/theme.css\`.

The logo still has a white background. Shall I redraw it?`,
  ],
  docs: ['Check every link in the guide', 'Three links were dead, and I have mended them.'],
}

async function unreadScreens(t, size) {
  const desk = await createUnreadDesk(t, { names: ['notes', ...Object.keys(talks), 'shop'] })
  desk.write('bin/npm', `#!/bin/sh\nsleep 11\necho '${testRun}'\nexit 1\n`, 0o755)
  await desk.start('w5:p1', 'npm test')
  for (const [index, [question, reply]] of Object.values(talks).entries()) {
    const paneId = `w${index + 2}:p1`
    await desk.converse(paneId)
    const { transcriptPath, sessionId: id, cwd } = await desk.conversationIn(paneId)
    const said = (role, text) => formats.claude.said({ id, cwd }, role, text, new Date().toISOString())
    const title = { type: 'custom-title', customTitle: question, sessionId: id }
    writeFileSync(transcriptPath, jsonLines([...said('user', question), ...said('assistant', reply), title]))
  }
  await desk.ask('w2:p1', 'rm -r build')
  await desk.listed('api waiting', 'web finished', 'docs finished', 'shop failed')

  const picker = await openPicker(desk, size)
  await picker.press('BTab')
  await picker.shows(/^> api/m)
  await picker.press('Down')
  await picker.shows(/redraw it/)
  const list = await capture(picker)
  await picker.press('C-r')
  await picker.shows(/esc back/)
  return [list, await capture(picker)]
}

for (const [name, screens, size] of [
  ['picker', searchScreens, { width: 92, height: 19 }],
  ['unread', unreadScreens, { width: 92, height: 17 }],
])
  writeFileSync(
    join(packageRoot, `docs/${name}.svg`),
    screensAsSvg(await withTeardown((t) => screens(t, size)), size),
  )
