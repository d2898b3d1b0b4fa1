// The plugin's scripts under each shell that can be /bin/sh. MORE_SHELLS adds paths, such as that of a bash 3.2.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { basename, delimiter, join } from 'node:path'
import t from 'tap'
import { commandScript } from '../../plugin/setup/command-file.js'
import { createHome } from '../support/home.js'
import { copyRelease } from '../support/release.js'
import { run } from '../support/retrace.js'
import { createScene } from '../support/scene.js'
import { inTerminal, withoutTmux } from '../support/tmux.js'
import { until } from '../support/until.js'

const installed = (name) =>
  ['/bin', '/usr/bin'].map((folder) => join(folder, name)).find((path) => existsSync(path))

const shells = [
  ...['dash', 'bash', 'zsh', 'busybox'].map((name) => [name, installed(name)]),
  ...(process.env.MORE_SHELLS?.split(delimiter) ?? []).map((path) => [path, path]),
]

/** A folder in which the shell is `sh`, and so acts as one. With busybox, its tools stand in for GNU's too. */
function asSh(home, shell) {
  const bin = home.directory('bin')
  const names =
    basename(shell) === 'busybox'
      ? execFileSync(shell, ['--list'], { encoding: 'utf8' }).trim().split('\n')
      : ['sh']
  for (const name of names) symlinkSync(shell, join(bin, name))
  return { sh: join(bin, 'sh'), PATH: `${bin}:/usr/bin:/bin` }
}

for (const [name, shell] of shells) {
  const skip = !shell && `${name} is not installed`

  t.test(`under ${name}, keys, moves and the command work`, { skip }, async (t) => {
    const scene = await createScene(t, ['a', 'b'], { serve: false, simulated: true })
    const { home, herdr, retrace } = scene
    const { sh, PATH } = asSh(home, shell)
    const root = copyRelease(home)
    const env = { ...retrace.env, PATH, HERDR_SOCKET_PATH: herdr.socket, HERDR_BIN_PATH: 'true' }
    const script = (args, more = {}) => run(sh, args, { cwd: root, env: { ...env, ...more } })
    const quiet = { code: 0, stderr: '' }
    const noNode = { RETRACE_NODE: '/nonexistent' }

    t.match(await script(['plugin/launch', 'action', 'last'], noNode), { code: 1, stderr: /needs Node\.js/ })
    t.has(await script(['plugin/launch', 'startup']), quiet)
    await scene.visit('w1', 'w2')
    t.has(await script(['plugin/launch', 'focus'], noNode), quiet, 'a running server is reached without Node')
    t.has(await script(['plugin/launch', 'action', 'last']), quiet)
    await until(async () => (await scene.focused()).workspace_id === 'w1', 'the key to go back')

    t.match(await script(['plugin/command', 'history', '--json']), { code: 0, stdout: /"herdrId": ?"w2"/ })

    await scene.link(root)
    const command = join(home.path, 'retrace')
    writeFileSync(command, commandScript(retrace.locations, '/nonexistent'))
    t.has(await script([command, 'status']), quiet, "setup's command finds the plugin in herdr's registry")
  })

  t.test(`under ${name}, a stored Node that is broken or old is passed over`, { skip }, async (t) => {
    const home = createHome(t)
    const { sh } = asSh(home, shell)
    const root = copyRelease(home)
    const stored = join(home.path, 'stored node')
    writeFileSync(join(root, 'dist/node-path'), `${stored}\n`)
    const PATH = home.directory('path')
    symlinkSync(process.execPath, join(PATH, 'node'))
    const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
    const askVersion = (script) => {
      rmSync(stored, { force: true })
      if (script) writeFileSync(stored, `#!/bin/sh\n${script}`, { mode: 0o755 })
      return run(sh, [join(root, 'plugin/command'), '--version'], {
        cwd: home.path,
        env: { ...home.env, PATH },
      })
    }

    const asDyldFails = 'echo "dyld: Library not loaded: libicui18n.74.dylib" >&2; kill -s ABRT $$'
    for (const script of ['', asDyldFails, 'echo v8.17.0', 'echo v18.20.4', 'echo v20.9.0', 'echo v20.10.0'])
      t.same(await askVersion(script), { code: 0, stdout: `${version}\n`, stderr: '' }, script || 'gone')
    for (const recent of ['v20.11.0', 'v100.0.0'])
      t.has(await askVersion(`echo ${recent}`), { stdout: `${recent}\n` })
  })

  t.test(
    `under ${name}, a message is wrapped and waits for a key`,
    { skip: skip || withoutTmux },
    async (t) => {
      const home = createHome(t)
      const { sh, PATH } = asSh(home, shell)
      const message = join(copyRelease(home), 'plugin/ui/message')
      const variables = [`PATH=${PATH}`, 'RETRACE_MESSAGE=-n 100% of \\n these $words are plain text']
      const terminal = await inTerminal(home, [...variables, sh, message], { width: 30 })
      t.match(await terminal.shows(/Press any key/), /^-n 100% of \\n these \$words\s*\nare plain text\n/)
      t.equal(await terminal.format('pane_dead'), '0')
      await terminal.press('x')
      await until(async () => (await terminal.format('pane_dead')) === '1', 'the key to close it')
    },
  )
}
