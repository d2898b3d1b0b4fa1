import { execFileSync } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import t from 'tap'
import { globOf } from '../../../server/settings/glob.js'
import { Ignoring } from '../../../server/settings/ignoring.js'
import { amongFolders } from '../../../server/settings/patterns.js'
import { settingsIn } from '../../../server/settings/read.js'
import { createHome } from '../../support/home.js'
import { until } from '../../support/until.js'
import { createMount, withoutFuse } from '../platform/hung-mount.js'

const ignoringOf = (table, home = '/home/m[e]') => new Ignoring(settingsIn(table, 'file').settings, home)

t.test('a pattern matches what it does in bash', async (t) => {
  const joined = (parts, maxLength) =>
    fc.array(fc.constantFrom(...parts), { maxLength }).map((each) => each.join(''))
  const patterns = joined(
    ['a', 'b', ' ', '*', '*', '*', '?', '[a-c]', '[!a]', '[]-]', '[[:space:]]', '\\*', '.', '/'],
    4,
  )
  const cases = fc.sample(fc.tuple(patterns, joined([...'aab *]-./\n'], 4)), { seed: 1, numRuns: 3000 })
  const script = 'while (($#)); do [[ $2 == $1 ]]; printf $?; shift 2; done'
  const answers = execFileSync('bash', ['-c', script, 'bash', ...cases.flat()], { encoding: 'utf8' })
  t.same(
    cases.filter(([pattern, text], index) => globOf(pattern)(text) !== (answers[index] === '0')),
    [],
  )
  t.ok(answers.replaceAll('1', '').length > 200, 'many of them match')
})

t.test('text that is built to make a pattern backtrack gets its answer', async (t) => {
  t.notOk(globOf(`${'*a'.repeat(30)}*b`)('a'.repeat(10_000_000)))
  t.notOk(amongFolders([`${'/**/a'.repeat(30)}/b`])('/a'.repeat(2000)))
})

t.test('a command is matched as a whole line', async (t) => {
  const ignoring = ignoringOf({ ignore_commands: ['vault *', '*TOKEN*', 'ls'] })
  const lines = ['vault login', 'a \\\nTOKEN=1', 'ls ', 'ls -l', 'vault', 'man vault x']
  t.same(
    lines.filter((line) => ignoring.hidesLine(line, '/')),
    lines.slice(0, 3),
  )
})

t.test('a folder includes all that is below it, and the lines entered there', async (t) => {
  const ignoring = ignoringOf({ ignore_folders: ['~/tax/', '/srv/*/keys', '**/private', '/caf\u00e9'] })
  const hidden = [
    '/home/m[e]/tax',
    '/home/m[e]/tax/.a/b',
    '/srv/.x/keys/1',
    '/private',
    '/a/b/private/c',
    '/cafe\u0301',
  ]
  const others = ['/home/m[e]/taxi', '/home/me/tax', '/home/m[e]', '/srv/a/b/keys', '/privateer', '/']
  t.same(
    [...hidden, ...others].filter((path) => ignoring.hidesLine('ls', path)),
    hidden,
  )
})

t.test('a link counts, in the pattern and in the path', async (t) => {
  const home = createHome(t)
  const [tax, acme, clients] = ['disk/tax', 'disk/acme', 'clients'].map((name) => home.directory(name))
  symlinkSync(tax, join(home.path, 'tax'))
  symlinkSync(tax, join(home.path, 'shortcut'))
  symlinkSync(acme, join(clients, 'acme'))
  const ignoring = ignoringOf({ ignore_folders: ['~/tax', '~/clients/*/keys'] }, home.path)
  const hidden = [join(tax, '2024'), join(acme, 'keys'), join(home.path, 'shortcut')]
  await ignoring.followLinksInPatterns()
  await ignoring.followLinksIn(...hidden, acme)
  t.same(
    [...hidden, acme].filter((path) => ignoring.hidesFolder(path)),
    hidden,
  )
  t.same([...hidden, acme].filter(amongFolders(ignoring.folderPatterns)), hidden, 'and in a worker')
})

t.test('nothing is stored in a folder that has never answered', { skip: withoutFuse }, async (t) => {
  const home = createHome(t)
  const mount = await createMount(home)
  const ignoring = ignoringOf({ ignore_folders: ['~/tax'] }, home.path)
  await mount.hang()
  await ignoring.followLinksIn(mount.path)
  t.ok(ignoring.hidesLine('make', mount.path))
  await mount.revive()
  await until(() => ignoring.followLinksIn(mount.path).then(() => !ignoring.hidesLine('make', mount.path)))
})

t.test('a wrong pattern is named with its cause, and hides every line', async (t) => {
  for (const [key, pattern, cause] of [
    ['ignore_commands', 'vault [a', 'a [ is not closed'],
    ['ignore_commands', '[z-a]', 'z-a runs backwards'],
    ['ignore_commands', '[[:word:]]', '[:word:] is no class'],
    ['ignore_commands', 'a\\', 'it ends in a backslash'],
    ['ignore_commands', '@(ls|cd)', '(a|b) is not supported'],
    ['ignore_commands', '^vault.*', 'it is a regular expression'],
    ['ignore_commands', '', 'it is empty'],
    ['ignore_folders', 'tax', 'it must start with'],
    ['ignore_folders', '~/{a,b}', '{a,b} is not supported'],
    ['ignore_folders', '~/[a', 'a [ is not closed'],
  ]) {
    const table = { [key]: [pattern] }
    t.match(settingsIn(table, 'file').faults, [
      { text: `${JSON.stringify(pattern)} in ${key} is wrong: ${cause}` },
    ])
    t.ok(ignoringOf(table).hidesLine('ls', '/'))
  }
  for (const table of [{ ignore_commands: 'vault *' }, { ignore_command: ['vault *'] }])
    t.ok(ignoringOf(table).hidesLine('ls', '/'), JSON.stringify(table))
})
