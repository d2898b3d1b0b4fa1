import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Writable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { codeOf } from '../../common/errors.js'

/** `less` is the only pager that is known to show styles, and it may not be installed. */
function pagerOf({ PAGER, NO_COLOR, TERM }: NodeJS.ProcessEnv) {
  if (PAGER === '' || PAGER === 'cat' || TERM === 'dumb') return { isStyled: !NO_COLOR && TERM !== 'dumb' }
  const command = PAGER ?? 'if command -v less >/dev/null; then exec less; else exec cat; fi'
  return { command, isStyled: !NO_COLOR && (!PAGER || /^(\S*\/)?less( |$)/.test(PAGER)) }
}

export const showsStyles = () => pagerOf(process.env).isStyled

/** Writes as fast as it is read, on a terminal through the user's pager. A reader may leave before the end. */
export async function page(texts: AsyncIterable<string>, isForPeople: boolean): Promise<void> {
  const { stdout, env } = process
  const { command } = stdout.isTTY && isForPeople ? pagerOf(env) : {}
  const write = (to: Writable) =>
    pipeline(texts, to, { end: to !== stdout }).catch((error: unknown) => {
      if (!['EPIPE', 'ERR_STREAM_PREMATURE_CLOSE'].includes(codeOf(error) ?? '')) throw error
    })
  if (!command) return write(stdout)

  // Ctrl+C is the pager's, which would be left without its terminal if this process ended.
  process.on('SIGINT', () => undefined)
  const pager = spawn('/bin/sh', ['-c', command], {
    stdio: ['pipe', 'inherit', 'inherit'],
    env: { ...env, LESS: `-R ${env.LESS ?? '-FX'}` },
  })
  const ended = once(pager, 'close')
  await write(pager.stdin).finally(() => ended)
  if (pager.exitCode === 126 || pager.exitCode === 127)
    throw new Error(`The pager in PAGER did not start: ${command}`)
}
