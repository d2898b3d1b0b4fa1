import { execFileSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { appendFileSync, existsSync, readdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { packageRoot } from '../../common/release.js'
import { twoHosts } from '../../trials/agents/carrying.js'
import { openPicker } from '../plugin/picker/scene.js'
import { needs } from '../support/real-shells.js'
import { withoutSshd } from '../support/ssh.js'
import { inTerminal } from '../support/tmux.js'
import { eventually, until } from '../support/until.js'

const options = { skip: withoutSshd || needs('bash', 'tmux', 'git').skip }

const git = (folder, ...args) =>
  String(
    execFileSync('git', ['-C', folder, '-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
      stdio: 'pipe',
    }),
  ).trim()

/** A conversation that is parked on devbox, in its folder `far`. */
async function scene(t, lineFor?) {
  const hosts = await twoHosts(t, 'claude', { names: ['a', 'b'] })
  const { devbox, laptop } = hosts
  const cwd = devbox.home.directory('far')
  await devbox.enter('w2:p1', `cd ${cwd}`)
  const words = await devbox.converse('w2:p1', lineFor?.(devbox))
  const { id, transcriptPath } = await devbox.conversationIn('w2:p1')
  await devbox.on('w2:p1', 'park')
  return {
    ...hosts,
    ...{ id, cwd, words, transcriptPath },
    resume: (...flags) => laptop.retrace.cli(['resume', id, '--here', ...flags]),
    /** The two hosts share a disk. */
    hideFolder: () => renameSync(cwd, `${cwd}-hidden`),
    remembersHere: async () => laptop.remembers((await laptop.conversations())[0].herdrPaneId, words, 'here'),
  }
}

t.test('it says that the code differs, and takes only the flags that are safe here', options, async (t) => {
  const { laptop, cwd, resume, remembersHere } = await scene(
    t,
    ({ home }) => `claude --model big --add-dir ${home.path}/docs --dangerously-skip-permissions`,
  )
  laptop.retrace.configure('resume_bypass_flags = true')
  git(cwd, 'init', '-b', 'fix')
  git(cwd, 'commit', '--allow-empty', '-m', 'one')
  const clone = laptop.home.directory('clone')
  git(clone, 'clone', cwd, '.')
  git(cwd, 'commit', '--allow-empty', '-m', 'two')
  const [there, here] = [cwd, clone].map((folder) => git(folder, 'rev-parse', '--short=7', 'HEAD'))
  t.match(await resume('--cwd', clone), {
    code: 0,
    stdout: `Its folder here is ${clone}.\nThe code differs: on devbox it is on fix at ${there}, and here on fix at ${here}.`,
  })
  await remembersHere()
  t.same(laptop.model.turns.at(-1).tools, [`--model big --add-dir ${laptop.home.path}/docs`])
  t.match(await resume(), { stdout: /^focused in .*\nIt is running here already/ })
  t.equal((await laptop.conversations()).length, 1)
})

t.test("another host's wrapper is never run, and its agent is only offered", options, async (t) => {
  const { laptop, devbox, resume } = await scene(t, ({ write }) =>
    write('bin/boxed', '#!/bin/sh\necho ran >>"$0.log"\nexec claude "$@"\n', 0o755),
  )
  t.match(await resume(), { code: 1, stderr: /copied here.*what ".*boxed" does.*retrace resume offer_/ })
  t.equal(devbox.read('bin/boxed.log'), 'ran\n')
  t.match(await laptop.offers(), [{ command: /^claude --resume / }])
})

t.test('a folder that is not found is asked for', options, async (t) => {
  const { laptop, id, resume, hideFolder, remembersHere, words } = await scene(t)
  hideFolder()
  t.match(await resume(), { code: 1, stderr: /No such folder is known here. Give its folder with --cwd/ })
  t.notOk(existsSync(join(laptop.account, 'projects')))

  const picker = await openPicker(laptop, { width: 120 })
  await picker.search(words[0])
  await picker.shows(/\^l resume here/)
  await picker.press('C-l')
  await picker.shows(/No such folder is known here\.\n.*Its folder here:/)
  await picker.type('~/b')
  await picker.press('Enter')
  await picker.shows(new RegExp(`Its folder here is ${laptop.home.path}/b`))
  await remembersHere()

  const [{ id: own, herdrPaneId }] = await laptop.conversations()
  await laptop.known(herdrPaneId)
  await laptop.retrace.cli(['park', own])
  renameSync(join(laptop.home.path, 'b'), join(laptop.home.path, 'moved'))
  const command = [process.execPath, join(packageRoot, 'dist/retrace.js'), 'resume', id, '--here']
  const terminal = await inTerminal(laptop.home, ['sh', '-c', '"$@"; read _', 'sh', ...command], {
    width: 120,
  })
  await terminal.shows(/Its folder here:/)
  await terminal.type('moved')
  await terminal.press('Enter')
  await terminal.shows(/resumed in/)
  t.equal((await laptop.conversations())[0].cwd, join(laptop.home.path, 'moved'))
})

t.test('a link that is cut in the middle leaves nothing in either place', options, async (t) => {
  const { laptop, devbox, wire, transcriptPath, resume, remembersHere } = await scene(t)
  appendFileSync(
    transcriptPath,
    `${JSON.stringify({ type: 'progress', data: randomBytes(3e6).toString('hex') })}\n`,
  )
  wire.cutsAtBytes = wire.bytes + 1e6
  t.match(await resume(), { code: 1, stderr: /It was not moved/ })
  t.notOk(existsSync(join(laptop.account, 'projects')))
  for (const { retrace } of [laptop, devbox])
    await eventually(t, () => readdirSync(retrace.locations.carrying), [])
  t.match(await resume(), { code: 1, stderr: /devbox/ })

  wire.mend()
  await until(async () => (await laptop.retrace.send('PUT', '/v1/hosts/devbox')).body.status === 'live')
  t.equal((await resume()).code, 0)
  await remembersHere()
})
