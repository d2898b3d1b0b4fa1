// Has herdr install and remove its integration for each account of each agent.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { shortHash } from '../../common/hash.js'
import type { Locations } from '../../common/locations.js'
import { accountsOf, isOnPath, knownAgents } from './accounts.js'
import { runHerdr } from './herdr-program.js'
import { existingPartOf } from './paths.js'

export interface Integration {
  agent: string
  /** The variable that leads herdr to the account. */
  env: Record<string, string>
  /** The file by which herdr tells that it is installed. */
  file: string
}

export interface Installed extends Integration {
  /** What was not there before, each file with its hash. herdr's uninstall leaves these behind, emptied. */
  created: { files: Record<string, string>; folders: string[] }
}

/** The agent's own folder, in which herdr puts the file directly or below a folder for such things. */
export const folderOf = ({ file }: Integration) =>
  dirname(file).replace(/\/(hooks|extensions|plugins?|plugins\/[^/]+)$/, '')

async function listedByHerdr(env: Integration['env']): Promise<Integration[]> {
  const { ok, output } = await runHerdr(['integration', 'status'], env)
  if (!ok) throw new Error(`"herdr integration status" failed: ${output.trim()}`)
  const lines = output.matchAll(/^([\w-]+): .*? \((\/.*)\)$/gm)
  return [...lines].map(([, agent = '', file = '']) => ({ agent, env, file }))
}

/** For every agent that has a folder. One that retrace knows well is also found before its first run. */
export async function findIntegrations(locations: Locations): Promise<Integration[]> {
  // Without a server, herdr's own list still has each agent's usual account.
  const known = (await knownAgents(locations).catch(() => [])).filter(({ hasIntegration }) => hasIntegration)
  const usual = await listedByHerdr({})
  const others = known.flatMap((each) =>
    accountsOf(locations, each)
      .filter((account) => !usual.some((listed) => folderOf(listed) === account))
      .map(async (account) =>
        (await listedByHerdr({ [each.accountVariable]: account })).filter(
          ({ agent }) => agent === each.agent,
        ),
      ),
  )
  const isFound = (integration: Integration) =>
    existsSync(folderOf(integration)) ||
    (known.some(({ agent }) => agent === integration.agent) && isOnPath(integration.agent))
  // All accounts of opencode share one, and omp follows pi's variable into pi's folder.
  return [...usual, ...(await Promise.all(others)).flat()]
    .filter(isFound)
    .filter((each, index, all) => all.findIndex((other) => folderOf(other) === folderOf(each)) === index)
    .sort((a, b) => a.agent.localeCompare(b.agent))
}

async function change(verb: 'install' | 'uninstall', { agent, env }: Integration): Promise<string> {
  const { ok, output } = await runHerdr(['integration', verb, agent], env)
  if (!ok) throw new Error(output.trim())
  return output
}

const hashOf = (file: string) =>
  statSync(file, { throwIfNoEntry: false })?.isFile() ? shortHash(readFileSync(file, 'latin1')) : undefined

function removeIfEmpty(folders: string[]): void {
  for (const folder of folders) if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder)
}

export async function install(integration: Integration): Promise<Installed> {
  const [folder, { agent, env, file }] = [folderOf(integration), integration]
  const folders: string[] = []
  for (let each = dirname(file); each !== existingPartOf(each); each = dirname(each)) folders.push(each)
  // herdr takes an agent without its folder for one that is not installed.
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const before = readdirSync(folder)
  const said = await change('install', integration).catch((error: unknown) => {
    // herdr writes this file first, and would take the integration for installed from then on.
    rmSync(file, { force: true })
    removeIfEmpty(folders)
    throw error
  })
  const added = readdirSync(folder).flatMap((name) => (before.includes(name) ? [] : join(folder, name)))
  const files = added.flatMap((path) => {
    const hash = said.includes(path) && hashOf(path)
    return hash ? [[path, hash] as const] : []
  })
  return { agent, env, file, created: { files: Object.fromEntries(files), folders } }
}

export async function uninstall(installed: Installed): Promise<void> {
  const { agent, env, file, created } = installed
  const listed = await listedByHerdr(env)
  if (!listed.some((each) => each.agent === agent && each.file === file))
    throw new Error(`herdr now looks for ${agent} in another folder.`)
  const unchanged = Object.keys(created.files).filter((path) => hashOf(path) === created.files[path])
  await change('uninstall', installed)
  for (const path of unchanged) rmSync(path, { force: true })
  removeIfEmpty(created.folders)
}
