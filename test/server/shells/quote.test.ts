import { spawnSync } from 'node:child_process'
import fc from 'fast-check'
import t from 'tap'
import { shellLine } from '../../../server/shells/quote.js'

const awkward = [...'\'"\\$`!*?~#&|;<>(){}[]=% \n\t\r\u001b\u0003\u007f\u009bé日😀a1-']
const words = fc.sample(fc.string({ unit: fc.constantFrom(...awkward) }), { seed: 11, numRuns: 300 })

for (const shell of ['sh', 'dash', 'bash', 'zsh', 'fish']) {
  const skip = spawnSync(shell, ['-c', ':']).error && `${shell} is not installed`
  t.test(`${shell} reads each word back exactly`, { skip }, async (t) => {
    const line = shellLine(shell, [['true'], ['/usr/bin/printf', '%s\\0', ...words]])
    t.notMatch(line.replaceAll("'\n'", ''), /\p{Cc}/u, 'no character is a key press')
    const { stdout } = spawnSync(shell, ['-c', line], {
      encoding: 'utf8',
      env: { PATH: process.env.PATH, LANG: 'C.UTF-8' },
    })
    t.same(stdout.split('\0').slice(0, -1), words)
  })
}

t.test('a shell whose quoting is unknown gets plain words or nothing', async (t) => {
  t.equal(shellLine('nu', [['vim', 'a.txt']]), 'vim a.txt')
  t.equal(shellLine('nu', [['vim', 'a b']]), undefined)
})
