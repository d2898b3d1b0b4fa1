import { rmSync } from 'node:fs'
import t from 'tap'
import { createShellScene, needs } from '../../../support/real-shells.js'
import { searchIn } from '../../../support/search.js'
import { serveInProcess } from '../../../support/serve-in-process.js'
import { until } from '../../../support/until.js'

serveInProcess(t)

const pane = 'w2:p1'
const settings = 'keep_last_lines = "disk"\nignore_commands = ["vault *"]\nignore_folders = ["~/tax"]'

async function createScene(t, options = {}) {
  const scene = await createShellScene(t, { settings, ...options })
  const { retrace, base, write, enter, inStep } = scene
  const { search, traces } = searchIn(retrace)
  for (const name of ['claude', 'aws', 'vault']) write(`bin/${name}`, '#!/bin/sh\necho ran\n', 0o755)
  const { id } = await scene.pane(pane)
  const output = async () => (await retrace.get(`${base}/records/${id}/output`)).lines.filter(Boolean)
  await scene.prompt(pane)
  await output()
  return {
    ...scene,
    output,
    /** A search writes what has been read. */
    async tracesOf(word) {
      await output()
      return [...(await search(word)).map(({ snippet }) => snippet), ...traces(word)]
    },
    async run(...lines) {
      for (const line of lines) await enter(pane, line).then(output)
    },
    async whileStopped(work) {
      await retrace.stop()
      await work()
      await retrace.serve().then(inStep)
      // The first read needs the workers, and a request does not wait for it while they start.
      await search('first')
    },
  }
}

const keptOut = {
  bash: `HISTIGNORE='*unlisted*'`,
  zsh: `HISTORY_IGNORE='*unlisted*'`,
}

for (const [shell, hook] of [
  ['bash', true],
  ['zsh', true],
  ['fish', true],
  ['bash', false],
])
  t.test(
    `${shell}${hook ? '' : ' without the hook'}: an echo holds no more than the stored line`,
    needs(shell),
    async (t) => {
      const scene = await createScene(t, { shell, hook, profile: keptOut[shell] })
      const { run, press, shows, output, tracesOf, whileStopped } = scene
      await run('echo first')
      await press(pane, 'vault login narwhal')
      await shows(pane, /narwhal/)
      t.same(await tracesOf('narwhal'), [], 'while it is being typed')
      await press(pane, '\r')
      await shows(pane, /ran\n\$\s*$/)
      // fish takes the leading space off a line that is pasted.
      await press(pane, ` echo ${'wide '.repeat(50)}narwhal\r`)
      await shows(pane, /narwhal\n\$\s*$/)
      await run(
        'claude "my narwhal"',
        'aws ssm put-parameter --value narwhal9 --type SecureString',
        ...(hook && keptOut[shell] ? ['echo unlisted narwhal'] : []),
        'echo last',
      )
      t.same(await tracesOf('narwhal'), [])
      const expected = [
        ...['$ echo first', 'first', '$ …', '$ …', '$ claude …', 'ran'],
        ...['$ aws ssm put-parameter --value <secret> --type SecureString', 'ran'],
        ...(hook && keptOut[shell] ? ['$ …'] : []),
        ...['$ echo last', 'last', '$'],
      ]
      t.same(await output(), expected)
      await whileStopped(() => undefined)
      t.same([await tracesOf('narwhal'), await output()], [[], expected], 'under a new server')
    },
  )

for (const hook of [true, false])
  t.test(
    `lines of several rows, entered while no server runs${hook ? '' : ', without the hook'}`,
    needs('bash'),
    async (t) => {
      const { run, press, shows, output, tracesOf, whileStopped } = await createScene(t, { hook })
      await run('echo first', 'claude "my narwhal"')
      await whileStopped(async () => {
        for (const [row, shown] of [
          ['claude "one', />\s*$/],
          ['narwhal"', /narwhal"\nran\n\$\s*$/],
          [' cat <<END', />\s*$/],
          ['narwhal', /narwhal\n>\s*$/],
          ['END', /narwhal\n\$\s*$/],
        ])
          await press(pane, `${row}\r`).then(() => shows(pane, shown))
      })
      t.same(await tracesOf('narwhal'), [])
      await run('echo last')
      t.same(
        (await output()).filter((line) => /^(first|last)$/.test(line)),
        ['first', 'last'],
      )
    },
  )

for (const [shell, hook, more] of [
  ['bash', true, '>'],
  ['bash', true, '∙'],
  ['bash', false, '∙'],
  ['bash', false, 'more..'],
  ['zsh', true, '∙'],
  ['zsh', true, 'more:'],
  ['zsh', true, '┆ more ┆'],
  ['zsh', false, '┆ more ┆'],
])
  t.test(
    `${shell}${hook ? '' : ' without the hook'}: rows after "${more}" hold no more than the stored line`,
    needs(shell),
    async (t) => {
      const scene = await createScene(t, { shell, hook, profile: `PS2='${more} '` })
      const { run, press, shows, output, tracesOf } = scene
      await run('echo first')
      for (const rows of [
        [' cat <<END', 'narwhal', 'END'],
        ['echo narwhal |', '  aws login --password-stdin'],
        ['aws --password \\', '  narwhal'],
        ['API_TOKEN="first', 'narwhal" aws'],
        ['vault \\', 'login narwhal'],
        ['true &&', 'claude "my narwhal"'],
        ['EDITOR=vi \\', 'claude "my narwhal"'],
        ['aws ssm put-parameter \\', '--value \\', 'narwhal9 \\', '--type SecureString'],
        ['if true', 'then claude "my narwhal"', 'fi'],
        ['for a in b', 'do', shell === 'bash' ? '# once' : 'true', 'claude "my narwhal"', 'done'],
      ]) {
        for (const [index, row] of rows.entries()) {
          await press(pane, `${row}\r`)
          const next = index === rows.length - 1 ? '\\$' : more
          await shows(pane, new RegExp(`${row.replace(/[\\|]/, '.')}\n(\\w+\n)?${next}\\s*$`))
        }
        await run('echo next')
        t.same(await tracesOf('narwhal'), [], rows[0])
      }
      t.same((await output()).slice(-4), ['ran', '$ echo next', 'next', '$'])
    },
  )

t.test('a masked row of a line is not taken for another line, or cut short', needs('bash'), async (t) => {
  const { run, press, shows, output } = await createScene(t)
  await run('API_TOKEN=narwhal1 echo one')
  await press(pane, 'true &&\r').then(() => shows(pane, />\s*$/))
  await press(pane, ' API_TOKEN=narwhal2 echo two\r').then(() => shows(pane, /^two\n\$\s*$/m))
  t.same(await output(), [
    ...['$ API_TOKEN=<secret> echo one', 'one'],
    ...['$ true &&  API_TOKEN=<secret> echo two', '…', 'two', '$'],
  ])
})

t.test('a hidden line stays out after a prompt that ends in no sign', needs('bash'), async (t) => {
  const { press, shows, output, tracesOf } = await createScene(t, { profile: keptOut.bash })
  for (const [keys, shown] of [
    [`PS1='ready: '\r`, /ready:\s*$/],
    ['echo unlisted narwhal', /narwhal/],
    ['\r', /narwhal\nready:\s*$/],
    ['claude "my narwhal"\r', /ran\nready:\s*$/],
    ['echo last\r', /last\nready:\s*$/],
  ]) {
    await press(pane, keys).then(() => shows(pane, shown))
    t.same(await tracesOf('narwhal'), [], keys)
  }
  t.ok((await output()).includes('last'))
})

for (const line of [' echo narwhal', 'echo unlisted narwhal', ' clear; echo narwhal'])
  t.test(`"${line}" stays out if it is read before a slow prompt is drawn`, needs('bash'), async (t) => {
    const slowPrompt = `PS1='$(test -e ~/slow && echo >~/drawing; while test -e ~/slow; do sleep 0.01; done)$ '`
    const scene = await createScene(t, { profile: `${keptOut.bash}; ${slowPrompt}` })
    const { run, write, read, press, shows, output, tracesOf } = scene
    await run(' true')
    const slow = write('slow', '')
    await press(pane, `${line}\r`)
    await until(() => read('drawing'))
    await shows(pane, /^(unlisted )?narwhal\s*$/m)
    await output()
    await press(pane, 'echo last\r')
    rmSync(slow)
    await shows(pane, /^last\n\$\s*$/m)
    t.same(await tracesOf('narwhal'), [])
    t.same((await output()).slice(-3), ['$ echo last', 'last', '$'])
  })

t.test('output that looks like a hidden line costs no other', needs('bash'), async (t) => {
  const { run, write, output } = await createScene(t)
  const lines = ['#  comment', '>  quoted', '100%  done', '$ tsc', 'built']
  write('b/log', `${lines.join('\n')}\n`)
  await run(' true', 'cat log')
  t.same(await output(), ['$ …', '$ cat log', ...lines, '$'])
})

t.test("an editor's screen is not kept, whatever has started it", needs('bash', 'nvim'), async (t) => {
  const { herdr, run, write, press, shows, prompt, output, tracesOf } = await createScene(t)
  write('b/bank', 'narwhal\n')
  write('bin/pass', '#!/bin/sh\necho opening\nread go\nnvim --clean -n bank\necho closed\n', 0o755)
  for (const line of ['nvim --clean -n bank', 'pass edit']) {
    await herdr.type(pane, line)
    if (line === 'pass edit') await until(async () => (await output()).includes('opening'))
    await press(pane, '\r')
    await shows(pane, /narwhal/)
    t.same(await tracesOf('narwhal'), [], line)
    await press(pane, ':q\r').then(() => prompt(pane))
  }
  await run('echo last')
  t.same(await tracesOf('narwhal'), [])
  t.match((await output()).join('\n'), /^opening\nclosed\n\$ echo last\nlast$/m)
})

t.test('the first line after an ignored folder keeps its output', needs('bash'), async (t) => {
  const { run, write, press, shows, output, tracesOf } = await createScene(t)
  write('tax/words', 'narwhal\n')
  write('words', 'public\n')
  await run('cd ~/tax')
  await press(pane, 'cat words\rcd\rcat words\r')
  await shows(pane, /public\n\$\s*$/)
  t.same(await tracesOf('narwhal'), [])
  t.same((await output()).slice(-3), ['$ cat words', 'public', '$'])
})
