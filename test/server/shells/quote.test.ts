import { spawnSync } from 'node:child_process'
import fc from 'fast-check'
import t from 'tap'
import { shellLine } from '../../../server/shells/quote.js'

const awkward = [...'\'"\\$`!*?~#&|;<>(){}[]=% \n\t\r\u001b\u0003\u007f\u009bé日😀a1-']
const words = fc.sample(fc.string({ unit: fc.constantFrom(...awkward) }), { seed: 11, numRuns: 300 })

for (const [shell, syntax] of [
  ['dash', 'sh'],
  ['bash', 'sh'],
  ['zsh', 'sh'],
  ['bash', 'bash'],
  ['zsh', 'bash'],
  ['fish', 'fish'],
]) {
  const skip = spawnSync(shell, ['-c', ':']).error && `${shell} is not installed`
  t.test(`${shell} reads each word back exactly, quoted as ${syntax}`, { skip }, async (t) => {
    const line = shellLine(syntax, ['/usr/bin/printf', '%s\\0', ...words])
    if (syntax !== 'sh') t.notMatch(line, /\p{Cc}/u, 'it is safe to show')
    const { stdout } = spawnSync(shell, ['-c', line], {
      encoding: 'utf8',
      env: { PATH: process.env.PATH, LANG: 'C.UTF-8' },
    })
    t.same(stdout.split('\0').slice(0, -1), words)
  })
}
