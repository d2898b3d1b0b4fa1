import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { createHome } from '../../support/home.js'
import { retraceIn } from '../../support/retrace.js'

t.test('retrace works for a user that the system cannot look up, and says why ssh does not', async (t) => {
  const home = createHome(t)
  const preload = join(home.path, 'no-user.cjs')
  writeFileSync(
    preload,
    `require('node:os').userInfo = () => { throw new Error('uv_os_get_passwd returned ENOENT') }
    require('node:module').syncBuiltinESMExports()`,
  )
  const bin = home.directory('bin')
  writeFileSync(join(bin, 'ssh'), '#!/bin/sh\necho "No user exists for uid 501" >&2\nexit 255\n', {
    mode: 0o755,
  })
  // So long that the socket goes to a folder named after the user's id.
  const RETRACE_HOME = home.directory('data'.repeat(25))
  const env = { NODE_OPTIONS: `--require=${preload}`, PATH: `${bin}:${home.env.PATH}`, RETRACE_HOME }
  const retrace = retraceIn(home, { env })

  t.has(await retrace.cli(['endpoint']), { code: 0, stderr: '' })
  t.match((await retrace.cli(['doctor'])).stdout, /permissions.* is private/)
  t.match(await retrace.cli(['host', 'add', 'build']), {
    code: 1,
    stdout: /cannot look up your user.*retrace stop/,
  })
})
