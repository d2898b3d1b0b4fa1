// Compiling the SDK takes longer than Node's own start, and Node 20 has no cache of compiled code.
import { createHash } from 'node:crypto'
import { chmodSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import type * as Vm from 'node:vm'

/** By then the code that a start needs has been compiled. An agent often ends its servers by a signal. */
const settledMs = 2000
const sealBytes = 32

/** Runs a script and gives its value. Its compiled code is kept beside it, if that folder can be written. */
export function runCached(file: string): unknown {
  const [source, cacheFile] = [readFileSync(file), `${file}.cache`]
  // V8 checks its own version, but of the source only the length, and it trusts the code.
  const sealOf = (code: Buffer) => createHash('sha256').update(source).update(code).digest()
  const kept = existsSync(cacheFile) ? readFileSync(cacheFile) : Buffer.alloc(0)
  const code = kept.subarray(sealBytes)
  const cachedData = sealOf(code).equals(kept.subarray(0, sealBytes)) ? code : undefined
  // An `import` would load it for every command.
  const { Script } = createRequire(import.meta.url)('node:vm') as typeof Vm
  const script = new Script(source.toString(), { filename: file, cachedData })

  const keep = () => {
    process.off('exit', keep)
    try {
      const [draft, code] = [`${cacheFile}.${process.pid}.new`, script.createCachedData()]
      writeFileSync(draft, Buffer.concat([sealOf(code), code]))
      // Another user of this install must be able to read it, whatever the umask.
      chmodSync(draft, 0o644)
      renameSync(draft, cacheFile)
    } catch {
      // The next start is only slower.
    }
  }
  if (!cachedData || script.cachedDataRejected) {
    process.on('exit', keep)
    setTimeout(keep, settledMs).unref()
  }
  return script.runInThisContext()
}
