// Bundles each program into one file, which starts much faster than loading its modules one by one.
import { createHash } from 'node:crypto'
import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'

// The newest thing that retrace needs of Node.
if (!import.meta.dirname) {
  console.error(`retrace needs Node.js 20.11 or newer, and this is ${process.version}.`)
  process.exit(1)
}

const root = join(import.meta.dirname, '..')
const dist = join(root, 'dist')

/** The picker and the command line load the reader when they need it. */
const readerApart = {
  name: 'reader-apart',
  setup: ({ onResolve }) =>
    onResolve({ filter: /\/reader\/index\.js$/ }, () => ({ path: './reader.js', external: true })),
}

const shared = {
  absWorkingDir: root,
  outdir: dist,
  write: false,
  bundle: true,
  platform: 'node',
  target: 'node20',
  // V8 keeps a script's source in memory. Names stay, so that stack traces can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  legalComments: 'none',
}

const modules = build({
  ...shared,
  entryPoints: {
    server: 'server/main.ts',
    'transcript-reader': 'server/search/reader-main.ts',
    'transcript-carrier': 'server/search/carrier-main.ts',
    'copy-keeper': 'server/copies/keeper-main.ts',
    'search-worker': 'server/search/worker-main.ts',
    retrace: 'plugin/cli/main.ts',
    setup: 'plugin/setup/main.ts',
    errand: 'plugin/errand/main.ts',
    popup: 'plugin/ui/main.ts',
    picker: 'plugin/picker/main.ts',
    reader: 'plugin/picker/reader/index.ts',
    client: 'plugin/client/index.ts',
  },
  format: 'esm',
  external: ['fs-native-extensions', 'libsql'],
  plugins: [readerApart],
  banner: {
    js: [
      '#!/usr/bin/env node',
      "import { createRequire as createBundleRequire } from 'node:module'",
      'const require = createBundleRequire(import.meta.url);',
    ].join('\n'),
  },
})

/** For `plugin/mcp/cached-script.ts`: a script whose value is its exports. */
const sdk = build({
  ...shared,
  entryPoints: { mcp: 'plugin/mcp/main.ts' },
  format: 'iife',
  globalName: 'retraceTools',
  footer: { js: 'retraceTools' },
  alias: { '@modelcontextprotocol/server/_shims': './plugin/mcp/sdk-shims.ts' },
})

const outputFiles = (await Promise.all([modules, sdk])).flatMap((built) => built.outputFiles)

/** A linked plugin may run at any moment, and must not find half a file. */
function publish(path, contents, mode) {
  const draft = `${path}.${process.pid}.new`
  writeFileSync(draft, contents, { mode })
  renameSync(draft, path)
}

/** esbuild leaves regular expressions as they are, and one wide character makes V8 keep the whole source in two bytes each. */
const inAscii = (source) =>
  source.replace(/[\u0080-\uffff]/g, (wide) => `\\u${wide.charCodeAt(0).toString(16).padStart(4, '0')}`)

mkdirSync(dist, { recursive: true })
const buildId = createHash('sha256')
for (const { path, text } of outputFiles) {
  const contents = inAscii(text)
  publish(path, contents, 0o755)
  buildId.update(contents)
}
publish(join(dist, 'node-path'), `${process.execPath}\n`)
// Last, because a running server makes way as soon as this changes.
publish(join(dist, 'build-id'), `${buildId.digest('hex').slice(0, 12)}\n`)
