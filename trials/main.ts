import { parseArgs } from 'node:util'
import { withTeardown } from '../bench/support.js'

/**
 * Each trial's file, export, and the size of its long form. A trial throws if what it tries does not hold.
 * It returns a `summary` for people, and figures that show its test how much was tried.
 */
const trials = {
  kills: ['kills', 1000],
  'disk-faults': ['diskFaults', 20],
  forgetting: ['forgetting', 200],
  'random-steps': ['randomSteps', 10_000],
  'bad-herdr': ['badHerdr', 20],
  'nudge-storm': ['nudgeStorm', 200],
  typing: ['typing', 300],
  proven: ['proven', 5000],
  contract: ['contract', 100],
  port: ['port', 1],
  limits: ['limits', 5],
  soak: ['soak', 1200],
  scale: ['scale', 1000],
  year: ['year', 52],
  unread: ['unread', 2000],
  agents: ['agents', 5],
  'unread-agents': ['unreadAgents', 125],
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: 'string', default: '1' }, size: { type: 'string' } },
})
if (positionals.some((name) => !Object.hasOwn(trials, name))) {
  console.error(`Usage: npm run trials [-- --seed N --size N ${Object.keys(trials).join(' ')}]`)
  process.exit(2)
}

for (const name of positionals.length > 0 ? positionals : Object.keys(trials)) {
  const [exported, size] = trials[name]
  const trial = (await import(`./${name}.js`))[exported]
  const options = { size: Number(values.size ?? size), seed: Number(values.seed) }
  await withTeardown((t) => trial(t, options)).then(
    ({ summary }) => console.log(`${name}: held. ${summary}`),
    (error) => {
      console.log(`${name}: FAILED.`, error)
      process.exitCode = 1
    },
  )
}
