import t from 'tap'
import { createHookedTerminal, needsTerminal } from '../../support/hooked-terminal.js'
import { hookedShells } from '../../support/real-shells.js'
import { eventually, until } from '../../support/until.js'

const told = (jobs = []) =>
  jobs.map(({ typed, name, argv }) => typed?.line ?? [name, ...argv.slice(1)]).sort()

for (const shell of hookedShells) {
  t.test(`${shell}: jobs keep their lines through Ctrl+Z, fg and bg`, needsTerminal(shell), async (t) => {
    const profile = 'sleep 100 >/dev/null &'
    const { start, press, enter, read, startServer } = await createHookedTerminal(t, { shell, profile })
    const foreground = async (line) => {
      await press(`${line}\r`, /\n/)
      return until(async () => (await read())?.program)
    }
    const first = await start('PORT=4000 serve a | cat')
    await press('\x1a')
    await press('other b\r', /is up/)
    t.same(told((await read()).otherJobs), ['PORT=4000 serve a | cat'])
    await press('\x1a')
    t.same(told((await read()).otherJobs), ['PORT=4000 serve a | cat', 'other b'])
    t.notOk((await read()).hook.ended, 'a suspended job has not ended')

    const { pid, startId } = first
    t.has(await foreground('fg %2'), { pid, startId, typed: { line: 'PORT=4000 serve a | cat' } })
    await press('\x1a')
    await enter('bg %2')
    t.same(told((await read()).otherJobs), ['PORT=4000 serve a | cat', 'other b'])
    startServer()
    t.has(await foreground('fg %2'), { pid, startId, typed: { line: 'PORT=4000 serve a | cat' } })
    await press('\x03')
    t.has((await read()).hook.ended, { startId })
  })

  t.test(
    `${shell}: with no server, the hook tells what became of each job`,
    needsTerminal(shell),
    async (t) => {
      const terminal = await createHookedTerminal(t, { shell })
      const { press, enter, read, stopServer, startServer, lastReport } = terminal
      const lines = (jobs) => jobs.map((job) => (job.program ?? job).typed.line)
      stopServer()
      await press('env true | serve a\r', /is up/)
      await press('\x1a')
      await enter('sleep 100 &')
      await press('other b\r', /is up/)
      await press('\x1a')
      await press('fg\r', /other b/)
      startServer()
      const resumed = await lastReport()
      t.same(
        [resumed.running.typed.line, lines(resumed.otherJobs).sort()],
        ['other b', ['env true | serve a', 'sleep 100 &']],
      )

      const { startId } = await until(async () => (await read())?.program)
      await press('\x03')
      const { pid } = resumed.otherJobs.find(({ name }) => name === 'sleep')
      process.kill(pid)
      await until(async () => (await read()).otherJobs.length === 1)
      const { linesStarted } = (await read()).hook
      await enter('true')
      // A shell draws its prompt anew when it tells of a job's end.
      await until(async () => {
        const { hook } = await read()
        return hook.linesStarted > linesStarted && hook.isAtPrompt
      })
      t.same((await read()).hook.resumedToEnd, [startId])
      const { otherJobs, endedAside } = await lastReport()
      t.same([lines(otherJobs), lines(endedAside)], [['env true | serve a'], ['sleep 100 &']])
    },
  )

  t.test(
    `${shell}: a background job has its line only if that is all of it`,
    needsTerminal(shell),
    async (t) => {
      const { enter, read, home } = await createHookedTerminal(t, { shell })
      if (!(await read()).hook.takesKeys) return t.pass('this bash does not report a subshell')
      home.directory('x')
      for (const line of [
        'sleep 101 &',
        'true; sleep 102 &',
        'sleep 103 & sleep 104 &',
        ' sleep 105 &',
        'cd x && sleep 106 &',
      ])
        await enter(line)
      const last = shell.endsWith('bash') ? 'cd x && sleep 106 &' : ['sleep', '106']
      const expected = [
        'sleep 101 &',
        ['sleep', '102'],
        ['sleep', '103'],
        ['sleep', '104'],
        ['sleep'],
        last,
      ].sort()
      await until(async () => told((await read()).otherJobs).join() === expected.join()).catch(
        () => undefined,
      )
      const { otherJobs } = await read()
      t.same(told(otherJobs), expected)
      t.equal(new Set(otherJobs.map(({ startId }) => startId)).size, 6)
    },
  )
}

t.test(
  "without the hook jobs have their arguments, and the shell's helpers are left out",
  needsTerminal('bash'),
  async (t) => {
    const profile = 'coproc sleep 201; exec 7< <(sleep 202); nohup sleep 203 >/dev/null 2>&1 & disown'
    const { start, press, enter, read } = await createHookedTerminal(t, { hook: false, profile })
    t.type((await start('serve a')).pid, 'number')
    await press('\x1a')
    await enter('sleep 204 &')
    await eventually(t, async () => told((await read()).otherJobs), [
      ['serve', 'a'],
      ['sleep', '204'],
    ])
  },
)

t.test(
  'without the hook a pipeline is found though its first command has ended',
  needsTerminal('zsh'),
  async (t) => {
    const { press, read } = await createHookedTerminal(t, { shell: 'zsh', hook: false })
    await press(`echo | serve '' last\r`, /is up/)
    await press('\x1a')
    t.same(told((await read()).otherJobs), [['serve', '', 'last']])
  },
)

for (const hook of [true, false])
  t.test(
    `fish ${hook ? 'with' : 'without'} the hook: a pipeline that begins with a builtin is a job`,
    needsTerminal('fish'),
    async (t) => {
      const { start, press, read } = await createHookedTerminal(t, { shell: 'fish', hook })
      await press('echo | other b &\r', /is up/)
      const aside = [hook ? 'echo | other b &' : ['other', 'b']]
      const idle = await until(async () => (await read())?.otherJobs && read())
      t.same([idle.program, idle.isShellBusy, told(idle.otherJobs)], [undefined, false, aside])
      t.has(await start('echo | serve a'), { name: 'serve', argv: { 1: 'a' }, partial: true })
      t.same(told((await read()).otherJobs), aside)
    },
  )

t.test(
  'fish: such a pipeline stays in the background while fish itself works',
  needsTerminal('fish'),
  async (t) => {
    const { press, read } = await createHookedTerminal(t, { shell: 'fish' })
    await press('echo | other b &\r', /is up/)
    await until(async () => (await read())?.otherJobs)
    await press('command mkfifo pipe; echo at (echo work); read line <pipe\r', /at work/)
    const { program, otherJobs } = await until(read)
    t.not(program?.name, 'other')
    t.same(told(otherJobs ?? []), ['echo | other b &'])
  },
)

t.test('a job that has ended since herdr listed it is not read', needsTerminal('bash'), async (t) => {
  const { press, list, read } = await createHookedTerminal(t, { hook: false })
  await press('PORT=1 serve a\r', /is up/)
  const job = list()
  await press('\x03')
  t.equal(await read(job), undefined)
})

t.test('a process whose arguments are gone has no whole command', needsTerminal('bash'), async (t) => {
  const { press, list, read } = await createHookedTerminal(t, { hook: false })
  await press('serve a\r', /is up/)
  const job = list()
  for (const member of job.foreground_processes) member.argv = null
  t.has((await read(job)).program, { name: 'serve', argv: undefined, kept: undefined })
})

t.test('a function that zsh suspended before it was seen keeps its line', needsTerminal('zsh'), async (t) => {
  const profile = 'ship() { true && X=1 serve "$@"; }'
  const { press, read } = await createHookedTerminal(t, { shell: 'zsh', profile })
  await press('ship a\r', /is up/)
  await press('\x1a')
  await press('fg\r', /continued/)
  const program = await until(async () => (await read())?.program)
  t.has(program, { name: 'serve', typed: { line: 'ship a' } })
})
