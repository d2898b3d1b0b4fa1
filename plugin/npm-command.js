#!/usr/bin/env node
// What npm puts on the PATH. It is not a built file, so that an install whose scripts never ran can say so.
import { existsSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

const program = new URL('../dist/retrace.js', import.meta.url)

if (existsSync(program)) {
  await import(program)
} else {
  const { spawnSync } = await import('node:child_process')
  // The shell script has the advice, and gives the same to a key in herdr.
  spawnSync('/bin/sh', [fileURLToPath(new URL('command', import.meta.url))], { stdio: 'inherit' })
  process.exitCode = 1
}
