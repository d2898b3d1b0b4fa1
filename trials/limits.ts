import { deepStrictEqual, equal, match } from 'node:assert'
import { timed } from '../bench/support.js'
import { editorOn } from '../test/support/editor.js'
import { createScene } from '../test/support/scene.js'

const heapMb = 192
const mebibyte = 1024 * 1024
const many = (count, make) => Array.from({ length: count }, (_, index) => make(String(index)))

function casesFor({ path, base, revision }) {
  const edit = (fields) => ['PATCH', path, JSON.stringify({ baseRevision: revision, ...fields })]
  const raw = (data) => ['PATCH', path, `{"baseRevision":"${revision}","data":{"a":${data}}}`]
  const local = '/v1/partitions/local'
  return [
    [/larger than 1048576/, () => ['POST', `${local}/restore`, ' '.repeat(mebibyte + 1)]],
    [/larger than 67108864/, () => edit({ label: 'x'.repeat(65 * mebibyte) })],
    [
      /draft of "d" is larger/,
      () => edit({ documents: [{ key: 'd', draft: 'x'.repeat(10 * mebibyte + 1) }] }),
    ],
    [
      /draft of "d" is larger/,
      () => edit({ documents: [{ key: 'd', draft: `é${'x'.repeat(63 * mebibyte)}` }] }),
    ],
    [/data of the workspace is larger/, () => edit({ data: { a: 'x'.repeat(60 * mebibyte) } })],
    [/nested deeper than 32/, () => raw(`${'['.repeat(40)}${']'.repeat(40)}`)],
    [/nested deeper than 64/, () => raw('['.repeat(60 * mebibyte))],
    [/more than \d+ values/, () => raw(`[${'{},'.repeat(20 * mebibyte)}0]`)],
    [/data of the workspace is larger/, () => raw(`[${'{},'.repeat(400_000)}0]`)],
    [/more than 5000 items/, () => edit({ tabs: many(5001, (key) => ({ key })) })],
    [/more than 4096 characters/, () => edit({ tabs: [{ key: 'k'.repeat(4097) }] })],
    [
      /partition holds 33554432 bytes/,
      () => edit({ tabs: many(520, (key) => ({ key, data: { a: 'x'.repeat(65_000) } })) }),
    ],
    [
      /more than 4096 characters/,
      () => ['POST', `${base}/workspaces`, { key: 'k', label: 'x'.repeat(4097) }],
    ],
    [/cannot name a partition/, () => ['PUT', `/v1/partitions/app:${'x'.repeat(65)}`]],
    [/longer than 512/, () => ['POST', `${local}/tabs/${'k'.repeat(513)}/open`]],
    [/more than 4096 items/, () => ['POST', `${local}/tabs/k/open`, { command: many(4097, String) }]],
    [/more than 4096 characters/, () => ['POST', `${local}/tabs/k/open`, { cwd: '/'.repeat(4097) }]],
    [/longer than 200/, () => ['PUT', `${local}/saves/${'s'.repeat(201)}`]],
    [
      /longer than 512/,
      () => [
        'POST',
        `${local}/conversations`,
        { agent: 'a', herdrPaneId: 'w1:p1', sessionId: 's'.repeat(513) },
      ],
    ],
    [
      /more than 1000 items/,
      () => ['POST', `${local}/restore`, { directories: many(1001, () => ({ from: '/', to: '/' })) }],
    ],
    [/cannot name a host/, () => ['PUT', `/v1/hosts/${'h'.repeat(65)}`]],
    [/not a (regular )?file/, () => ['POST', `${local}/imports`, { source: 'orca', path: '/dev/zero' }]],
  ]
}

export async function limits(t, { size }) {
  const { retrace } = await createScene(t, ['a'], { simulated: true, serve: false })
  const { child } = await retrace.serve([], ['env', `NODE_OPTIONS=--max-old-space-size=${heapMb}`])
  const editor = await editorOn(retrace)
  const before = await editor.peek()
  const cases = casesFor(editor)
  let slowestMs = 0
  for (let round = 0; round < size; round++) {
    for (const [detail, make] of cases) {
      const request = make()
      const ms = await timed(async () => {
        const { status, body } = await retrace
          .send(...request)
          .catch((error) => ({ body: { detail: error.message } }))
        match(body.detail ?? `accepted with ${status}`, detail)
        equal(Math.floor(status / 100), 4)
      })
      slowestMs = Math.max(slowestMs, ms)
    }
  }
  deepStrictEqual([await retrace.pid(), await editor.peek()], [child.pid, before])
  const summary = `${cases.length} kinds of excess were each refused ${size} times by name with a ${heapMb} MB heap, the slowest in ${slowestMs.toFixed(0)} ms.`
  return { kinds: cases.length, summary }
}
