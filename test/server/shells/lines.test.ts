import t from 'tap'
import { Agents } from '../../../server/agents/agents.js'
import { endsInBarePrompt } from '../../../server/shells/bare-prompt.js'
import { formOf, programNameIn } from '../../../server/shells/line-syntax.js'
import { storableLaunch } from '../../../server/shells/storable.js'

t.test('the form of a line', async (t) => {
  for (const [form, ...lines] of [
    ['simple', 'less a', `less 'a|b;$(c)' "d>e" f\\&`, 'A=1 vim'],
    ['list', 'cd x && less a', 'a; b', 'a\nb', 'a || b'],
    ['complex', 'a | b', 'a > b', 'a &', 'less $(x)', 'less "`x`"', 'less <(x)', `less "'$(x)'"`],
  ])
    for (const line of lines) t.equal(formOf(line), form, line)
  t.same(['A=1 make', '"$EDITOR" x', 'PATH=/x make'].map(programNameIn), ['make', undefined, undefined])
})

t.test("a line keeps an agent's wrapper and flags, and loses its prompt", async (t) => {
  const stored = (line) => storableLaunch({ cwd: '/', shell: 'bash', line }, new Agents()).line
  for (const [line, expected = line] of [
    ['claude "fix the login"', 'claude'],
    ['cd x && A=1 claude --model opus -p "fix it" | tee log', 'cd x && A=1 claude --model opus | tee log'],
    ['docker exec -it dev claude "fix it"', 'docker exec -it dev claude'],
    [`ssh box 'claude "fix it"'`, 'ssh box claude'],
    ['ssh pi@box'],
    ['ssh pi ls -l'],
    ['grep -r claude src docs'],
    ['cd claude && make watch'],
  ])
    t.equal(stored(line), expected)
})

t.test('a screen ends in a bare prompt, or in doubt does not', async (t) => {
  for (const screen of ['me@box:~$ ', 'box% ', 'out\n~/app on main\n❯ \n\n', '/app>       12:01', '➜  app '])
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
