import { closeSync, openSync } from 'node:fs'
import { createRequire } from 'node:module'
import type * as Native from 'fs-native-extensions'
import { codeOf } from './errors.js'
import { packageRoot } from './release.js'

/** Takes an exclusive lock and returns its release. The kernel also releases it when the process dies. */
export function tryFileLock(file: string): (() => void) | undefined {
  // Loaded on first use: most commands find a server running, and take no lock.
  const { tryLock } = loadNativeLock()
  const descriptor = openSync(file, 'a', 0o600)
  if (tryLock(descriptor)) return () => closeSync(descriptor)
  closeSync(descriptor)
  return undefined
}

function loadNativeLock(): typeof Native {
  try {
    return createRequire(import.meta.url)('fs-native-extensions') as typeof Native
  } catch (cause) {
    const message =
      codeOf(cause) === 'MODULE_NOT_FOUND'
        ? `retrace's dependencies are missing. Run "npm install" in ${packageRoot}.`
        : 'retrace has no build of its file lock for this system. Run it on macOS, or on Linux with glibc (not musl, as on Alpine), on x64 or arm64.'
    throw new Error(message, { cause })
  }
}
