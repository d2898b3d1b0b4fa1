// Draws docs/picker.svg: the built picker, in a terminal, over a session that has been worked in. It needs tmux.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { withTeardown } from '../bench/support.js'
import { packageRoot } from '../common/release.js'
import { widthOf } from '../common/width.js'
import { openPicker } from '../test/plugin/picker/scene.js'
import { createShellScene } from '../test/support/real-shells.js'
import { searchIn } from '../test/support/search.js'
import { transcriptOf } from '../test/support/transcripts.js'

const size = { width: 92, height: 19 }
const [cellWidth, cellHeight, margin] = [8.4, 19, 14]
const [paper, ink] = ['#16181d', '#d8dee9']

const testRun = `PASS test/cart.test.js
PASS test/prices.test.js
FAIL test/login.test.js
  keeps the session after a redirect
    expected 200, got 401
Tests: 1 failed, 41 passed`

async function screen(t) {
  const scene = await createShellScene(t, { names: ['api', 'login-page', 'shop'] })
  const { home, herdr, write, enter, retrace } = scene
  write('bin/npm', `#!/bin/sh\necho '${testRun}'\nexit 1\n`, 0o755)
  scene.repository('api')
  const talk = transcriptOf(home, 'claude', { cwd: home.directory('api') })
  talk.say('Why does login drop the cookie after a redirect?', { at: Date.now() - 3 * 86_400_000 })
  await enter('w1:p1', 'git switch -c fix-login')
  await enter('w3:p1', 'npm test')
  await searchIn(retrace).found('fail login', 'output')
  await herdr.call('workspace.close', { workspace_id: 'w3' })
  await scene.inStep()

  const picker = await openPicker(scene, size)
  await picker.type('login')
  await picker.shows(/FAIL test/, /Why does/)
  const rows = (await picker.rows()).filter((row) => row !== 'TEXT')
  await picker.press(...Array(rows.findIndex((row) => row.includes('FAIL test')) - 1).fill('Down'))
  await picker.shows(/expected 200/)
  return picker.tmux('capture-pane', '-p', '-e', '-N')
}

const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')

/** tmux gives the attributes as codes, which hold from one row to the next. */
function shapesOf(captured) {
  const attributes = new Set()
  const ends = { 0: [1, 2, 4, 7], 22: [1, 2], 24: [4], 27: [7] }
  return captured.split('\n').flatMap((line, row) => {
    let column = 0
    // eslint-disable-next-line no-control-regex
    return line.split(/\x1b\[([\d;]*)m/).flatMap((piece, index) => {
      if (index % 2 === 1) {
        for (const code of piece.split(';').map(Number)) {
          if (ends[code]) ends[code].forEach((ended) => attributes.delete(ended))
          else attributes.add(code)
        }
        return []
      }
      const [x, y, width] = [
        margin + column * cellWidth,
        margin + row * cellHeight,
        widthOf(piece) * cellWidth,
      ].map((value) => value.toFixed(1))
      column += widthOf(piece)
      const style = [
        attributes.has(1) && 'font-weight="bold"',
        attributes.has(2) && 'opacity="0.55"',
        attributes.has(4) && 'text-decoration="underline"',
        `fill="${attributes.has(7) ? paper : ink}"`,
      ]
      return [
        attributes.has(7) &&
          piece &&
          `<rect x="${x}" y="${y}" width="${(+width + 0.5).toFixed(1)}" height="${cellHeight}" fill="${ink}"/>`,
        piece.trim() &&
          `<text x="${x}" y="${+y + 14}" textLength="${width}" ${style.filter(Boolean).join(' ')}>${escaped(piece).replaceAll(' ', '&#160;')}</text>`,
      ].filter(Boolean)
    })
  })
}

const [width, height] = [
  Math.round(size.width * cellWidth + 2 * margin),
  size.height * cellHeight + 2 * margin,
]
const svg = [
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="monospace" font-size="14">`,
  `<rect width="${width}" height="${height}" rx="8" fill="${paper}"/>`,
  ...shapesOf(await withTeardown(screen)),
  '</svg>\n',
]
writeFileSync(join(packageRoot, 'docs/picker.svg'), svg.join('\n'))
