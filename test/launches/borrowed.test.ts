// The shell is the user's: in one that they have worked in, a launch has its own folder and variables, and leaves none.
import { execFileSync } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import t from 'tap'
import { createShellScene, hookedShells, needs } from '../support/real-shells.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { eventually, until } from '../support/until.js'
import { untilAsleep } from './asleep.js'

serveInProcess(t)

const paneId = 'w2:p1'
const shown = ['AWS_PROFILE', 'KUBECONFIG', 'VIRTUAL_ENV', 'PATH']
const activate = (shell, name) =>
  shell.endsWith('fish') ? `source ~/${name}/bin/activate.fish` : `. ~/${name}/bin/activate`

/** A pane in which `line` ran on prod and is now offered, and whose shell the user has since taken to dev. */
async function createWorkedInShell(t, { shell, line, ...options }) {
  const scene = await createShellScene(t, { shell, ...options })
  const { home, retrace, base, logging, write, enter, restart, restore, offers, read } = scene
  const isFish = shell.endsWith('fish')
  const runs = () => read('cloud.log').split('\n').slice(0, -1)
  logging('cloud', shown)
  write('b/sub/tools', 'export PORT=1; alias added=true\n')
  home.directory('dev')
  for (const name of ['prod-env', 'dev-env']) scene.virtualenv(name)

  await enter(paneId, `export AWS_PROFILE=prod; ${activate(shell, 'prod-env')}`)
  await scene.herdr.type(paneId, line)
  await until(() => runs().length === 1)
  await until(async () => (await scene.pane(paneId)).program)
  await scene.observed()
  await restart()
  await scene.prompt(paneId)
  await restore()
  await scene.shows(paneId, /Not run/)
  const [{ id }] = await offers()
  await enter(paneId, `cd ~/dev; export AWS_PROFILE=dev KUBECONFIG=dev; ${activate(shell, 'dev-env')}`)

  const definitions = isFish
    ? 'functions -n; functions --no-details fish_prompt deactivate; echo $dirprev'
    : `alias; echo "$PS1"${shell === 'dash' ? '' : '; typeset -f'}`
  write('state', `pwd; env | grep -v -e ^_= -e ^LINES -e ^COLUMNS | sort; ${definitions}\n`)
  return {
    ...scene,
    runs,
    runOffer: async () => (await retrace.post(`${base}/offers/${id}/run`, {})).items,
    async state() {
      await scene.prompt(paneId)
      write('seen', '')
      await scene.herdr.type(paneId, `${isFish ? 'source' : '.'} ~/state >~/seeing; mv ~/seeing ~/seen`)
      // The hook loads its parts as it needs them. A launch's own functions must go.
      const hookFunctions = /^__retrace_(?!ready|run|alone)\w+ \(\)[^]*?^\}.*\n/gm
      const seen = await until(() => read('seen'))
      await scene.prompt(paneId)
      return seen.replace(hookFunctions, '')
    },
  }
}

for (const shell of hookedShells) {
  t.test(
    `${shell}: a line that changes its shell does so only for itself`,
    needs(shell, 'python3'),
    async (t) => {
      const line = 'cd sub; source ./tools; up'
      const scene = await createWorkedInShell(t, { shell, line, profile: `alias up='cloud list'` })
      const { home, herdr, state, runOffer, runs, press, pane } = scene
      const before = await state()
      t.has(await runOffer(), [{ action: 'run' }])
      t.equal(await until(() => runs()[1]), runs()[0])
      await until(async () => (await pane(paneId)).program?.name === 'cloud')

      await untilAsleep(herdr, paneId)
      await press(paneId, '\x1a')
      t.equal(await state(), before, 'after Ctrl+Z')
      await herdr.type(paneId, 'fg')
      await untilAsleep(herdr, paneId)
      await press(paneId, '\x03')
      t.equal(await state(), before, 'after fg and Ctrl+C')
      t.match(before, `${home.path}/dev\n`)
    },
  )
}

for (const [shell, hook] of [
  ...hookedShells.map((shell) => [shell, true]),
  ...[...hookedShells, 'dash'].map((shell) => [shell, false]),
]) {
  t.test(
    `${shell} ${hook ? 'with' : 'without'} the hook: a program has its own context, the third time as the first`,
    needs(shell, 'python3'),
    async (t) => {
      const scene = await createWorkedInShell(t, { shell, hook, line: '~/bin/cloud list' })
      const { state, runOffer, runs, press, pane, observed, restore, offers } = scene
      const [{ command, cwd, variables }] = await offers()
      const before = await state()
      t.has(await runOffer(), [{ action: 'run' }])
      t.equal(await until(() => runs()[1]), runs()[0])
      await until(async () => (await pane(paneId)).program?.name === 'cloud')
      await observed()
      await scene.retrace.send('PUT', `${scene.base}/saves/running`)
      await press(paneId, '\x03')
      t.equal(await state(), before, 'after Ctrl+C')

      await scene.herdr.call('workspace.close', { workspace_id: 'w2' })
      await scene.inStep()
      await restore({ fromSave: 'running' })
      t.has(await offers(), [{ command, cwd, variables }])
    },
  )
}

t.test('a chosen line that ends in & is a job of the shell itself', needs('bash'), async (t) => {
  const { retrace, base, logging, enter, shows, prompt, herdr, read } = await createShellScene(t)
  logging('cloud', ['AWS_PROFILE'])
  await enter(paneId, 'export AWS_PROFILE=prod')
  await enter(paneId, 'cloud list >/dev/null &')
  const first = await until(() => read('cloud.log'))
  await enter(paneId, 'kill %1; wait; cd ~; export AWS_PROFILE=dev')
  const hit = await until(async () => (await retrace.get('/v1/search?q=cloud&kind=command')).items[0])
  const { offerId } = await retrace.post(`${base}/commands/${hit.id}/offer`)
  await shows(paneId, /Not run/)
  await retrace.post(`${base}/offers/${offerId}/run`, {})
  await eventually(t, () => [read('cloud.log')], [first.repeat(2)])
  await prompt(paneId)
  await herdr.type(paneId, 'echo $AWS_PROFILE "$(jobs)" >~/jobs; kill %1')
  t.match(await until(() => read('jobs')), /^dev .*Running.*cloud list/)
})

t.test('a launch that waits for the prompt gives way to the next line', needs('bash'), async (t) => {
  const { retrace, base, enter, shows, prompt, press, write, read } = await createShellScene(t)
  write('bin/deploy', '#!/bin/sh\necho ran >>~/runs\n', 0o755)
  for (const line of ['tty >~/terminal', 'deploy']) await enter(paneId, line)
  const hit = await until(async () => (await retrace.get('/v1/search?q=deploy&kind=command')).items[0])
  const { offerId } = await retrace.post(`${base}/commands/${hit.id}/offer`)
  await shows(paneId, /Not run/)
  await prompt(paneId)
  // A terminal in line mode shows no line editor, as on a machine too slow to say.
  execFileSync('sh', ['-c', 'stty icanon <"$0"', read('terminal').trim()])
  const askedAt = Date.now()
  const reply = retrace.post(`${base}/offers/${offerId}/run`, {})
  await until(() => Date.now() - askedAt > 2000, 'the launch to be waiting')
  await press(paneId, 'true\n')
  t.not((await reply).items[0].action, 'run')
  t.equal(read('runs'), 'ran\n')
})

t.test('an agent that is started in a subshell gains no wrapper', needs('bash'), async (t) => {
  const config = '[session]\nresume_agents_on_restore = false'
  const scene = await createShellScene(t, { hook: false, config })
  const { retrace, base, standIn, start, setProfile, restart, restore, enter, runs, pane, cycle } = scene
  standIn('claude')
  await start(paneId, 'claude')
  await until(() => runs().length === 1)
  await retrace.post(`${base}/conversations`, { agent: 'claude', sessionId: 'talk', herdrPaneId: paneId })
  setProfile('claude() { command claude "$@"; true; }')
  await restart()
  await enter(paneId, 'cd ~')
  // The earlier output may come meanwhile, and has prompts too.
  await scene.shows(paneId, /cd ~\n\$\s*$/)
  t.has((await restore()).items, [{ action: 'run' }])
  await until(async () => (await pane(paneId)).program?.agent)
  await retrace.stop()
  await retrace.serve().then(scene.inStep)
  await scene.observed()
  t.has(await cycle(), { action: 'run' })
  t.same(await until(() => runs()[2]), runs()[1])
  t.equal(runs()[1].cwd, runs()[0].cwd)
})

t.test('a restore leaves a shell that was worked in, and its history, alone', needs('bash'), async (t) => {
  const { home, logging, start, restart, restore, enter, shows, read } = await createShellScene(t)
  logging('cloud')
  await enter(paneId, 'export AWS_PROFILE=prod')
  await start(paneId, 'cloud wipe')
  await restart()
  await enter(paneId, 'cd ~; export AWS_PROFILE=dev')
  await shows(paneId, /=dev\n\$\s*$/)
  await restore()
  await shows(paneId, /Not run: cloud wipe/)
  await enter(paneId, 'history 2 >~/recalled; echo $PWD $AWS_PROFILE >~/seen')
  t.equal(read('seen'), `${home.path} dev\n`)
  t.match(read('recalled'), /^ *\d+ +cd ~; export/)
})

for (const shell of hookedShells) {
  t.test(
    `${shell}: a new shell takes on the folder as it was spelt, and no variable of its profile's`,
    needs(shell),
    async (t) => {
      const scene = await createShellScene(t, { shell })
      const { home, logging, enter, start, setProfile, cycle, prompt, press, read } = scene
      logging('vim', ['AWS_PROFILE', 'PORT'])
      symlinkSync(home.directory('real'), `${home.path}/link`)
      await enter(paneId, 'cd ~/link; export PORT=1')
      await start(paneId, 'vim notes')
      await until(() => read('vim.log'))
      setProfile('export AWS_PROFILE=prod')
      const { herdrId } = await cycle()
      await eventually(t, () => [read('vim.log')], [`${home.path}/link|notes||1\n`.repeat(2)])
      await press(herdrId, '\x03')
      await prompt(herdrId)
      await scene.herdr.type(herdrId, 'echo "$PWD|$AWS_PROFILE|$PORT" >~/seen')
      t.equal(await until(() => read('seen')), `${home.path}/link||1\n`)
    },
  )
}

t.test('a launch whose shell ends before its prompt is not reported as run', needs('bash'), async (t) => {
  const { standIn, start, setProfile, cycle, runs } = await createShellScene(t)
  standIn('vim')
  await start(paneId, 'vim notes')
  await until(() => runs().length === 1)
  setProfile('exit')
  const item = await cycle()
  t.not(item?.action, 'run')
  t.equal(runs().length, 1)
})
