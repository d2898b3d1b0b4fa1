import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'

const failure = (code) => Object.assign(new Error(`${code}: injected`), { code })

/**
 * Runs `work` while one of the calls that change files under `folder` fails, or on a `full` disk that one and
 * every later write. If `killed`, no later call has any effect, so nothing is cleaned up, as after kill -9.
 * A failing write stores half first. Says which call that was, if there were so many.
 */
export async function withFailingDisk(folder, { step, full = false, killed = false }, work) {
  let [calls, failed] = [0, undefined]
  const fails = (name, path) => {
    if (!String(path).startsWith(folder)) return false
    const isDue = calls++ === step || (failed && (killed || (full && name === 'writeFile')))
    if (isDue) failed ??= name
    return isDue
  }
  const code = full ? 'ENOSPC' : 'EIO'
  const originals = { promises: { ...fs.promises }, sync: { renameSync: fs.renameSync, rmSync: fs.rmSync } }

  for (const [name, original] of Object.entries(originals.sync)) {
    fs[name] = (path, ...rest) => {
      if (fails(name, path)) throw failure(code)
      return original(path, ...rest)
    }
  }
  for (const name of ['mkdir', 'rename', 'rm'])
    fs.promises[name] = (path, ...rest) =>
      fails(name, path) ? Promise.reject(failure(code)) : originals.promises[name](path, ...rest)
  fs.promises.writeFile = async (path, content, options) => {
    if (killed && failed && String(path).startsWith(folder)) throw failure(code)
    const isCutShort = fails('writeFile', path)
    await originals.promises.writeFile(
      path,
      isCutShort ? content.slice(0, content.length >> 1) : content,
      options,
    )
    if (isCutShort) throw failure(code)
  }
  fs.promises.open = async (path, ...rest) => {
    const handle = await originals.promises.open(path, ...rest)
    return fails('sync', path) ? Object.assign(handle, { sync: () => Promise.reject(failure(code)) }) : handle
  }
  syncBuiltinESMExports()
  try {
    return { result: await work(), failed }
  } finally {
    Object.assign(fs, originals.sync)
    for (const name of ['mkdir', 'rename', 'rm', 'writeFile', 'open'])
      fs.promises[name] = originals.promises[name]
    syncBuiltinESMExports()
  }
}
