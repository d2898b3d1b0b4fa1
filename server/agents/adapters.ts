// Every agent that retrace knows. Each has its file in `known/`.
import { join } from 'node:path'
import type { Variables } from '../model/launch.js'
import type { Adapter } from './adapter.js'
import { claude } from './known/claude.js'
import { codex } from './known/codex.js'
import { copilot } from './known/copilot.js'
import { cursor } from './known/cursor.js'
import { droid } from './known/droid.js'
import { flagsOnly } from './known/flags-only.js'
import { gemini } from './known/gemini.js'
import { kimi } from './known/kimi.js'
import { omp } from './known/omp.js'
import { opencode } from './known/opencode.js'
import { pi } from './known/pi.js'
import { qwen } from './known/qwen.js'

export const adapters = new Map<string, Adapter>([
  ...Object.entries({ claude, codex, pi, opencode, gemini, copilot, qwen, omp, cursor, droid, kimi }),
  ...Object.entries(flagsOnly).map(([agent, flags]) => [agent, { flags }] as const),
])

/** The account's folder, for an agent that was started with these variables. Nothing if its accounts are not known. */
export function accountOf(agent: string, env: Variables | undefined, home: string): string | undefined {
  const { accountVariable = '', defaultAccount } = adapters.get(agent) ?? {}
  return env?.[accountVariable] ?? (defaultAccount === undefined ? undefined : join(home, defaultAccount))
}

export const formsOf = (agent: string) => adapters.get(agent)?.transcripts?.forms ?? []

/** Below an account: the folders and files that hold its transcripts, the usual one first. */
export const storesOf = (agent: string): string[] => [
  ...new Set(
    formsOf(agent).flatMap(({ files }) => files.map((pattern) => pattern.replace(/\/?[^/]*\*.*/, ''))),
  ),
]
