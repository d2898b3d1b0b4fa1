import { rmSync } from 'node:fs'
import t from 'tap'
import { gapMark, reopenMark } from '../../../../common/output-marks.js'
import { createShellScene, needs } from '../../../support/real-shells.js'
import { searchIn } from '../../../support/search.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

const numbers = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => String(from + index))

/** `w2:p1` never has the focus. */
async function createScene(t, options = {}) {
  const scene = await createShellScene(t, options)
  const { id } = await scene.pane('w2:p1')
  await scene.prompt('w2:p1')
  const search = searchIn(scene.retrace)
  return {
    ...scene,
    ...search,
    /** It is refused if the record changes meanwhile, so that is first brought up to date. */
    forget: (...named) => scene.observed().then(() => search.forget(...named)),
    id,
    type: (line) => scene.herdr.type('w2:p1', line),
    output: async () => (await scene.retrace.get(`${scene.base}/records/${id}/output`)).lines,
    async close() {
      await scene.herdr.call('workspace.close', { workspace_id: 'w2' })
      await scene.inStep()
    },
  }
}

for (const [shell, hook] of [
  ['bash', true],
  ['zsh', true],
  ['fish', true],
  ['bash', false],
]) {
  t.test(
    `${shell}${hook ? '' : ' without the hook'}: output outlasts its pane, and comes back once`,
    needs(shell),
    async (t) => {
      const { type, found, close, output, reopen, retrace, herdr, shows, id } = await createScene(t, {
        shell,
        hook,
        settings: 'keep_last_lines = "disk"',
      })
      for (const last of [700, 1400]) {
        await type(`seq ${last - 699} ${last}; printf '\\033[31;4:3mFA''IL\\033[0m at %s\\n' ${last}`)
        await shows('w2:p1', new RegExp(`FAIL at ${last}\\n\\$\\s*$`))
        await found(`"fail at ${last}"`, 'output')
      }
      await close()
      await retrace.stop()
      await retrace.serve()
      t.match(await found('fail 700', 'output'), {
        id,
        snippet: /^FAIL at 700$/,
        label: 'b › 1',
        state: 'closed',
        action: 'reopen',
      })
      const printed = async () => (await output()).filter((line) => /^\d+$/.test(line))
      t.same(await printed(), numbers(1, 1400))
      t.match((await retrace.cli(['output', id])).stdout, /^700\nFAIL at 700\n/m)

      const [{ herdrId }] = (await reopen({ id })).items
      await shows(herdrId, new RegExp(`FAIL at 1400\\n[^]*${reopenMark}\\n\\s*\\$\\s*$`))
      const { text } = (await herdr.call('pane.read', { pane_id: herdrId, source: 'recent', lines: 1000 }))
        .read
      t.match(text, /^700\nFAIL at 700\n/m, 'it is in the scrollback')
      await herdr.type(herdrId, 'seq 1401 1410')
      await shows(herdrId, /\n1410\n\$\s*$/)
      await until(async () => (await output()).includes('1410'))
      t.same(await printed(), numbers(1, 1410))
    },
  )
}

t.test('a pager leaves nothing, and clearing loses nothing', needs('bash', 'less'), async (t) => {
  const { type, output, press, shows, write, found, enter } = await createScene(t)
  write(
    'b/long.txt',
    numbers(1, 500)
      .map((number) => `page line ${number}\n`)
      .join(''),
  )
  await enter('w2:p1', 'echo before-$((1 + 1))')
  await found('"before 2"', 'output')
  await type('less long.txt')
  for (const top of [2, 3, 4]) {
    await shows('w2:p1', /page line 9/)
    await press('w2:p1', 'j')
    await until(async () => (await output()).find((line) => line.startsWith('page')) === `page line ${top}`)
  }
  await press('w2:p1', 'q')
  await enter('w2:p1', 'echo after')
  await until(async () => (await output()).includes('after'))
  await type('clear')
  await shows('w2:p1', /^\s*\$\s*$/)
  t.same(await output(), [
    '$ echo before-$((1 + 1))',
    'before-2',
    '$ less long.txt',
    '$ echo after',
    'after',
    '$',
  ])
})

t.test(
  'a flood is marked, and binary output, a huge line and secrets cost only themselves',
  needs('bash'),
  async (t) => {
    const { type, output, found, traces, search, write } = await createScene(t, {
      settings: 'keep_last_lines = "disk"',
    })
    await type('seq 100000; echo flood-$((1 + 1))')
    await found('"flood 2"', 'output')
    t.ok((await output()).includes(gapMark))

    const [token, key] = [`ghp_${'aB3'.repeat(12)}`, 'b3BlbnNzaC1rZXktdjEAAAAABG5vbmU']
    write(
      'b/secrets',
      `token ${token}\npassword: hunter2hunter2\n-----BEGIN OPENSSH PRIVATE KEY-----\n${key}\n-----END OPENSSH PRIVATE KEY-----\n`,
    )
    write(
      'b/binary',
      Buffer.from(
        Array.from({ length: 20_000 }, (_, index) => (index * 7919) % 256).filter(
          (byte) => ![5, 14, 27].includes(byte) && (byte < 128 || byte > 159),
        ),
      ),
    )
    await type(`cat binary; head -c 3000000 /dev/zero | tr '\\0' x; echo; cat secrets; echo done-$((1 + 1))`)
    await found('"done 2"', 'output')
    const lines = await output()
    t.notMatch(lines.join(''), /\p{Cc}/u)
    t.ok(lines.every((line) => line.length <= 10_000))
    t.ok(lines.includes('token <secret>') && lines.includes('password: <secret>'))
    t.same([await search(token), await search('hunter2'), ...[token, key, 'hunter2'].map(traces)].flat(), [])
  },
)

t.test('a pane that is forgotten while open is not read again', needs('bash'), async (t) => {
  const { type, enter, found, forget, traces, search, id, pane, retrace } = await createScene(t, {
    settings: 'keep_last_lines = "disk"',
  })
  await enter('w2:p1', 'echo zebrafish')
  await found('zebrafish', 'output')
  await found('zebrafish', 'command')
  await forget('local', id)
  t.same(traces('zebrafish'), [])
  const renewed = await until(() => pane('w2:p1'))
  t.same((await retrace.get(`/v1/partitions/local/records/${renewed.id}/output`)).lines, [])
  for (const word of ['first', 'second']) {
    await type(`echo ${word}`)
    await found(word, 'command')
  }
  await found('second', 'output')
  t.same([await search('zebrafish'), traces('zebrafish')], [[], []])
})

t.test(
  "a forgotten pane's agent does not bring its words back by drawing them again",
  needs('bash'),
  async (t) => {
    const { type, write, read, start, shows, found, forget, traces, search, id, pane, retrace, base } =
      await createScene(t, {
        settings: 'keep_last_lines = "disk"',
        profile: `PS1='$(test -e ~/slow && echo >~/drawing; while test -e ~/slow; do sleep 0.01; done)$ '`,
      })
    const output = async (id) => (await retrace.get(`${base}/records/${id}/output`)).lines
    write('bin/pi', '#!/bin/sh\necho "> zebrafish"\nread line\necho "Goodbye from zebrafish"\n', 0o755)
    await start('w2:p1', 'pi')
    await until(async () => (await output(id)).includes('> zebrafish'))
    await forget('local', id)
    const renewed = await until(() => pane('w2:p1'))
    await output(renewed.id)
    const slow = write('slow', '')
    await type('')
    await until(() => read('drawing'))
    await output(renewed.id).then(() => output(renewed.id))
    rmSync(slow)
    await shows('w2:p1', /Goodbye[^]*\$\s*$/)
    await output(renewed.id)
    await type('echo later')
    await found('later', 'output')
    t.same([await search('zebrafish'), traces('zebrafish')], [[], []])
  },
)

t.test('what a forgotten pane shows is not read by the next server either', needs('bash'), async (t) => {
  for (const where of ['disk', 'memory']) {
    const { type, enter, found, forget, traces, search, id, pane, retrace, base, inStep } = await createScene(
      t,
      {
        settings: `keep_last_lines = "${where}"`,
      },
    )
    await enter('w2:p1', 'echo zebrafish')
    await found('zebrafish', 'output')
    await found('zebrafish', 'command')
    await forget('local', id)
    const renewed = await until(() => pane('w2:p1'))
    await retrace.stop()
    await retrace.serve().then(inStep)
    // The first read needs the workers, and a request does not wait for it while they start.
    await search('zebrafish')
    await retrace.get(`${base}/records/${renewed.id}/output`)
    await type('echo later')
    await found('later', 'output')
    t.same([await search('zebrafish'), traces('zebrafish')], [[], []], where)
  }
})
