import { deepEqual, ok } from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { Agents } from '../../server/agents/agents.js'
import { environmentFor, traitsOf } from './accounts.js'

const flagsIn = (help) =>
  [...help.matchAll(/^ {2,6}(-[\w-]+(?:, -[\w-]+)*)/gm)]
    .flatMap(([, names]) => names.split(', '))
    .filter((name) => name !== '--')

function subcommandsIn(help, command) {
  const [, section = ''] = /^(?:Commands:|(?:SUB)?COMMANDS)\n((?: .*\n)*)/m.exec(help) ?? []
  const rows = section.matchAll(new RegExp(`^ {2}(?:${command.join(' ')} )?([a-z][\\w|-]*)`, 'gm'))
  return [...rows]
    .flatMap(([, names]) => names.split('|'))
    .filter((name) => name !== command[0] && name !== 'help')
}

/** Every flag in the help of the real agent, and of its commands that hold a conversation, is known. */
export async function knownFlags(t, program) {
  const { agent } = traitsOf(program)
  const home = mkdtempSync(join(tmpdir(), 'retrace-help-'))
  t.teardown(() => rmSync(home, { recursive: true, force: true }))
  const env = {
    ...environmentFor('http://127.0.0.1:9'),
    HOME: home,
    PATH: `${process.env.AGENTS_PATH}:${process.env.PATH}`,
  }
  const agents = new Agents()
  const isKnown = (args) => !agents.factsIn(agent, args).unknownFlags
  const unknown = []
  let flags = 0
  async function check(path) {
    const { stdout, stderr } = await promisify(execFile)(program, [...path, '--help'], {
      env,
      cwd: home,
      timeout: 120_000,
    })
    const help = stdout + stderr
    const listed = flagsIn(help)
    ok(listed.length > 0 || path.length > 0, `the help of ${agent} lists flags`)
    flags += listed.length
    unknown.push(
      ...listed.filter((flag) => !isKnown([...path, flag])).map((flag) => [...path, flag].join(' ')),
    )
    // After a command that holds no conversation, no word counts as a flag.
    for (const name of subcommandsIn(help, [agent, ...path]))
      if (!path.includes(name) && !isKnown([...path, name, '--made-up'])) await check([...path, name])
  }
  await check([])
  deepEqual(unknown, [])
  return { flags }
}
