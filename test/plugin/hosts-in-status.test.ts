import { rmSync } from 'node:fs'
import t from 'tap'
import { editorOn } from '../support/editor.js'
import { createRecoveryScene } from '../support/recovery.js'
import { serveInProcess } from '../support/serve-in-process.js'
import { createMachine, withoutSshd } from '../support/ssh.js'

serveInProcess(t)

t.test(
  'status and doctor follow a host that is live, away and rebuilt',
  { skip: withoutSshd, ownProcess: true },
  async (t) => {
    const [there, here] = await Promise.all([
      createRecoveryScene(t, ['x', 'y']),
      createRecoveryScene(t, ['a'], { serve: false }),
    ])
    const [devbox, laptop] = [createMachine(t, there), createMachine(t, here)]
    const cli = (...args) => here.retrace.cli(args, { PATH: here.home.env.PATH }).then(({ stdout }) => stdout)
    await editorOn(there.retrace)
    await there.wipe()
    await laptop.knows(devbox, 'devbox')
    await cli('host', 'add', 'devbox')
    await laptop.sees('ssh:devbox', 'live')

    t.match(await cli('status'), /\nLost +nothing\nClosed +nothing\nHosts +devbox live: retrace host list\n$/)
    t.match(await cli('status', '--partition', 'ssh:devbox'), /2 workspaces lost .* --partition ssh:devbox\n/)
    await here.retrace.stop()
    t.match(await cli('doctor'), /\nok +host +devbox runs retrace \d/, 'it waits for the first attempt')

    devbox.wire.cut()
    await laptop.sees('ssh:devbox', 'offline')
    t.match(await cli('status'), /Hosts +devbox offline \(synced \d+s ago\)/)
    t.match(await cli('doctor'), /\nwarning +host +devbox is offline, last heard from .*\n +fix: \S/)

    await there.retrace.kill()
    rmSync(there.retrace.locations.partitions, { recursive: true })
    devbox.wire.mend()
    await cli('host', 'add', 'devbox')
    const status = await cli('status')
    const [, uid] = /\nRetired .*ssh:devbox \((.*?)\)/.exec(status)
    t.match(status, /\nLost +nothing\n/)
    t.match(await cli('status', '--partition', uid), /retired[^]*\nLost +nothing\n/)
    t.match(await cli('restore', '--from-partition', uid), 'Restored 2 panes.')
    t.same((await here.shape()).map(({ label }) => label).sort(), ['a', 'x', 'y'])

    await here.retrace.send('PUT', '/v1/partitions/app:mine')
    const [, editorUid] = /ssh:devbox~app:nvim \((.*?)\)/.exec(status)
    t.equal(
      await cli('restore', '--partition', 'app:mine', '--from-partition', editorUid),
      'Restored 1 workspace.\n',
    )
  },
)
