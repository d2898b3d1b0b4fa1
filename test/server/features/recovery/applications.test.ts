import t from 'tap'
import { createEditorScene } from '../../../support/editor.js'
import { serveInProcess } from '../../../support/serve-in-process.js'

serveInProcess(t)

t.test('a restore that would overfill a partition is refused, and adds nothing', async (t) => {
  const { editor, retrace } = await createEditorScene(t)
  const tabs = Array.from({ length: 270 }, (_, key) => ({ key: `${key}`, data: { a: 'x'.repeat(65_000) } }))
  const [source, target] = [await editor('app:source', 'theirs'), await editor('app:target', 'ours')]
  for (const each of [source, target]) await each.save({ tabs })
  const before = await retrace.get(target.base)
  t.has(await retrace.send('POST', `${target.base}/restore`, { fromPartition: 'app:source' }), {
    body: { code: 'partition_full' },
  })
  t.same(await retrace.get(target.base), before)
})
