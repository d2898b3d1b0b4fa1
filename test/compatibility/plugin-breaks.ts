import { isDeepStrictEqual } from 'node:util'
import { isNewer } from '../../common/release.js'

/** The names in a manifest that a user's config or another program can rely on. */
function publicNames({ id, platforms, actions = [], panes = [], events = [], startup = [] }) {
  return [
    `plugin ${id}`,
    ...platforms.map((platform) => `platform ${platform}`),
    ...actions.map(({ id }) => `action ${id}`),
    ...panes.map(({ id }) => `pane ${id}`),
    ...events.map(({ on }) => `hook ${on}`),
    ...startup.map(() => 'hook startup'),
  ]
}

/** Each way in which the manifest `now` offers less than `released`. */
export function manifestBreaks(released, now) {
  const kept = publicNames(now)
  const removed = publicNames(released).filter((name) => !kept.includes(name))
  const needsNewerHerdr = isNewer(now.min_herdr_version, released.min_herdr_version)
  return [
    ...removed.map((name) => `${name}: removed`),
    ...(needsNewerHerdr ? ['min_herdr_version: raised'] : []),
  ]
}

/** Each way in which a command line that worked with the commands `released` could fail with `now`. */
export function commandBreaks(released, now) {
  return Object.entries(released).flatMap(([command, before]) => {
    if (!now[command]) return `${command}: removed`
    const [oldInputs, newInputs] = [before, now[command]].map(inputsOf)
    return Object.keys({ ...oldInputs, ...newInputs }).flatMap((name) =>
      [...narrowings(oldInputs[name], newInputs[name])].map((fault) => `${command} ${name}: ${fault}`),
    )
  })
}

function inputsOf(command) {
  const positional = command.arguments.map((argument, index) => [`argument ${index + 1}`, argument])
  return { ...Object.fromEntries(positional), ...command.flags }
}

function* narrowings(before, after) {
  if (!after) return yield 'removed'
  if (after.required && !before?.required) yield 'newly required'
  if (!before) return
  if (before.value !== after.value) yield `its value was ${before.value}, and is ${after.value}`
  if (before.variadic && !after.variadic) yield 'takes only one value'
  if ('default' in before && !isDeepStrictEqual(before.default, after.default)) yield 'default changed'
  if (!after.choices) return
  if (!before.choices) yield 'takes only some values'
  for (const choice of before.choices ?? []) if (!after.choices.includes(choice)) yield `lost "${choice}"`
}
