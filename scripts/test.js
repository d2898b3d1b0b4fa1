// Runs tap's test files, each in a process of its own, and ends with the counts of their assertions.
//
//   node scripts/test.js [--slow | FILE-OR-FOLDER…]
//
// tap's own runner puts a loader in every process, and TypeScript needs a second. Together they cost
// 2 to 5 seconds a file, more than most files' tests. A bundled file needs neither, and has tap in it.
import { execFile } from 'node:child_process'
import { setMaxListeners } from 'node:events'
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { SourceMap } from 'node:module'
import { basename, dirname, join, relative, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { parseArgs } from 'node:util'
import { build } from 'esbuild'
import { createPool } from './test-pool.js'
import { namedTests, quickSuite, slowSuite } from './test-suites.js'

const root = join(import.meta.dirname, '..')
const longestFileSeconds = 600
const testWithoutAssertions = /# Subtest: (.*)\n +1\.\.0\n/g
const runEnded = new AbortController()
setMaxListeners(0, runEnded.signal)

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { slow: { type: 'boolean' } },
})

/** Code finds its neighbours through `import.meta`, which has to go on naming the source file. */
const keepSourcePaths = {
  name: 'keep source paths',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const meta = { dirname: dirname(path), filename: path, url: pathToFileURL(path).href }
      const contents = readFileSync(path, 'utf8').replace(
        /import\.meta\.(dirname|filename|url)\b/g,
        (_, key) => JSON.stringify(meta[key]),
      )
      return { contents, loader: 'ts' }
    }),
}

function bundle(files, outdir) {
  return build({
    absWorkingDir: root,
    entryPoints: files,
    outbase: '.',
    outdir,
    bundle: true,
    splitting: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    sourcemap: true,
    sourcesContent: false,
    logLevel: 'error',
    alias: { 'async-hook-domain': './scripts/test-domain.js' },
    external: ['esbuild', 'fs-native-extensions', 'libsql', 'process-on-spawn'],
    banner: {
      js: "import { createRequire as createBundleRequire } from 'node:module'; const require = createBundleRequire(import.meta.url);",
    },
    plugins: [keepSourcePaths],
  })
}

/** Makes a stack name the source. Node's `--enable-source-maps` would also slow down every file that passes. */
function withSourcePlaces(output, outdir) {
  const maps = new Map()
  const place = new RegExp(`[^\\s(]*${basename(outdir)}/(\\S+\\.js):(\\d+):(\\d+)`, 'g')
  return output.replace(place, (whole, name, line, column) => {
    const path = join(outdir, `${name}.map`)
    if (!maps.has(path)) maps.set(path, new SourceMap(JSON.parse(readFileSync(path, 'utf8'))))
    const { fileName, lineNumber } = maps.get(path).findOrigin(Number(line), Number(column))
    return fileName ? `${relative(root, resolve(dirname(path), fileName))}:${lineNumber}` : whole
  })
}

function runFile({ file, env }, outdir) {
  const startedAt = performance.now()
  const options = {
    cwd: root,
    // Extra certificates would have Node read all of its own too, for 80 ms at each start.
    env: { ...process.env, ...env, NODE_EXTRA_CA_CERTS: undefined, TAP_TIMEOUT: String(longestFileSeconds) },
    // tap gets the time to say which test hangs.
    timeout: (longestFileSeconds + 30) * 1000,
    killSignal: 'SIGKILL',
    signal: runEnded.signal,
    maxBuffer: Infinity,
  }
  const args = [join(outdir, file.replace(/\.ts$/, '.js'))]
  return new Promise((done) =>
    execFile(process.execPath, args, options, (error, stdout, stderr) => {
      const summary = stdout.match(/^# \{ total: .*/gm)?.at(-1) ?? ''
      const count = (name) => Number(new RegExp(`${name}: (\\d+)`).exec(summary)?.[1] ?? 0)
      const silent = [...stdout.matchAll(testWithoutAssertions)].map(
        ([, name]) => `It asserts nothing: ${name}\n`,
      )
      // A file that crashes, or has a test that asserts nothing, has failed whatever it counted.
      const fail = Math.max(count('fail'), silent.length, error || count('total') === 0 ? 1 : 0)
      const seconds = (performance.now() - startedAt) / 1000
      const ending = error ? `Ended with ${error.signal ?? error.code}.\n` : ''
      const output = withSourcePlaces(stdout + stderr + silent.join('') + ending, outdir)
      done({ pass: count('pass'), fail, skip: count('skip'), seconds, output })
    }),
  )
}

function report({ file, variant }, { fail, seconds, output }) {
  console.log(
    `${fail > 0 ? 'not ok' : 'ok'} ${file}${variant ? `, ${variant}` : ''} (${seconds.toFixed(1)} s)`,
  )
  const isShown = (line) => / # SKIP/.test(line) || (fail > 0 && !/^ *ok |node_modules\/@tapjs\//.test(line))
  for (const line of output.split('\n').filter(isShown)) console.log(`    ${line}`)
}

// Inside the package, where the bundles find the packages that are not in them.
mkdirSync(join(root, '.tap'), { recursive: true })
const outdir = mkdtempSync(join(root, '.tap/bundles-'))
process.on('exit', () => {
  runEnded.abort()
  rmSync(outdir, { recursive: true })
})
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1))

const runs = positionals.length > 0 ? namedTests(positionals) : flags.slow ? slowSuite() : quickSuite()
await bundle([...new Set(runs.map(({ file }) => file))], outdir)
const inTurn = createPool()
const results = await Promise.all(
  runs.map(async (run) => {
    const result = await inTurn(runFile, run, outdir)
    report(run, result)
    return result
  }),
)

const total = (name) => results.reduce((sum, result) => sum + result[name], 0)
console.log(`Assertions: ${total('pass')} pass, ${total('fail')} fail, ${total('skip')} skip`)
if (total('fail') > 0) process.exitCode = 1
