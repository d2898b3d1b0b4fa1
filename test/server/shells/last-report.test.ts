import { readdirSync, renameSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { createHookedTerminal, needsTerminal } from '../../support/hooked-terminal.js'
import { hookedShells } from '../../support/real-shells.js'
import { eventually, until } from '../../support/until.js'

const fileIn = (folder) =>
  join(
    folder,
    readdirSync(folder).find((name) => /^[\d-]+$/.test(name)),
  )

for (const shell of hookedShells) {
  const test = (name, body) =>
    t.test(`${shell}: ${name}`, needsTerminal(shell), async (t) =>
      body(t, await createHookedTerminal(t, { shell })),
    )

  test('a job that was cut off is reported by any later server, until its pane is dealt with', async (t, terminal) => {
    const { start, crash, startServer, lastReport, stored, forget, openTerminals, folder, read } = terminal
    const { startId } = await start('serve private')
    startServer()
    t.has((await read()).program, { startId })
    await crash()
    for (let count = 0; count < 2; count++) {
      startServer()
      t.has(await lastReport(), {
        isIntact: true,
        running: { name: 'serve', startId, typed: { line: 'serve private' } },
      })
    }
    await forget('serve public')
    t.match(stored(), 'private')
    await forget('serve private')
    t.notMatch(stored(), 'private')
    openTerminals.pop()
    await eventually(t, () => readdirSync(folder), ['parts'])
  })

  test('a forgotten line that was read late leaves the notes and the report, and the others stay', async (t, terminal) => {
    const { press, enter, crash, stopServer, startServer, lastReport, stored, forget } = terminal
    stopServer()
    await enter('sleep 100 &')
    await press('serve private\r', /is up/).then(() => press('\x03'))
    await crash()
    startServer()
    t.match(stored(), 'private')
    await forget('serve private')
    t.notMatch(stored() + JSON.stringify(await lastReport()), 'private')
    startServer()
    t.has(await lastReport(), { otherJobs: [{ typed: { line: 'sleep 100 &' } }] })
  })

  test('the notes of an ended shell go at once when its pane is forgotten', async (t, terminal) => {
    const { start, crash, startServer, forget, openTerminals, folder } = terminal
    await start('serve private')
    await crash()
    startServer()
    openTerminals.pop()
    await forget()
    t.same(readdirSync(folder), ['parts'])
  })

  test('what happened while no server ran counts, in a nested shell too', async (t, terminal) => {
    const { start, press, enter, crash, stopServer, startServer, lastReport } = terminal
    await start('serve a')
    stopServer()
    await press('\x03')
    await enter(shell)
    await enter('sleep 100 &')
    await press('PORT=1 other b\r', /is up/)
    await crash()
    startServer()
    startServer()
    // The end of the outer shell hangs up on the job, which the inner one may live to report.
    const { running, ended, ...report } = await lastReport()
    t.has(
      { ...report, cutOff: running ?? (ended.status === 129 && ended.program) },
      {
        isIntact: true,
        cutOff: { name: 'other', typed: { line: 'PORT=1 other b', kept: 'whole' } },
        otherJobs: { length: 1, 0: { typed: { line: 'sleep 100 &' } } },
      },
    )
  })

  test('a shell without the hook inside it is no job, and hides none', async (t, terminal) => {
    const { enter, crash, lastReport } = terminal
    await enter('sleep 100 &')
    await enter(`env PS1='$ ' sh -i`)
    await crash()
    t.has(await lastReport(), { isIntact: true, running: undefined, otherJobs: [{ name: 'sleep' }] })
  })

  test('a line is known though the report of its end could not be written', async (t, terminal) => {
    const { press, crash, lastReport, folder } = terminal
    await press('serve a\r', /is up/)
    await lastReport()
    await crash()
    truncateSync(fileIn(folder))
    t.has(await lastReport(), { isIntact: false, running: undefined, unseen: { typed: { line: 'serve a' } } })
  })

  test('a job that ended unwatched is not running', async (t, terminal) => {
    const { start, press, crash, stopServer, startServer, lastReport } = terminal
    const { startId, pid } = await start('serve a')
    stopServer()
    process.kill(-pid, 'SIGTERM')
    await press('')
    await crash()
    startServer()
    t.has(await lastReport(), { isIntact: true, running: undefined, ended: { startId, status: 143 } })
  })

  for (const fg of ['fg', 'fg %1'])
    test(`a job that ${fg} has brought back ends with its own status`, async (t, terminal) => {
      const { start, press, read, lastReport } = terminal
      const { startId, pid } = await start('serve a')
      await press('\x1a')
      await press(`${fg}\r`, /serve a/)
      await until(async () => (await read())?.program?.pid)
      process.kill(-pid, 'SIGTERM')
      t.has(await until(async () => (await lastReport()).ended), { startId, status: 143 })
      await until(async () => (await read())?.hook.isAtPrompt)
      await press('true\r', /true/)
      await eventually(t, async () => (await lastReport()).ended?.status, 0)
    })

  test('how long a job ran is known with no server', async (t, terminal) => {
    const { enter, stopServer, startServer, lastReport } = terminal
    stopServer()
    await enter('sleep 0.3')
    startServer()
    t.ok((await lastReport()).ended.ranMs >= 290)
  })

  test('a job keeps its line though the report of its suspension is lost', async (t, terminal) => {
    const { start, press, enter, folder, lastReport, stopServer, startServer } = terminal
    const { startId } = await start('serve a')
    stopServer()
    await press('\x1a')
    truncateSync(fileIn(folder))
    startServer()
    await enter('true')
    t.has(await lastReport(), { isIntact: true, otherJobs: [{ name: 'serve', startId }] })
  })

  test('a report that cannot be written empties the file, and the loss is told', async (t, terminal) => {
    const { start, press, enter, read, folder, lastReport, problems, stopServer, startServer } = terminal
    await start('serve a')
    stopServer()
    const file = fileIn(folder)
    renameSync(file, `${file}.aside`)
    symlinkSync('/dev/full', file)
    t.notMatch(await press('\x03'), /retrace/)
    await enter('true')
    renameSync(`${file}.aside`, file)
    truncateSync(file)
    startServer()
    t.has(await lastReport(), { isIntact: false, running: undefined })
    const { startId } = await start('other b')
    t.has(await lastReport(), { isIntact: true, running: { startId } })
    t.match(problems(), [/^1 command is missing/])
    t.equal((await read()).hook.linesStarted, 3)
  })
}

for (const shell of ['bash', 'zsh'])
  t.test(
    `${shell}: the hook itself empties a file that it cannot append to`,
    needsTerminal(shell),
    async (t) => {
      const { enter, press, read, lastReport } = await createHookedTerminal(t, {
        shell,
        profile: `trap '' XFSZ`,
      })
      // The server is done with the line's own entry before the file is emptied.
      await press('read go; ulimit -Sf 0\r', /ulimit/)
      await until(async () => (await read()).hook.linesStarted === 1)
      await enter('')
      await until(async () => !(await lastReport()).isIntact)
      t.has(await lastReport(), { isIntact: false, running: undefined })
      await enter('ulimit -Sf unlimited')
      await eventually(t, async () => (await lastReport()).isIntact, true)
    },
  )

t.test(
  'a later shell with the same pid neither speaks for a pane nor wipes its report',
  needsTerminal('bash'),
  async (t) => {
    const { start, crash, stopServer, startServer, lastReport, folder, pid } = await createHookedTerminal(t)
    const { startId } = await start('serve a')
    stopServer()
    await crash()
    const facts = `.at=${Date.now() / 1000} .n=1 ;`
    const entry = ['', 'retrace1', 'start', 'zsh', '1', '1', '', '/', facts, 'wipe', 'end', '']
    writeFileSync(join(folder, `${pid}-1`), entry.join('\0'))
    startServer()
    t.has(await lastReport(), { isIntact: true, running: { startId } })
    t.equal(await lastReport('another terminal'), undefined)
  },
)

t.test('a loop that zsh suspended while no server ran is still its job', needsTerminal('zsh'), async (t) => {
  const { start, press, stopServer, startServer, lastReport } = await createHookedTerminal(t, {
    shell: 'zsh',
  })
  const line = 'for each in a; do serve $each; done'
  const { startId } = await start(line)
  stopServer()
  await press('\x1a')
  startServer()
  t.has(await lastReport(), { running: undefined, otherJobs: [{ startId, typed: { line } }] })
})

t.test('a job that only its line told of is known to the next server', needsTerminal('bash'), async (t) => {
  const { enter, start, press, stopServer, startServer, lastReport } = await createHookedTerminal(t)
  await enter('bash')
  const { startId } = await start('echo | serve a')
  stopServer()
  await press('\x03')
  startServer()
  t.has(await lastReport(), { ended: { program: { startId } } })
})

t.test(
  'a file that retrace 0.3 wrote gives its lines to search, and none to a job',
  needsTerminal('bash'),
  async (t) => {
    const { start, runs, folder, pid, stopServer, startServer, lastReport } = await createHookedTerminal(t, {
      hook: false,
    })
    const entry = (kind, detail, text = '') =>
      ['', 'retrace1', kind, 'bash', '1', process.pid, detail, '/', '.at=\n', text, 'end', ''].join('\0')
    const prompt = (last) => entry('prompt', 0) + entry('history', 'history', last)
    const [earlier, line] = ['    1  wipe\n', '    2  serve a && wipe\n']
    stopServer()
    writeFileSync(
      join(folder, String(pid)),
      prompt(earlier) +
        entry('start', 'history', earlier) +
        prompt(earlier) +
        entry('start', 'history', line),
    )
    startServer()
    t.has(await start('serve a'), { name: 'serve', typed: undefined, startId: undefined })
    t.same(
      (await runs()).map(({ line }) => line),
      ['serve a && wipe'],
    )
    t.equal(await lastReport(), undefined)
    await eventually(t, () => readdirSync(folder), ['parts'])
  },
)
