import t from 'tap'
import { filesHolding } from '../../../../trials/usage.js'
import { editorOn } from '../../../support/editor.js'
import { createHostScene, withoutSshd } from '../../../support/ssh.js'
import { until } from '../../../support/until.js'
import { mirror } from './scene.js'

const skip = withoutSshd

/** A mirrored editor with about 400 kB of closed tabs, which ssh cannot compress. */
async function scene(t) {
  const scene = await createHostScene(t, async ({ retrace }) => {
    const there = await editorOn(retrace)
    const noise = () => crypto.randomUUID() + crypto.randomUUID()
    const tabs = Array.from({ length: 480 }, (_, index) => ({
      key: `tab ${index}`,
      state: 'closed',
      label: Array.from({ length: 10 }, noise).join(),
    }))
    await there.save({ tabs: [{ key: 'open' }, ...tabs] })
    return { there }
  })
  const { laptop, there } = scene
  const inMirror = () => laptop.retrace.get(`${there.path.replace('app:nvim', mirror)}?include=closed`)
  const caughtUp = async () => {
    await laptop.sees(mirror, 'live')
    await until(async () => (await inMirror()).revision === there.revision, 'the mirror to catch up')
    t.same(await inMirror(), await there.peek('?include=closed'))
  }
  return { ...scene, caughtUp }
}

t.test('what has ended crosses the link once', { skip }, async (t) => {
  const { laptop, devbox, there, caughtUp } = await scene(t)
  const whole = devbox.wire.bytes
  const shareOf = async (change) => {
    const before = devbox.wire.bytes
    await change().then(caughtUp)
    return (devbox.wire.bytes - before) / whole
  }
  t.ok(whole > 150_000, `the first copy took ${whole} bytes`)
  const shares = {
    label: await shareOf(() => there.save({ label: 'renamed' })),
    close: await shareOf(() => there.save({ tabs: [{ key: 'open', state: 'closed' }] })),
    reopen: await shareOf(() => there.save({ tabs: [{ key: 'tab 200', state: 'open' }] })),
    restart: await shareOf(() => laptop.retrace.kill().then(() => laptop.retrace.serve())),
  }
  t.ok(shares.label < 0.02 && Object.values(shares).every((share) => share < 0.15), JSON.stringify(shares))
})

t.test('a mirror that was away erases what its home has forgotten meanwhile', { skip }, async (t) => {
  const { laptop, devbox, there, caughtUp } = await scene(t)
  const holders = (text) =>
    [laptop, devbox].map(({ retrace }) => filesHolding(retrace.locations.partitions, text).length)
  const { tabs, documents } = await there.save({
    tabs: [{ key: 'open', label: 'hush-tab' }],
    documents: [{ key: 'd', draft: 'hush-draft' }],
  })
  await caughtUp()
  await there.save({ tabs: [{ key: 'open', state: 'closed' }] }).then(caughtUp)
  t.same(
    [holders('hush-tab'), holders('hush-draft')],
    [
      [3, 3],
      [1, 1],
    ],
  )

  devbox.wire.cut()
  await laptop.sees(mirror, 'offline')
  for (const { id } of [tabs[0], documents[0]])
    await devbox.retrace.send('DELETE', `${there.base}/records/${id}?baseRevision=${there.revision}`)
  await there.read()
  devbox.wire.mend()
  await laptop.retrace.send('PUT', '/v1/hosts/devbox').then(caughtUp)
  t.same(holders('hush'), [0, 0])
})
