import { join } from 'node:path'
import { pathToFileURL } from 'node:url'

/** Puts a stand-in for the agent on the PATH of a shell scene. It is a script for Node, as three of the real ones are. */
export function installStandIn({ write }, agent) {
  const program = pathToFileURL(join(import.meta.dirname, 'stand-in.mjs'))
  write(`bin/${agent}`, `#!${process.execPath}\nimport('${program}')\n`, 0o755)
}
