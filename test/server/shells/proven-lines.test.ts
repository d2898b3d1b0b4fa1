// A job has a line only if that very line started it.
import fc from 'fast-check'
import t from 'tap'
import { isAlive } from '../../../server/platform/processes.js'
import { createHookedTerminal, needsTerminal } from '../../support/hooked-terminal.js'
import { hookedShells } from '../../support/real-shells.js'
import { until } from '../../support/until.js'

const hidden = (name) => ({ name, argv: [name], kept: 'hidden', typed: undefined })
const ignoreBoth = 'HISTCONTROL=ignoreboth'

for (const shell of hookedShells.filter((each) => each.endsWith('bash'))) {
  const test = (name, options, body) =>
    t.test(`${shell}: ${name}`, needsTerminal(shell), async (t) =>
      body(t, await createHookedTerminal(t, { shell, ...options })),
    )

  test(
    'a repeat is told from a hidden line, and each run has its status',
    { profile: `${ignoreBoth}; alias check='test -e'` },
    async (t, { enter, write, runs, start, press, stopServer, stored }) => {
      const line = 'true && test  -e ok >/dev/null'
      await enter(line)
      write('ok', '')
      for (const each of [line, ' true', ` ${line} && echo private`]) await enter(each)
      t.same(
        (await runs()).slice(0, 2),
        [1, 0].map((status) => ({ line, kept: 'whole', status })),
      )
      t.equal((await runs()).filter(({ status }) => status !== undefined).length, 2)

      t.has(await start('serve a'), { typed: { line: 'serve a' } })
      await press('\x03')
      t.has(await start('serve a'), { typed: { line: 'serve a' } })
      await press('\x03')
      t.has(await start(' X=1 serve a'), { argv: { 1: 'a' }, typed: undefined }, 'the arguments stand in')
      await press('\x03')
      t.has(await start(' serve private'), hidden('serve'))
      await press('\x03')
      stopServer()
      await enter(' echo private')
      t.notMatch(stored(), 'private')
    },
  )

  for (const [who, trap] of [
    ['nobody', ''],
    ['another tool', 'trap "seen=1" DEBUG'],
  ])
    test(
      `the history file's last line is repeated while ${who} has the DEBUG trap`,
      { profile: `${ignoreBoth}; echo 'API_URL=x serve 2>&1 | tee log' >~/.bash_history; ${trap}` },
      async (t, { start, read, press, enter }) => {
        if (!(await read()).hook.takesKeys && trap) return t.pass('this bash needs the trap')
        await start('\x1b[A')
        t.equal(await until(async () => (await read()).program.typed?.line), 'API_URL=x serve 2>&1 | tee log')
        await press('\x03')
        for (const line of [
          ' API_URL=y serve | tee log',
          ' API_URL=x serve',
          ' PORT=1 API_URL=x serve | tee log',
        ]) {
          t.notOk((await start(line)).typed, line)
          await press('\x03')
        }
        if (trap) t.match(await enter('trap -p DEBUG'), 'seen=1')
      },
    )

  test('a repeat keeps its line when its pane closes', { profile: ignoreBoth }, async (t, terminal) => {
    const { start, press, stopServer, startServer, lastReport, pid } = terminal
    await start('serve a')
    stopServer()
    await press('\x03')
    await press('serve a\r', /is up/)
    process.kill(pid, 'SIGHUP')
    await until(() => !isAlive(pid))
    startServer()
    t.has(await lastReport(), { running: { typed: { line: 'serve a' } } })
  })

  test('a pasted block never lends its earlier line', { profile: ignoreBoth }, async (t, terminal) => {
    const { start, read, press, startServer } = terminal
    // bash has had a paste as one text since 5.1, and reads typed-ahead lines one by one before that.
    const isBracketed = (await terminal.enter('')).includes('\x1b[?2004h')
    const paste = (text) => start(isBracketed ? `\x1b[200~${text}\x1b[201~` : text)
    for (const block of ['echo migrate\n  serve', 'echo migrate\n# then\n  serve \\\n a']) {
      t.has(await paste(block), hidden('serve'))
      startServer()
      t.has((await read()).program, hidden('serve'))
      await press('\x03')
    }
    t.has(await paste('echo migrate\nserve \\\na'), { typed: { line: 'serve a' } })
  })

  const share = 'history -a; history -c; history -r'
  for (const [where, options] of Object.entries({
    'before the hook': { profile: `${ignoreBoth}:erasedups; PROMPT_COMMAND='${share}'` },
    'after the hook': { profile: ignoreBoth, after: `PROMPT_COMMAND+=$'\\n${share}'` },
    'by a key': { profile: `${ignoreBoth}; bind -x '"\\C-t": ${share}'` },
  }))
    test(`another shell's line is not taken, with history shared ${where}`, options, async (t, terminal) => {
      const { enter, start, press } = terminal
      await enter('echo "wipe --all" >>~/.bash_history')
      await enter(' echo "wipe --more" >>~/.bash_history')
      t.has(await start(`${where === 'by a key' ? '\x14' : ''} serve`), hidden('serve'))
      await press('\x03')
      t.has(await start('serve b'), { typed: { line: 'serve b' } })
      t.notMatch((await terminal.runs()).map(({ line }) => `>${line}`).join(), '>wipe')
    })

  test(
    'a prompt command that is put before the hook does not hide the exit status',
    { after: `PROMPT_COMMAND="${share}; $PROMPT_COMMAND"` },
    async (t, { enter, runs }) => {
      await enter('false')
      t.has(await runs(), [{ line: 'false', status: 1 }])
    },
  )

  test(
    'an array of several rows is a line like any other',
    { profile: ignoreBoth },
    async (t, { enter, runs }) => {
      await enter('files=(\rone\rtwo\r); true')
      await enter(' hidden=(\rthree\r)')
      t.same(
        (await runs()).flatMap(({ line }) => line ?? []),
        ['files=( one two ); true'],
      )
    },
  )

  test(
    'without cmdhist the last of several lines is not the line',
    { profile: 'shopt -u cmdhist' },
    async (t, { start }) => {
      t.has(await start('X=1 \\\rserve a'), { argv: { 1: 'a' }, typed: undefined })
    },
  )

  test(
    'the hook leaves the shell as it was',
    { profile: `${ignoreBoth}; set -u` },
    async (t, { enter, read }) => {
      for (const space of ['', '', ' ']) {
        await enter(`${space}sh -c 'exit 3' last`)
        await enter(`${space}sh -c 'exit 3' last`)
        t.match(await enter('echo "<$? $_>"'), '<3 last>')
      }
      await enter('false | true')
      if ((await read()).hook.takesKeys) t.match(await enter('echo "<${PIPESTATUS[*]}>"'), '<1 0>')
      t.notMatch(await enter('history'), /retrace|unbound/)
    },
  )
}

for (const shell of hookedShells) {
  t.test(`${shell}: a job of a shell without the hook has no line`, needsTerminal(shell), async (t) => {
    const { enter, start } = await createHookedTerminal(t, { shell })
    await enter(`env PS1='$ ' sh -i`)
    t.has(await start('serve a'), { argv: { 1: 'a' }, typed: undefined, startId: undefined })
  })

  t.test(
    `${shell}: a whole line is the typed one, and no hidden one is kept`,
    needsTerminal(shell),
    async (t) => {
      const profile = shell.endsWith('bash')
        ? `${ignoreBoth}:erasedups`
        : shell.endsWith('zsh')
          ? 'setopt hist_reduce_blanks hist_ignore_all_dups'
          : ''
      const { press, runs, read } = await createHookedTerminal(t, { shell, profile })
      const word = fc.constantFrom(
        'a',
        '"b  c"',
        `'d\ne'`,
        `'f\n\n#g'`,
        '日本語',
        'claude',
        '\\;',
        '--token hunter2',
        '| cat',
        '; true',
        '  ',
      )
      const line = fc.array(word, { maxLength: 4 }).map((words) => ['true', ...words, 'z'].join(' '))
      const steps = fc.sample(fc.tuple(line, fc.constantFrom('new', 'new', 'again', 'hidden')), {
        seed: 1,
        numRuns: 25,
      })
      let [typed, whole] = ['true', 0]
      for (const [text, how] of steps) {
        const [{ length }, { linesStarted }] = [await runs(), (await read()).hook]
        if (how === 'new') typed = text
        await press(`${how === 'hidden' ? ` ${text} private` : typed}\r`, /\n/)
        await until(
          async () => (await read())?.hook.linesStarted > linesStarted && (await read())?.hook.isAtPrompt,
        )
        const stored = (await runs()).slice(length).filter(({ kept }) => kept === 'whole' || how === 'hidden')
        if (stored.length > 0)
          t.same(
            stored.map(({ line }) => line),
            [typed],
          )
        whole += stored.length
      }
      t.ok(whole >= 10, `${whole} lines were whole`)
    },
  )
}
