// ESLint holds the order of the folders. This holds that no files import each other, not even for a type.
import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import t from 'tap'
import { packageRoot } from '../common/release.js'

/** The files that are in a circle of imports, or import from one. */
function filesOnCircles(imports) {
  const left = new Map(imports)
  for (let size; size !== left.size;) {
    size = left.size
    for (const [file, imported] of left) if (!imported.some((other) => left.has(other))) left.delete(file)
  }
  return [...left.keys()]
}

function importsOf(file) {
  const specifiers = readFileSync(join(packageRoot, file), 'utf8').matchAll(
    /(?:from |import\()'(\.[^']+)\.js'/g,
  )
  return [...specifiers].map(([, path]) => join(dirname(file), `${path}.ts`))
}

t.test('a circle is found', async (t) => {
  t.same(filesOnCircles(Object.entries({ a: ['b'], b: ['a', 'c'], c: [] })), ['a', 'b'])
})

t.test('the source has none', async (t) => {
  const files = ['common', 'plugin', 'server']
    .flatMap((folder) =>
      readdirSync(join(packageRoot, folder), { recursive: true }).map((file) => join(folder, file)),
    )
    .filter((file) => file.endsWith('.ts'))
  t.ok(importsOf('server/main.ts').includes('server/app.ts'))
  t.same(filesOnCircles(files.map((file) => [file, importsOf(file)])), [])
})
