import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { createEditorScene } from '../../../support/editor.js'
import { serveInProcess } from '../../../support/serve-in-process.js'

serveInProcess(t)

const limit = 10 * 1024 * 1024

async function draftScene(t) {
  const scene = await createEditorScene(t)
  const nvim = await scene.editor()
  const folder = join(scene.retrace.locations.partitions, (await scene.retrace.get(nvim.base)).uid)
  const texts = () =>
    readdirSync(join(folder, 'drafts'))
      .map((name) => JSON.parse(readFileSync(join(folder, 'drafts', name), 'utf8')).text)
      .sort()
  return {
    ...scene,
    nvim,
    folder,
    texts,
    write: (draft, key = 'd') => nvim.save({ documents: [{ key, draft }] }),
  }
}

t.test(
  'drafts up to the limit come back unchanged, and only from the single read',
  { ownProcess: true },
  async (t) => {
    const { nvim, write, restart, retrace } = await draftScene(t)
    const drafts = {
      odd: '\ufeff\0\r\n\ud800 \u2028😀"\\',
      controls: '\x01'.repeat(limit),
      wide: 'é'.repeat(limit / 2),
    }
    for (const [key, draft] of Object.entries(drafts)) await write(draft, key)
    await restart()
    const read = await nvim.drafts()
    t.same(
      Object.keys(drafts).filter((key) => read[key] !== drafts[key]),
      [],
    )
    t.match(await retrace.get(`${nvim.base}/workspaces`), {
      items: [{ documents: [{ draftHash: /./, draft: undefined }] }],
    })
  },
)

t.test('what is past a limit, or makes no sense, is refused by name and changes nothing', async (t) => {
  const { nvim, retrace } = await draftScene(t)
  const before = await nvim.peek()
  const nested = (levels) => JSON.parse(`${'{"a":'.repeat(levels)}1${'}'.repeat(levels)}`)
  for (const [status, detail, edit] of [
    [
      413,
      /draft of "d" is larger than 10485760/,
      { documents: [{ key: 'd', draft: 'é'.repeat(limit / 2 + 1) }] },
    ],
    [
      413,
      /data of the tab "t" is larger than 65536/,
      { tabs: [{ key: 't', data: { a: 'x'.repeat(65_536) } }] },
    ],
    [413, /data of the workspace is nested deeper than 32/, { data: nested(33) }],
    [413, /body is larger than 67108864/, { label: 'x'.repeat(64 * 1024 * 1024) }],
    [400, /more than 1000000 values/, { data: { a: Array(1_000_001).fill(0) } }],
    [400, /data must be object/, { data: null }],
    [400, /tab "t" is named twice/, { tabs: [{ key: 't' }], remove: [{ kind: 'tab', key: 't' }] }],
    [400, /control character/, { tabs: [{ key: 'a\nb' }] }],
    [400, /both draft and clearDraft/, { documents: [{ key: 'd', draft: 'x', clearDraft: true }] }],
    [400, /needs a parentKey/, { panes: [{ key: 'p' }] }],
    [404, /no tab "t"/, { label: 'x', panes: [{ key: 'p', parentKey: 't' }] }],
    [409, /not a revision/, { baseRevision: `${nvim.revision}0`, label: 'x' }],
    [409, /not a revision/, { baseRevision: nvim.revision.replace(/\d+$/, ''), label: 'x' }],
  ])
    t.match(await nvim.send(edit), { status, body: { detail } })
  t.same(await nvim.peek(), before)
  t.has(await nvim.send({ data: nested(32) }), { status: 200 })
  for (const name of ['app:..%2F..%2Fx', 'app:a~b%2Fc', 'app:', 'local~x', 'app:a%00'])
    t.has(await retrace.send('PUT', `/v1/partitions/${name}`), { status: 400 }, name)
})

t.test(
  'a draft is kept while the records or their backup have it, and no longer',
  { ownProcess: true },
  async (t) => {
    const { nvim, write, texts, restart, folder } = await draftScene(t)
    for (const draft of ['one', 'two', 'three']) await write(draft)
    await nvim.send({ baseRevision: 'stale.0', documents: [{ key: 'd', draft: 'refused' }] })
    t.same(texts(), ['three', 'two'])
    await restart(() => writeFileSync(join(folder, 'records.json'), '{'))
    t.has(await nvim.read(), { documents: [{ draft: 'two' }] })
    for (const draft of ['four', 'five']) await write(draft)
    t.has(texts().slice(0, 3), ['five', 'four', 'three'], 'what only the damaged file had is still there')
  },
)

t.test(
  'a forgotten draft goes at the next start, if a kill has left it and no backup',
  { ownProcess: true },
  async (t) => {
    const { nvim, retrace, write, texts, restart, folder } = await draftScene(t)
    const { documents } = await write('hush')
    cpSync(join(folder, 'drafts'), join(folder, 'left'), { recursive: true })
    await retrace.send('DELETE', `${nvim.base}/records/${documents[0].id}?baseRevision=${nvim.revision}`)
    await restart(() => {
      cpSync(join(folder, 'left'), join(folder, 'drafts'), { recursive: true })
      rmSync(join(folder, 'records.json.bak'))
    })
    t.same(texts(), [])
  },
)

t.test(
  'a damaged draft is reported, never served, spares the others, and heals when written again',
  async (t) => {
    const { nvim, write, folder, retrace } = await draftScene(t)
    await write('fine', 'other')
    const { draftHash } = (await write('text')).documents[1]
    writeFileSync(join(folder, 'drafts', draftHash), '{"formatVersion":1,"text":"test"}')
    t.strictSame(await nvim.drafts(), { other: 'fine', d: undefined })
    t.match((await retrace.get('/v1/status')).warnings, [draftHash])
    await write('text')
    t.same(
      [await nvim.drafts(), (await retrace.get('/v1/status')).warnings],
      [{ other: 'fine', d: 'text' }, []],
    )
  },
)
