import { execFileSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { files, filesAtAGlance, NotAnswering } from '../../../server/platform/outside/files.js'
import { outputOf, runProgram } from '../../../server/platform/outside/programs.js'
import { createHome } from '../../support/home.js'
import { eventually, until } from '../../support/until.js'
import { createMount, helpersOf, withoutFuse as skip } from './hung-mount.js'

const outcomeOf = (asked) => asked.catch((error) => (error instanceof NotAnswering ? 'unknown' : error))

t.test('a name stays a name, whatever is in it', async (t) => {
  const home = createHome(t)
  const names = ["it's", '$(touch ran)', '`touch ran`', 'two\nlines\n', '*', '-n', 'é\\n %s'].sort()
  for (const name of names) {
    const folder = home.directory(name)
    t.same([await files.usableDirectory(folder), await files.isFolder(folder)], [folder, true])
  }
  t.same(await files.namesIn(home.path), names)
  for (const path of ['', `${home.path}\0`, join(home.path, 'none')]) t.equal(await files.exists(path), false)
})

t.test('files are read as they are, and only regular ones', async (t) => {
  const home = createHome(t)
  const [file, pipe, link] = ['file', 'pipe', 'link'].map((name) => join(home.path, name))
  const bytes = randomBytes(1_000_000)
  writeFileSync(file, bytes)
  execFileSync('mkfifo', [pipe])
  symlinkSync('none', link)
  const reads = await Promise.all([file, pipe, home.path, link].map((path) => files.read(path, 900_000)))
  t.ok(reads[0].bytes.equals(bytes.subarray(0, 900_000)))
  t.same(
    reads.map(({ fault }) => fault),
    [undefined, 'is not a regular file', 'is a directory', 'does not exist'],
  )
  t.ok(Math.abs((await files.writtenAt(file)) - statSync(file).mtimeMs) < 1)
  t.same([await files.isTaken(link), await files.linkTarget(link)], [true, 'none'])
  writeFileSync(file, ' one\\\n\ntwo')
  t.same([await files.smallText(file), await files.smallText(pipe)], [' one\\\n\ntwo', undefined])
})

t.test(
  'a hung mount holds one helper, however often it is asked, and answers once it is back',
  { skip },
  async (t) => {
    const home = createHome(t)
    const mount = await createMount(home)
    const folders = Array.from({ length: 50 }, (_, index) => mount.directory(`project${index}`))
    t.equal(await files.isFolder(folders[0]), true)
    await mount.hang()
    for (let round = 0; round < 3; round++) {
      const asked = [...folders, home.path].map((folder) => outcomeOf(filesAtAGlance.isFolder(folder)))
      t.same(await Promise.all(asked), [...folders.map(() => 'unknown'), true])
    }
    // A helper that was only slow is ended, and the next question starts another.
    const countHelpers = () => files.isFolder(home.path).then(() => helpersOf(process.pid).length)
    await eventually(t, countHelpers, 2, 'the stuck one, and one for everything else')

    mount.revive()
    await eventually(t, () => files.isFolder(folders[1]), true, 'the mount answers')
    await until(() => helpersOf(process.pid).length === 1, 'the stuck helper to end')
  },
)

t.test('a slow folder is waited for by one who has the patience', { skip }, async (t) => {
  const mount = await createMount(createHome(t))
  const folder = mount.directory('slow')
  await mount.hang()
  const patient = files.usableDirectory(folder)
  t.equal(await outcomeOf(filesAtAGlance.isFolder(folder)), 'unknown')
  mount.revive()
  t.equal(await patient, folder)
})

t.test('stuck helpers do not pile up behind many links to a hung mount', { skip }, async (t) => {
  const home = createHome(t)
  const mount = await createMount(home)
  const links = Array.from({ length: 14 }, (_, index) => join(home.path, `link${index}`))
  for (const link of links) symlinkSync(mount.path, link)
  await mount.hang()
  const asked = [...links, home.path].map((folder) => outcomeOf(filesAtAGlance.isFolder(folder)))
  t.same(await Promise.all(asked), [...links.map(() => 'unknown'), true])
  await eventually(t, () => helpersOf(process.pid).slice(9), [], 'the oldest helpers end')
})

t.test('a helper that is killed is replaced', { skip: process.platform !== 'linux' }, async (t) => {
  await files.isFolder('/')
  for (const pid of helpersOf(process.pid)) process.kill(pid, 'SIGKILL')
  await eventually(t, () => files.isFolder('/'), true)
})

t.test('a program that is missing or too slow is an error, and one that fails is not', async (t) => {
  await t.rejects(outputOf('no-such-program', []), /no-such-program could not be run/)
  await t.rejects(runProgram('sleep', ['100'], 50), /sleep did not answer within 0.05 s/)
  t.same([await outputOf('false', []), await outputOf('echo', ['$HOME'])], ['', '$HOME\n'])
})

t.test('a hung mount on the PATH holds up only the program that is looked for', { skip }, async (t) => {
  const mount = await createMount(createHome(t))
  const { PATH } = process.env
  await mount.hang()
  process.env.PATH = `${mount.path}:${PATH}`
  const running = runProgram('true', [], 200)
  process.env.PATH = PATH
  await t.rejects(running, /did not answer/)
})
