import { equal, ok } from 'node:assert'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { stringify } from 'smol-toml'
import { packageRoot } from '../common/release.js'
import { editorOn } from '../test/support/editor.js'
import { run } from '../test/support/retrace.js'
import { createScene } from '../test/support/scene.js'

export const schemathesis = join(import.meta.dirname, '.venv/bin/schemathesis')

const checks = {
  not_a_server_error: { enabled: true, 'expected-statuses': ['2xx', '3xx', '4xx', 503] },
  status_code_conformance: { enabled: true },
  content_type_conformance: { enabled: true },
  response_schema_conformance: { enabled: true },
}

/** `size` examples per operation: on a herdr's partition, on an application's, and with made-up names. */
export async function contract(t, { size, seed, isQuick = false }) {
  equal((await run(join(import.meta.dirname, 'install-schemathesis'), [], {})).code, 0)
  const { home, retrace, herdr, workspaces } = await createScene(t, ['a', 'b'], {
    simulated: true,
    serve: false,
  })
  writeFileSync(join(home.directory('bin'), 'ssh'), '#!/bin/sh\necho "ssh: no route" >&2\nexit 255\n', {
    mode: 0o755,
  })
  await retrace.serve(['--port', '0'], ['env', `PATH=${home.path}/bin:${home.env.PATH}`])
  const { url, pid } = await retrace.get('/v1/status')
  const [workspace] = await workspaces()
  const editor = await editorOn(retrace)
  const targets = [
    {
      'path.partition': 'app:nvim',
      'path.id': editor.id,
      'query.baseRevision': 'none.0',
      'body.baseRevision': editor.revision,
    },
    { 'path.partition': 'local', 'path.id': workspace.id },
    {},
  ]

  let cases = 0
  for (const target of isQuick ? targets.slice(1, 2) : targets) {
    // The fuzzer must not name a socket or a file outside this home.
    const parameters = {
      ...target,
      'query.herdrSocket': herdr.socket,
      'query.waitSeconds': '0',
      'body.path': join(home.path, 'import.json'),
    }
    const config = join(home.path, 'schemathesis.toml')
    writeFileSync(config, stringify({ parameters, checks: { enabled: false, ...checks } }))
    const { code, stdout, stderr } = await run(
      schemathesis,
      [
        ...['--config-file', config, 'run', join(packageRoot, 'openapi.yaml'), '--url', url, '--no-color'],
        ...['--header', `Authorization: Bearer ${readFileSync(retrace.locations.token, 'utf8')}`],
        ...[
          '--max-examples',
          size,
          '--seed',
          seed,
          '--generation-database',
          'none',
          '--request-timeout',
          30,
        ].map(String),
        ...[
          '--phases',
          isQuick ? 'fuzzing' : 'coverage,fuzzing',
          '--suppress-health-check',
          'all',
          '--warnings',
          'off',
        ],
        // The stream never ends, and the application's partition has to outlast its own run.
        ...['--exclude-operation-id', 'watchPartitions'],
        ...(target === targets[0] ? ['--exclude-operation-id', 'deletePartition'] : []),
      ],
      { cwd: home.path, env: home.env },
    )
    equal(code, 0, stdout + stderr)
    cases += Number(/(\d+) generated/.exec(stdout)[1])
  }
  equal(await retrace.pid(), pid)
  ok(cases > 0)
  const summary = `${cases} generated requests gave no 5xx but 503, and no reply outside the contract.`
  return { requests: cases, summary }
}
