// Picks out of an agent's arguments the flags that may be stored. Everything else may be a prompt or a secret.
import { maskSecrets } from '../../common/secrets.js'
import type { AgentSpec } from './known-agents.js'

/** An entry under `[agents]` in the settings adds these to any flags that are built in. */
export interface CustomFlags {
  value_flags?: string[]
  switches?: string[]
  bypass_flags?: string[]
}

export interface Flag {
  name: string
  /** The flag with its values. Absent if a value cannot be stored. */
  words?: string[]
  isBypass?: boolean
}

export type FlagRules = ReturnType<typeof flagRulesOf>

export const listed = (words = '') => words.split(' ').filter(Boolean)

export function flagRulesOf(spec: AgentSpec = {}, custom: CustomFlags = {}) {
  return {
    values: [...listed(spec.values), ...(custom.value_flags ?? [])],
    lists: listed(spec.lists),
    texts: listed(spec.texts),
    settings: spec.settings,
    switches: [...listed(spec.switches), ...(custom.switches ?? [])],
    bypasses: [...listed(spec.bypasses), ...(custom.bypass_flags ?? [])],
    bypassLists: listed(spec.bypassLists),
    modes: new Map(Object.entries(spec.modes ?? {}).map(([flag, values]) => [flag, listed(values)])),
  }
}

const token = /^(?!.*:\/\/)[^-\s{][^\s\p{Cc}]{0,199}$/u
const path = /^(?:[./~]|[\w.-]+\/)\P{Cc}{0,4000}$/u
/** Such as `Bash(git push:*) Edit`, or the empty list. */
const tools = /^(?:(?:[A-Z]|mcp__)[\w*-]*(?:\([^()\p{Cc}]*\))?(?:[, ]+|$))*$/u

const isStorable = (value: string) =>
  (token.test(value) || path.test(value) || tools.test(value)) && maskSecrets(value) === value

function flagAt(rules: FlagRules, [word = '', ...following]: string[]): Flag | undefined {
  if (rules.switches.includes(word)) return { name: word, words: [word] }
  if (rules.bypasses.includes(word)) return { name: word, words: [word], isBypass: true }
  const [, name = '', inline] = /^([^=]*)(?:=(.*))?$/s.exec(word) ?? []
  const end = following.findIndex((next) => next.startsWith('-'))
  const [value, ...more] = inline === undefined ? following.slice(0, end < 0 ? undefined : end) : [inline]
  if (value === undefined) return undefined

  const storedIf = (isFit: boolean, others: string[] = []) =>
    isFit ? [...(inline === undefined ? [name, value] : [word]), ...others] : undefined
  const isFit = isStorable(value) || (name.endsWith('-dir') && !/\p{Cc}/u.test(value))
  const restricting = rules.modes.get(name)
  if (restricting) return { name, words: storedIf(isFit), isBypass: !restricting.includes(value) }
  if (rules.values.includes(name)) return { name, words: storedIf(isFit && value !== '') }
  if (rules.texts.includes(name)) return { name }
  if (rules.settings && listed(rules.settings.flags).includes(name)) {
    const { kept, bypasses } = rules.settings
    const isBypass = !kept.test(value) && bypasses.test(value)
    return { name, words: storedIf(isBypass || kept.test(value)), isBypass }
  }
  const isBypass = rules.bypassLists.includes(name)
  if (!isBypass && !rules.lists.includes(name)) return undefined
  // A sentence after a list is a prompt that the agent has swallowed. Inline configuration is part of the list.
  const isWhole = isFit && !more.some((next) => next.startsWith('{'))
  return { name, words: storedIf(isWhole, more.filter(isStorable)), isBypass }
}

export function readFlags(rules: FlagRules, args: string[]): Flag[] {
  const options = args.includes('--') ? args.slice(0, args.indexOf('--')) : args
  return options.flatMap((word, index) => (word.startsWith('-') && flagAt(rules, options.slice(index))) || [])
}
