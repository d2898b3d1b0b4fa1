import { spawnSync } from 'node:child_process'
import { isDeepStrictEqual } from 'node:util'
import fc from 'fast-check'
import t from 'tap'
import { Agents } from '../../../server/agents/agents.js'
import { openEndOf } from '../../../server/model/shell-line.js'
import { endsInBarePrompt, endsInInterrupt, endsInTyping } from '../../../server/shells/bare-prompt.js'
import { formOf, programNameIn } from '../../../server/shells/line-syntax.js'
import { storableLaunch, storableProgram } from '../../../server/shells/storable.js'

t.test('the form of a line', async (t) => {
  for (const [form, ...lines] of [
    ['simple', 'less a', `less 'a|b;$(c)' "d>e" f\\&`, 'A=1 vim', 'less \\\n a # b; c', 'less a;'],
    ['list', 'cd x && less a', 'a; b', 'a\nb', 'a || b'],
    ['complex', 'a | b', 'a > b', 'a &', 'less $(x)', 'less "`x`"', 'less <(x)', `less "'$(x)'"`],
    ['complex', "less 'a", 'less <<<a', 'if a; then b; fi', `less 'a\\' ';b;' '`],
  ])
    for (const line of lines) t.equal(formOf(line), form, line)
  t.equal(formOf(`less $'a\\';b'`, 'bash'), 'simple')
  t.equal(formOf(`less 'a\\'' ; b #'`, 'fish'), 'list')
  t.same(
    ['A=1 make', '"$EDITOR" x', 'PATH=/x make'].map((line) => programNameIn(line)),
    ['make', undefined, undefined],
  )
})

t.test('a line is unfinished until the row at which bash can read it', async (t) => {
  const bashReads = (line) => spawnSync('bash', ['-nc', line], { encoding: 'utf8' }).stderr === ''
  for (const rows of [
    ['a "b', "c'", 'd"'],
    ['a |', '', 'b &&', '# why', "c # don't"],
    ['cat <<A <<-B |', 'fi', 'A', '\tB', 'wc'],
    ['if a', 'then for b in c; do', 'echo done', 'done', 'fi'],
    ['f() {', 'a=(', 'b', ')', '}'],
    ['case a in', 'b) echo $(c', ')', ';;', 'esac &'],
    ['a \\\\'],
  ])
    for (let count = 1; count <= rows.length; count++) {
      const line = rows.slice(0, count).join('\n')
      t.same(
        [openEndOf(line) !== undefined, bashReads(line)],
        [count < rows.length, count === rows.length],
        line,
      )
    }
  t.same(['a \\', 'if a "b', '{ cat <<A'].map(openEndOf), ['command', 'text', 'text'])
})

const agents = new Agents()
const stored = (line, shell = 'bash') => storableLaunch({ cwd: '/', shell, line }, agents)

t.test("a line keeps an agent's wrapper and flags, and loses its prompt however that arrives", async (t) => {
  for (const [line, expected, shell] of [
    ['claude "fix the login"', 'claude'],
    ['cd x && A=1 claude --model opus -p "fix it" | tee log', 'cd x && A=1 claude --model opus | tee log'],
    ['claude \\\n  --model opus \\\n  fix', 'claude \\\n  --model opus'],
    ['claude 2>log fix', 'claude'],
    ['>log claude fix #12 too', '>log claude'],
    [`claude $'it\\'s; broken'; ls`, 'claude; ls'],
    [`claude 'it\\'s; broken'; ls`, 'claude; ls', 'fish'],
    ['true; and claude (echo fix it)', 'true; and claude', 'fish'],
    ['claude "$(echo "fix; it")" && ls', 'claude && ls'],
    ['x=$(claude -p fix); echo `pi fix`', 'x=$(claude); echo `pi`'],
    ['if true; then claude fix; fi', 'if true; then claude; fi'],
    ['opencode --prompt fix', 'opencode'],
    ['./codex fix', './codex'],
    ['echo fix | target/release/codex', 'target/release/codex'],
    ['node out/claude.js --model opus fix', 'node out/claude.js --model opus'],
    [`ssh box 'cd x; bin/claude fix'`, `ssh box 'cd x; bin/claude'`],
    [`./pi 'fix it'`, './pi'],
    ['~/app/pi fix the login', '~/app/pi'],
    [`ls; echo 'fix it' | tr a b |\n claude -p`, 'ls; \n claude -p'],
    ['{ echo fix; echo it; } | (cd x; claude -p)', '(cd x; claude -p)'],
    ['echo fix | while read p; do claude -p "$p"; done', 'while read p; do claude; done'],
    ['echo fix | xargs -0 claude -p', 'xargs -0 claude -p'],
    ["claude -p <<'END' | less\nfix it's\nEND\nls", 'claude -p | less\nls'],
    ['cat <<END | claude -p\nfix it\nEND', 'claude -p'],
    ['claude -p <<< "fix it"', 'claude -p'],
    ['claude -p < <(echo fix)', 'claude -p'],
    [`P='fix it'; claude "$P"`, 'P=; claude'],
    ['for p in fix it; do claude $p; done', 'for p in; do claude; done'],
    ['set p fix; claude $p', 'set p; claude', 'fish'],
    ['env A=b nice -n 5 npx -y claude fix', 'env A=b nice -n 5 npx -y claude'],
    ['docker exec -it -w /app dev claude "fix it"', 'docker exec -it -w /app dev claude'],
    ['docker compose -f a.yml run --rm dev codex fix', 'docker compose -f a.yml run --rm dev codex'],
    ['kubectl -n a exec -it pod -c b -- claude fix', 'kubectl -n a exec -it pod -c b -- claude'],
    ['sudo -Hu pi claude fix', 'sudo -Hu pi claude'],
    [`ssh box 'claude "fix it"'`, 'ssh box claude'],
    [`ssh -p 22 box -t claude 'fix; it'`, 'ssh -p 22 box -t claude'],
    [`ssh box "bash -lc 'cd x; claude fix'"`, `ssh box 'bash -lc '\\''cd x; claude'\\'''`],
    [`sh -c 'claude "$1"' _ fix`, 'sh -c claude'],
    ['echo fix | ssh box claude -p', 'ssh box claude -p'],
    ['ssh box <<END\nclaude fix\nEND', 'ssh box'],
  ])
    t.has(stored(line, shell), { line: expected, kept: 'without prompt' }, line)
})

t.test('a line with no prompt stays as it was typed', async (t) => {
  for (const line of [
    'bash deploy.sh hermes --dry-run',
    'kubectl delete pod hermes --dry-run=client',
    'npm run reset-db-then claude now',
    'python3 orchestrate.py --agent claude now',
    'sudo rsync -a /srv/new/ /home/pi --dry-run',
    'uv run --with hermes app.py',
    'docker run --name claude hermes serve',
    `bash notify.sh 'claude is done'`,
    `sh -c 'bash deploy.sh hermes -n'`,
    ...['./pi', '~/app/hermes', 'python3 goose.py', 'python3 -m pi', 'bash hermes.sh', 'node pi'].map(
      (script) => `${script} 5`,
    ),
    'goose -dir db postgres down-to 5',
    'ssh pi ls -l',
    './hermes deploy prod --dry-run',
    './codex --model o3',
    'cd claude && make watch  ',
    'cat <<END\nclaude is here\nEND',
    'sort <pi -r # or; claude hi',
    'all=(claude codex); for pi in a b; do :; done',
    'claude  --model "opus" -c  ',
    'claude -p <prompt.md >log',
    'codex resume --last -s read-only',
    'claude --resume 0b0e-11 --add-dir ~/x',
  ])
    t.has(stored(line), { line, kept: 'whole' }, line)
})

t.test('what is stored is what was typed, or is not whole', async (t) => {
  const pieces = [
    ...'claude pi goose bash ssh sudo env npx sh -c -p --model --token x.sh A=b END if fi { } ( ) $( ` | ; && < <<< <<END # \\'.split(
      ' ',
    ),
    ...["'", '"', "$'", '\n', ' ', '\t', "'claude hi'", 'claude hi'],
  ]
  const words = fc.array(
    fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...pieces) }, { weight: 1, arbitrary: fc.string() }),
    { size: 'medium', maxLength: 14 },
  )
  const seen = new Set()
  fc.assert(
    fc.property(words, fc.constantFrom(' ', ''), fc.constantFrom('bash', 'fish'), (argv, gap, shell) => {
      const launch = stored(argv.join(gap), shell)
      const program = storableProgram({ name: 'x', argv }, agents)
      seen.add(launch.kept).add(`arguments ${program.kept}`)
      return (
        (launch.kept === 'whole') === (launch.line === argv.join(gap)) &&
        (program.kept === 'whole') === isDeepStrictEqual(program.argv, argv)
      )
    }),
    { seed: 1, numRuns: 3000 },
  )
  t.equal(seen.size, 6, 'whole, masked and without prompt were all met')
})

t.test('a line of any depth is read', async (t) => {
  for (const piece of ['(', '$(', '"$(', '{ ', 'eval ', 'sh|', 'ssh a '])
    t.equal(stored(`claude hi; ${piece.repeat(3000)}a`).line, `claude; ${piece.repeat(3000)}a`, piece)
})

t.test('a screen ends in a bare prompt, or in doubt does not', async (t) => {
  for (const screen of [
    'me@box:~$ ',
    'box% ',
    'out\n~/app on main\n❯ \n\n',
    '/app>       12:01',
    '➜  app ',
    `^C⏎${' '.repeat(77)}$ `,
  ])
    t.ok(endsInBarePrompt(screen), screen)
  for (const screen of [
    '',
    '$ rm -rf ',
    '$ echo $',
    '$ cat >',
    '$ echo \\\n> ',
    'dquote> ',
    'Update? [Y/n] ',
    'Password: ',
    'Continue (y/n)',
  ])
    t.notOk(endsInBarePrompt(screen), screen)
})

t.test('a screen ends in typing, or in doubt does not', async (t) => {
  for (const screen of ['me@box:~$ rm -rf ', '❯ echo $(date)', "(reverse-i-search)`dep': ./deploy"])
    t.ok(endsInTyping(screen), screen)
  for (const screen of ['me@box:~$ ', '$ ls\nout\n$ ', 'me > app > main > ', '/app>       12:01', '➜  app '])
    t.notOk(endsInTyping(screen), screen)
})

t.test('Ctrl+C on the screen counts only for the last command', async (t) => {
  const fishMark = `^C⏎${' '.repeat(77)}`
  for (const screen of ['$ serve\n^C\n$ ', '^C\n\n~/app on main\n❯ ', `$ serve\n${fishMark}$ `])
    t.ok(endsInInterrupt(screen), screen)
  for (const screen of ['$ serve\n$ ', '^C\nme:~$ serve\nme:~$ ', `${fishMark}$ serve\n$ `])
    t.notOk(endsInInterrupt(screen), screen)
})
