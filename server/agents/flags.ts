// Sorts an agent's arguments into the flags that retrace knows and the rest, which may be a prompt or a secret.
import { maskSecrets } from '../../common/secrets.js'
import type { AgentSpec } from './flag-lists.js'

/** An entry under `[agents]` in the settings adds these to any flags that are built in. */
export interface CustomFlags {
  resume?: string[]
  value_flags?: string[]
  switches?: string[]
  bypass_flags?: string[]
}

/** A flag with its values, or a word that is no flag. */
export interface Argument {
  /** A resume needs a `replayed` flag, may have a `bypass`, and does without the `dropped`. */
  role: 'replayed' | 'bypass' | 'dropped' | 'unknown' | 'operand'
  /** Empty for a word that is no flag. */
  name: string
  /** What may be stored of it. Absent if it cannot be stored, or cannot be replayed. */
  words?: string[]
  /** It has text that `words` leaves out. */
  isPrivate?: boolean
  /** Of the word that it starts in. */
  index: number
}

type Takes = 'nothing' | 'value' | 'optional value' | 'list' | 'text' | 'optional text'
interface Rule {
  role: Argument['role']
  takes: Takes
  /** The role that a value gives it, or nothing if that value cannot be stored. */
  roleWith?: (value: string) => Argument['role'] | undefined
}

export type FlagRules = ReturnType<typeof flagRulesOf>

export const listed = (words = '') => words.split(' ').filter(Boolean)

export function flagRulesOf(spec: AgentSpec = {}, custom: CustomFlags = {}) {
  const resuming = [...listed(spec.resume), ...listed(spec.fork), ...(custom.resume ?? [])]
  const template = resuming.flatMap((word) => word.split('='))
  const takingSession = template.filter((_, index) => template[index + 1]?.includes('{session}'))
  const flags = new Map<string, Rule>()
  /** A later rule for a flag replaces an earlier one. */
  const add = (names: string[] = [], role: Rule['role'], takes: Takes, roleWith?: Rule['roleWith']) => {
    for (const name of names) if (name.startsWith('-')) flags.set(name, { role, takes, roleWith })
  }
  add([...template, '--continue', '--help', '-h', '--version'], 'dropped', 'nothing')
  add([...takingSession, '--resume', '--session', '--session-id'], 'dropped', 'optional value')
  add(listed(spec.droppedSwitches), 'dropped', 'nothing')
  add(listed(spec.droppedValues), 'dropped', 'optional value')
  add(listed(spec.prompts), 'dropped', 'text')
  add(listed(spec.texts), 'replayed', 'text')
  add(listed(spec.unrepeatable), 'replayed', 'optional text')
  add(listed(spec.lists), 'replayed', 'list')
  add(listed(spec.bypassLists), 'bypass', 'list')
  add([...listed(spec.values), ...(custom.value_flags ?? [])], 'replayed', 'value')
  for (const [name, restricting] of Object.entries(spec.modes ?? {}))
    add([name], 'replayed', 'value', (value) => (listed(restricting).includes(value) ? 'replayed' : 'bypass'))
  add(listed(spec.settings?.flags), 'replayed', 'value', (value) => {
    if (spec.settings?.kept.test(value)) return 'replayed'
    return spec.settings?.bypasses.test(value) ? 'bypass' : undefined
  })
  add([...listed(spec.bypasses), ...(custom.bypass_flags ?? [])], 'bypass', 'nothing')
  add([...listed(spec.switches), ...(custom.switches ?? [])], 'replayed', 'nothing')
  return {
    flags,
    subcommands: [...listed(spec.subcommands), ...template.filter((word) => /^\w/.test(word))],
    takingSession,
    chores: listed(spec.chores),
  }
}

const token = /^(?!.*:\/\/)[^-\s{][^\s\p{Cc}]{0,199}$/u
const path = /^(?:[./~]|[\w.-]+\/)\P{Cc}{0,4000}$/u
/** Such as `Bash(git push:*) Edit` or `shell(git push)`, or the empty list. */
const tools = /^(?:(?:[A-Z]|mcp__|[a-z](?=[\w-]*\())[\w*-]*(?:\([^()\p{Cc}]*\))?(?:[, ]+|$))*$/u
const flagName = /^--?[A-Za-z][\w.-]{0,60}$/

const hasNoSecret = (value: string) => maskSecrets(value) === value
const isToken = (value: string) => token.test(value) && hasNoSecret(value)
const isStorable = (value: string) =>
  (token.test(value) || path.test(value) || tools.test(value)) && hasNoSecret(value)
const isSentence = (value: string) => /\s/.test(value) && !/^(\{|[\w-]+\()/.test(value) && !isStorable(value)

/** The flags in one word, each with a value that is attached to it. `-cm opus` has two, and a sentence has none. */
function flagsInWord(flags: FlagRules['flags'], word: string): { name: string; attached?: string }[] {
  const [, name = '', attached] = /^([^=]*)(?:=(.*))?$/s.exec(word) ?? []
  if (flags.has(name)) return [{ name, attached }]
  if (word.startsWith('--')) return flagName.test(name) && hasNoSecret(name) ? [{ name, attached }] : []
  const [, first, rest = ''] = /^(-[A-Za-z])(.*)$/s.exec(word) ?? []
  if (!first) return []
  const takes = flags.get(first)?.takes
  if (takes && takes !== 'nothing') return /^\s/.test(rest) ? [] : [{ name: first, attached: rest }]
  if (/\s/.test(name)) return []
  // The letters after an unknown flag may be its value.
  if (!takes) return [{ name: first, attached: rest || undefined }]
  const others = flagsInWord(flags, `-${rest}`)
  return others.length > 0 ? [{ name: first }, ...others] : [{ name: first, attached: rest }]
}

/** How many of the words after a flag are its values. A value that it must have may start with a dash. */
function countOfValues(takes: Takes, following: string[]): number {
  const nextFlag = following.findIndex((word) => word.startsWith('-'))
  const plain = nextFlag === -1 ? following.length : nextFlag
  if (takes === 'nothing') return 0
  if (takes === 'list') return plain
  return Math.min(1, takes.startsWith('optional') ? plain : following.length)
}

function flagWith(name: string, rule: Rule, attached: string | undefined, following: string[]) {
  const { role, takes, roleWith } = rule
  const [value, ...more] = attached === undefined ? following : [attached]
  if (takes.endsWith('text')) return { role, isPrivate: value !== undefined }
  if (value === undefined)
    return { role, words: takes === 'nothing' || role === 'dropped' ? [name] : undefined }
  // A sentence after a list is a prompt that the agent has swallowed.
  const items = more.filter((item) => !isSentence(item))
  const isFolder = name.endsWith('-dir') && !/\p{Cc}/u.test(value)
  const isFit =
    role === 'dropped' || takes === 'nothing'
      ? isToken(value)
      : (isStorable(value) || isFolder) && (value !== '' || takes === 'list') && items.every(isStorable)
  const roleNow = roleWith ? roleWith(value) : role
  if (!isFit || !roleNow) return { role, isPrivate: true }
  const own =
    attached !== undefined && (name.startsWith('--') || takes === 'nothing')
      ? [`${name}=${value}`]
      : [name, value]
  return { role: roleNow, words: [...own, ...items], isPrivate: items.length < more.length }
}

export function readArguments(rules: FlagRules, args: string[]): Argument[] {
  const found: Argument[] = []
  let [hasFlags, mayBeCommand, awaitsSession] = [true, true, false]
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? ''
    const flags = hasFlags ? flagsInWord(rules.flags, word) : []
    if (flags.length === 0) {
      const isChore = mayBeCommand && rules.chores.includes(word)
      const isCommand: boolean = isChore || (mayBeCommand && rules.subcommands.includes(word))
      const isKnown = word === '--' || isCommand || (awaitsSession && isToken(word))
      found.push({ role: isKnown ? 'dropped' : 'operand', name: '', isPrivate: !isKnown, index })
      hasFlags &&= word !== '--' && !isChore
      mayBeCommand = isCommand && !isChore
      awaitsSession = isCommand && rules.takingSession.includes(word)
    }
    const start = index
    for (const { name, attached } of flags) {
      const rule = rules.flags.get(name)
      if (!rule) {
        found.push({ role: 'unknown', name, isPrivate: attached !== undefined, index: start })
        continue
      }
      const following = attached === undefined ? args.slice(index + 1) : []
      const values = following.slice(0, countOfValues(rule.takes, following))
      found.push({ name, index: start, ...flagWith(name, rule, attached, values) })
      index += values.length
    }
  }
  return found
}
