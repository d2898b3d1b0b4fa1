// A program, for namespaces of its own: runs the checks with the real agents. Arguments choose some by name.
import { withTeardown } from '../../bench/support.js'
import { realAgents } from './accounts.js'
import { checksFor } from './checks.js'
import { knownFlags } from './help.js'
import { mcpChecksFor } from './mcp.js'

const [rounds, ...chosen] = process.argv.slice(2)
const among = (names) =>
  names.some((name) => chosen.includes(name)) ? names.filter((name) => chosen.includes(name)) : names

for (const agent of among(Object.keys(realAgents))) {
  const checks = new Map([['knownFlags', knownFlags], ...checksFor(agent), ...mcpChecksFor(agent)])
  for (const name of among([...checks.keys()])) {
    await withTeardown((t) => checks.get(name)(t, agent, Number(rounds))).then(
      (figures) => console.log(`  ${agent} ${name}: held.`, figures ? JSON.stringify(figures) : ''),
      (error) => {
        console.log(`  ${agent} ${name}: FAILED.`, error)
        process.exitCode = 1
      },
    )
  }
}
