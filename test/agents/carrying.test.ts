import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { createDesk } from '../../trials/agents/desk.js'
import { openPicker } from '../plugin/picker/scene.js'
import { needs } from '../support/real-shells.js'
import { formats, jsonLines } from '../support/transcripts.js'

const options = needs('bash', 'tmux')

async function parked(t, agent = 'claude', line?) {
  const desk = await createDesk(t, agent)
  const words = await desk.converse('w2:p1', line?.(desk))
  const conversation = await desk.conversationIn('w2:p1')
  t.equal((await desk.on('w2:p1', 'park')).code, 0)
  const resume = (...flags) => desk.retrace.cli(['resume', conversation.id, ...flags])
  return { ...desk, ...conversation, words, resume }
}

t.test('a restore and a fork put a transcript back, and a dry run does not', options, async (t) => {
  const desk = await parked(t)
  await desk.retrace.cli(['save', 'friday'])
  rmSync(desk.transcriptPath)
  const { herdrPaneId } = JSON.parse((await desk.on('w2:p1', 'fork', '--json')).stdout)
  await desk.remembers(herdrPaneId, desk.words, 'as a fork')
  await desk.herdr.call('pane.close', { pane_id: herdrPaneId })

  await desk.resume()
  await desk.known('w2:p1')
  await desk.reboot()
  rmSync(desk.transcriptPath)
  t.match((await desk.restore({ dryRun: true })).items, [{ action: 'run' }])
  t.notOk(existsSync(desk.transcriptPath))
  t.match((await desk.restore()).items, [{ action: 'run' }])
  await desk.remembers('w2:p1', desk.words, 'after a reboot')
})

t.test(
  'a transcript that has lost its end gets that back, and one that differs is left',
  options,
  async (t) => {
    const desk = await parked(t, 'codex')
    const whole = readFileSync(desk.transcriptPath, 'utf8')
    const header = whole.slice(0, whole.indexOf('\n') + 1)
    writeFileSync(desk.transcriptPath, header)
    t.match((await desk.retrace.cli(['show', desk.id])).stdout, desk.words[0])
    t.equal((await desk.resume()).code, 0)
    t.equal(readFileSync(desk.transcriptPath, 'utf8'), whole)

    await desk.known('w2:p1')
    await desk.on('w2:p1', 'park')
    writeFileSync(desk.transcriptPath, `${header}{"said":"codeword77"}\n`)
    t.equal((await desk.resume()).code, 0)
    await desk.remembers('w2:p1', ['codeword77'], 'from a transcript that differs')
  },
)

t.test('a damaged copy is not put back, and pi is not started empty', options, async (t) => {
  const desk = await parked(t, 'pi')
  rmSync(desk.transcriptPath)
  const { copies } = desk.retrace.locations
  for (const name of readdirSync(copies, { recursive: true })) {
    const path = join(copies, name)
    if (!statSync(path).isFile() || name.endsWith('.json')) continue
    const bytes = readFileSync(path)
    bytes[bytes.length - 5] ^= 1
    writeFileSync(path, bytes)
  }
  t.match(await desk.resume(), { code: 1, stderr: /could not be put back.*damaged/ })
  t.same([existsSync(desk.transcriptPath), await desk.isRunning('w2:p1')], [false, false])
  t.equal((await desk.conversationIn('w2:p1')).parked, true)
})

t.test('a save from before follows the new account, and what has diverged is refused', options, async (t) => {
  const desk = await parked(t)
  t.match(await desk.resume('--account', '~/typo'), {
    code: 1,
    stderr: `no account in ${desk.home.path}/typo`,
  })
  await desk.resume()
  await desk.known('w2:p1')
  await desk.retrace.cli(['save', 'friday'])
  t.match(await desk.resume('--account=~/second/', '--restart'), {
    stdout: `belongs to the account ${desk.second} now`,
  })
  const words = await desk.remembers('w2:p1', desk.words, 'under another account')
  await desk.known('w2:p1')
  await desk.herdr.call('workspace.close', { workspace_id: 'w2' })
  const { herdrId } = (await desk.restore({ fromSave: 'friday' })).items.find(
    ({ action }) => action === 'run',
  )
  await desk.remembers(herdrId, words, 'from a save')
  await desk.known(herdrId)

  appendFileSync(
    desk.transcriptPath,
    jsonLines(formats.claude.said({ id: desk.sessionId }, 'user', 'Other words')),
  )
  const diverged = readFileSync(desk.transcriptPath, 'utf8')
  t.match(await desk.on(herdrId, 'resume', '--account', desk.account, '--restart'), {
    code: 1,
    stderr: /gone on differently/,
  })
  t.equal(readFileSync(desk.transcriptPath, 'utf8'), diverged)
  t.has(await desk.conversationIn(herdrId), { account: desk.second, parked: true })
})

t.test('a script that chooses the account does not take it back to the old one', options, async (t) => {
  const desk = await parked(t, 'claude', ({ write, inSecond }) =>
    write('bin/at-work', `#!/bin/sh\n${inSecond} exec claude "$@"\n`, 0o755).replace(/.*\//, ''),
  )
  const { stderr } = await desk.resume('--account', '~/.claude')
  t.match(stderr, 'does not know what "at-work" does, so it would run without that')
  t.match((await desk.offers()).map(({ command }) => command).join(), /^\S*claude --resume [\w-]+$/)
  t.equal((await desk.retrace.cli(['resume', /offer_\w+/.exec(stderr)[0]])).code, 0)
  const words = await desk.remembers('w2:p1', desk.words, 'without its script')
  t.match(readFileSync((await desk.conversationIn('w2:p1')).transcriptPath, 'utf8'), words.at(-1))
  t.notMatch(readFileSync(desk.transcriptPath, 'utf8'), words.at(-1))
})

t.test('a folder that is no account is refused, and so is a start in the wrong one', options, async (t) => {
  const desk = await parked(t, 'claude', ({ lineInSecond }) => lineInSecond)
  for (const folder of ['~', '~/bin'])
    t.match(await desk.resume('--account', folder), {
      code: 1,
      stderr: /no account of claude.*CLAUDE_CONFIG_DIR/,
    })

  desk.write('real/claude', desk.read('bin/claude'), 0o755)
  desk.write('bin/claude', `#!/bin/sh\n${desk.inSecond} exec ~/real/claude "$@"\n`)
  t.match(await desk.resume('--account', '~/.claude'), { code: 1, stderr: `has started in ${desk.second}` })
  t.has(await desk.conversationIn('w2:p1'), { account: desk.second, transcriptPath: desk.transcriptPath })
})

t.test('the picker offers the accounts that have been seen', options, async (t) => {
  const desk = await createDesk(t, 'claude')
  const words = await desk.converse('w2:p1')
  const choose = async () => {
    const picker = await openPicker(desk, { width: 120 })
    await picker.search(words[0])
    await picker.press('C-l')
    return picker
  }
  await (await choose()).shows(/No other account of its agent has been seen/)

  await desk.converse('w1:p1', desk.lineInSecond)
  const picker = await choose()
  await picker.shows(/instead of ~\/\.claude\?/, /^1 {2}~\/second$/m)
  await picker.press('1')
  await picker.ended()
  await desk.remembers('w2:p1', words, 'under the chosen account')
  t.equal((await desk.conversationIn('w2:p1')).account, desk.second)
})
