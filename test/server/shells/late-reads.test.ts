// A read of a pane takes several steps, and the user goes on typing between them.
import { spawnSync } from 'node:child_process'
import { readdirSync, renameSync, truncateSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { createHookedTerminal, needsTerminal } from '../../support/hooked-terminal.js'
import { hookedShells } from '../../support/real-shells.js'
import { eventually, until } from '../../support/until.js'

const linesIn = ({ running, otherJobs }) => [running?.typed.line, otherJobs.map(({ typed }) => typed.line)]

for (const shell of hookedShells) {
  const test = (name, body) =>
    t.test(`${shell}: ${name}`, needsTerminal(shell), async (t) =>
      body(t, await createHookedTerminal(t, { shell })),
    )

  test('a read that began before Ctrl+Z does not take the next line for an fg', async (t, terminal) => {
    const { start, press, list, readSlowly, lastReport } = terminal
    await start('serve a')
    const outdated = list()
    await press('\x1a')
    await readSlowly(outdated, () => press('other b\r', /is up/).then(() => lastReport()))
    t.same(linesIn(await lastReport()), ['other b', ['serve a']])
  })

  test('nor does a read that found the job in the foreground', async (t, terminal) => {
    const { start, press, list, read, readSlowly, lastReport } = terminal
    await start('serve a')
    await press('\x1a')
    await press('fg\r', /serve a/)
    await until(async () => (await read())?.program)
    await readSlowly(list(), async () => {
      await press('\x1a')
      await press('other b\r', /is up/)
      await lastReport()
    })
    t.same(linesIn(await lastReport()), ['other b', ['serve a']])
  })

  test('nor does a list from before Ctrl+Z, whatever has become of its job', async (t, terminal) => {
    const { press, enter, list, read, lastReport } = terminal
    await press('env true | serve a\r', /is up/)
    const outdated = list()
    await press('\x1a')
    await enter('bg')
    await press('other b\r', /is up/)
    await read(outdated)
    t.same(linesIn(await lastReport()), ['other b', ['env true | serve a']])
  })

  test('a job of a shell without the hook is passed once that shell is left', async (t, terminal) => {
    const { start, press, enter, lastReport } = terminal
    await enter(`env PS1='$ ' sh -i`)
    const { pid, startId } = await start('serve a')
    t.same([startId, (await lastReport()).passedPids], [undefined, []])
    await press('\x03')
    await enter('exit')
    t.same((await lastReport()).passedPids, [pid])
  })
}

t.test(
  'a line of a nested shell that has gone before it is looked up has its pane',
  needsTerminal('bash'),
  async (t) => {
    const { ancestryOf, folder, pid } = await createHookedTerminal(t)
    const entry = ['', 'retrace1', 'start', 'zsh', '1', pid, '', '/', '.n=1 ;', 'serve a', 'end', '']
    writeFileSync(join(folder, 'unfinished'), entry.join('\0'))
    renameSync(join(folder, 'unfinished'), join(folder, `${spawnSync('true').pid}-1`))
    t.equal((await until(() => ancestryOf('serve a')))[1], pid)
  },
)

t.test('a line that brings a job back may go on to one of its own', needsTerminal('bash'), async (t) => {
  const { start, press, read, lastReport } = await createHookedTerminal(t, { profile: 'alias f=fg' })
  await start('serve a')
  await press('\x1a')
  await press('f; other b\r', /serve a/)
  await until(async () => (await read())?.program?.pid)
  await press('\x1a', /is up/)
  await read()
  t.same(linesIn(await lastReport()), ['f; other b', ['serve a']])
})

t.test(
  'on a full disk, each report that fails ends what was seen before it',
  needsTerminal('bash'),
  async (t) => {
    const { start, read, lastReport, folder } = await createHookedTerminal(t)
    const { startId } = await start('serve a')
    const file = join(
      folder,
      readdirSync(folder).find((name) => /^[\d-]+$/.test(name)),
    )
    for (const seconds of [1, 2]) {
      truncateSync(file)
      utimesSync(file, seconds, seconds)
      t.has(await lastReport(), { isIntact: false, running: undefined })
      await eventually(t, async () => [(await read()) && (await lastReport()).running?.startId], [startId])
    }
  },
)
