// What setup needs of herdr even when none is running.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pluginId, type Locations } from '../../common/locations.js'
import { runProgram } from './run-program.js'

const longestRunMs = 10_000

export const runHerdr = (args: string[], variables = {}) =>
  runProgram(process.env.HERDR_BIN_PATH || 'herdr', args, { variables, timeout: longestRunMs })

export async function changePlugins(...args: string[]): Promise<void> {
  const { ok, output } = await runHerdr(['plugin', ...args])
  if (!ok) throw new Error(`"herdr plugin ${args.join(' ')}" failed: ${output.trim()}`)
}

export function registryFile({ herdrConfig }: Locations): string {
  return join(herdrConfig, 'plugins.json')
}

export interface PluginLink {
  root: string
  enabled: boolean
  /** Whether the plugin is still in that folder. */
  exists: boolean
}

/** retrace's entry in the plugin registry that all of herdr's sessions share. */
export function readLink(locations: Locations): PluginLink | undefined {
  try {
    const plugins = JSON.parse(readFileSync(registryFile(locations), 'utf8')) as {
      plugin_id: string
      plugin_root: string
      enabled: boolean
    }[]
    const ours = plugins.find(({ plugin_id }) => plugin_id === pluginId)
    if (!ours) return undefined
    const { plugin_root: root, enabled } = ours
    return { root, enabled, exists: existsSync(join(root, 'herdr-plugin.toml')) }
  } catch {
    // herdr too takes a registry that it cannot read for an empty one.
    return undefined
  }
}
